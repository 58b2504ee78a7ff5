// One kernel's machine code, as the vendor's disassembler prints it.
#pragma once

#include <optional>

#include "arch/target.hpp"

namespace roofbench {

struct Operation {
  std::string mnemonic, operands;
  std::optional<std::size_t> jumps_to;  ///< an index into the listing
  unsigned access_bytes = 0;            ///< of a load or store, for each lane; zero where it is neither
};

struct Listing {
  std::vector<Operation> operations;
  bool spills = false;
};

/// Throws Error where the disassembler is missing or fails, or the code object lacks that entry.
Listing disassemble(const Target& target, const std::string& code, const std::string& entry);

}  // namespace roofbench
