#include "audit/listing.hpp"

#include <algorithm>
#include <map>

#include "audit/tools.hpp"
#include "util/error.hpp"
#include "util/process.hpp"

namespace roofbench {
namespace {

Operation operation_of(const std::string& text) {
  const std::size_t space = text.find(' ');
  return {.mnemonic = text.substr(0, space),
          .operands = space == std::string::npos ? "" : trimmed(text.substr(space))};
}

bool has(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

/// From a suffix such as _dwordx4, _b128 or _u8.
unsigned amd_access_bytes(const std::string& mnemonic) {
  if (!glob_matches("*_load*", mnemonic) && !glob_matches("*_store*", mnemonic) &&
      !mnemonic.starts_with("ds_read") && !mnemonic.starts_with("ds_write")) {
    return 0;
  }
  static const std::map<std::string, unsigned> widths{
      {"ubyte", 1}, {"sbyte", 1},    {"byte", 1},   {"u8", 1},       {"i8", 1},
      {"b8", 1},    {"ushort", 2},   {"sshort", 2}, {"short", 2},    {"u16", 2},
      {"i16", 2},   {"b16", 2},      {"dword", 4},  {"b32", 4},      {"dwordx2", 8},
      {"b64", 8},   {"dwordx3", 12}, {"b96", 12},   {"dwordx4", 16}, {"b128", 16}};
  for (const std::string& part : split(mnemonic, '_')) {
    if (widths.contains(part)) return widths.at(part);
  }
  return 0;
}

/// From a modifier such as .128 or .U8; four bytes with none.
unsigned nvidia_access_bytes(const std::string& mnemonic) {
  const Strings parts = split(mnemonic, '.');
  const Strings accesses{"LD", "LDG", "LDS", "LDL", "ST", "STG", "STS", "STL"};
  if (std::ranges::count(accesses, parts.front()) == 0) return 0;
  static const std::map<std::string, unsigned> widths{{"U8", 1}, {"S8", 1},   {"U16", 2}, {"S16", 2},
                                                      {"64", 8}, {"128", 16}, {"256", 32}};
  for (const std::string& part : parts) {
    if (widths.contains(part)) return widths.at(part);
  }
  return 4;
}

/// Lines read "MNEMONIC OPERANDS // ADDRESS: ENCODING". A branch counts words from the next instruction.
/// A dual issue, "FIRST :: SECOND", is two operations.
std::vector<Operation> parse_amd(const std::string& text) {
  std::vector<Operation> operations;
  std::map<std::int64_t, std::size_t> index_at;
  for (const std::string& line : split(text, '\n')) {
    const std::size_t comment = line.find("// ");
    if (!line.starts_with('\t') || comment == std::string::npos) continue;
    index_at[std::stoll(line.substr(comment + 3), nullptr, 16)] = operations.size();
    const std::size_t second = std::min(line.find(" :: "), comment);
    Operation& operation = operations.emplace_back(operation_of(trimmed(line.substr(0, second))));
    if (operation.mnemonic.starts_with('.') || operation.mnemonic.starts_with('<')) {
      throw Error("it does not know the instruction at {}", line.substr(comment + 3));
    }
    operation.access_bytes = amd_access_bytes(operation.mnemonic);
    if (second < comment)
      operations.push_back(operation_of(trimmed(line.substr(second + 4, comment - second - 4))));
  }
  for (const auto& [address, index] : index_at) {
    Operation& operation = operations[index];
    if (operation.mnemonic != "s_branch" && !operation.mnemonic.starts_with("s_cbranch")) continue;
    const auto words = static_cast<std::int16_t>(std::stoi(operation.operands, nullptr, 0));
    const auto target = index_at.find(address + 4 + 4 * std::int64_t{words});
    if (target != index_at.end()) operation.jumps_to = target->second;
  }
  return operations;
}

/// The metadata lists each kernel's keys in alphabetical order, so these three follow its name.
bool amd_spills(const std::string& notes, const std::string& entry) {
  Strings pending;
  for (const std::string& line : split(notes, '\n')) {
    const Operation pair = operation_of(trimmed(line));
    if (line.starts_with("    .name:") && pair.operands == entry) {
      pending = {".private_segment_fixed_size:", ".sgpr_spill_count:", ".vgpr_spill_count:"};
    }
    if (std::erase(pending, pair.mnemonic) == 0) continue;
    if (pair.operands != "0" || pending.empty()) return pair.operands != "0";
  }
  throw Error("the code object's metadata does not say whether {} spills", entry);
}

Listing disassemble_amd(const Path& file, const std::string& cpu, const std::string& entry) {
  Strings causes;
  for (const Path& objdump : find_llvm_programs("llvm-objdump")) {
    try {
      const Path readelf = std::filesystem::canonical(objdump).replace_filename("llvm-readelf");
      const std::string text = output_of({objdump, "--mcpu=" + cpu, "--disassemble-symbols=" + entry, file});
      if (has(text, "not a recognized processor")) throw Error("it does not know {}", cpu);
      Listing listing{.operations = parse_amd(text)};
      listing.spills =
          !listing.operations.empty() && amd_spills(output_of({readelf, "--notes", file}), entry);
      return listing;
    } catch (const Error& error) {
      causes.push_back(formatted("{}: {}", objdump.string(), error.what()));
    }
  }
  if (causes.empty())
    throw Error("the disassembler llvm-objdump was not found; install LLVM, or set ROCM_PATH");
  throw Error("no llvm-objdump could read the code object; install a newer LLVM ({})", causes.front());
}

/// Lines read "/*ADDRESS*/ [@PREDICATE] MNEMONIC OPERANDS ;", and a branch names a label as `(LABEL).
Listing parse_nvidia(const std::string& text, const std::string& entry) {
  Listing listing;
  std::map<std::string, std::size_t> labels;
  bool inside = false;
  for (const std::string& raw : split(text, '\n')) {
    const std::string line = trimmed(raw);
    if (line.starts_with(".text.")) inside = line == formatted(".text.{}:", entry);
    if (!inside) continue;
    if (line.ends_with(':')) labels[line.substr(0, line.size() - 1)] = listing.operations.size();
    if (!line.starts_with("/*") || !has(line, ";")) continue;
    const std::size_t start = line.find("*/") + 2;
    Operation operation = operation_of(trimmed(line.substr(start, line.find(';') - start)));
    if (glob_matches("@!*PT", operation.mnemonic)) operation = {.mnemonic = "NOP"};  // never executed
    if (operation.mnemonic.starts_with('@')) operation = operation_of(operation.operands);
    operation.access_bytes = nvidia_access_bytes(operation.mnemonic);
    listing.spills |= operation.mnemonic.starts_with("LDL") || operation.mnemonic.starts_with("STL");
    listing.operations.push_back(operation);
  }
  for (Operation& operation : listing.operations) {
    const std::size_t open = operation.operands.find("`(");
    if (!operation.mnemonic.starts_with("BRA") || open == std::string::npos) continue;
    const auto label =
        labels.find(operation.operands.substr(open + 2, operation.operands.find(')', open) - open - 2));
    if (label != labels.end()) operation.jumps_to = label->second;
  }
  return listing;
}

Listing disassemble_nvidia(const Path& file, const std::string& entry) {
  const std::string home = environment("CUDA_HOME");
  const auto program = find_program("nvdisasm", {(home.empty() ? "/usr/local/cuda" : home) + "/bin"});
  if (!program)
    throw Error("the disassembler nvdisasm was not found; put the CUDA toolkit's on PATH, or set CUDA_HOME");
  return parse_nvidia(output_of({*program, "--print-code", file}), entry);
}

}  // namespace

Listing disassemble(const Target& target, const std::string& code, const std::string& entry) {
  const TemporaryFolder folder;
  const Path file = folder / "kernel.co";
  write_atomically(file, code);
  const std::string alias = text_at(target.values, "device.disassemble_as");
  Listing listing = target.backend() == "hip"
                        ? disassemble_amd(file, alias.empty() ? target.arch : alias, entry)
                        : disassemble_nvidia(file, entry);
  if (listing.operations.empty()) throw Error("the code object has no kernel called {}", entry);
  return listing;
}

}  // namespace roofbench
