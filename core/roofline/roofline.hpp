// A device's roofline: which results are its roofs, and where those meet.
#pragma once

#include <string>
#include <vector>

#include "results/results.hpp"

namespace roofbench {

/// The highest measured result of one memory level, or of one unit and datatype.
struct Ceiling {
  Roof kind = Roof::none;
  std::string label;   ///< the level or the datatype
  std::string name;    ///< "HBM", "matrix f16"
  double rate = 0;     ///< bytes or operations per second
  Figure limit;        ///< the theoretical rate
  std::string result;  ///< the id of the result that it is
  int candidates = 1;  ///< how many results measured this roof
};

/// Where a memory roof meets a compute roof. From this intensity up, that memory is no longer the bound.
struct Ridge {
  std::string memory, compute;  ///< the roofs' names
  double intensity = 0;         ///< operations per byte
};

struct Roofline {
  std::vector<Ceiling> memory;   ///< from slow to fast
  std::vector<Ceiling> compute;  ///< from fast to slow
  std::vector<Ridge> ridges;     ///< for each compute roof in turn, one with each memory roof
};

Roofline roofline_of(const DeviceResults& device);

/// "memory", "vector", "matrix" or "sparse".
std::string_view to_text(Roof kind);

}  // namespace roofbench
