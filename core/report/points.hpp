// The user's own kernels, from the file given to --points.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "profile/datatypes.hpp"
#include "util/files.hpp"

namespace roofbench {

struct UserKernel {
  std::string name;
  double flops = 0, bytes = 0, seconds = 0;
  std::string datatype;  ///< as results label it; empty when the file gives none
};

/// Throws InputError, naming the row.
std::vector<UserKernel> read_points(const Path& file, const Datatypes& datatypes);

}  // namespace roofbench
