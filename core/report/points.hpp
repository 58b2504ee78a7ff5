// The user's own kernels, from the file given to --points.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "results/results.hpp"
#include "util/files.hpp"

namespace roofbench {

struct UserKernel {
  std::string name;
  double flops = 0, bytes = 0, seconds = 0;
  std::string datatype;  ///< as results label it; empty when the file gives none
};

/// The words that name a datatype: a compute roof's label ("f32"), and the end of its name ("fp32").
class Datatypes {
 public:
  /// Starts with those of the reference's columns.
  Datatypes();

  void learn(const DeviceResults& device);

  /// Letter case is ignored.
  std::optional<std::string> label_of(std::string_view word) const;
  Strings labels() const;

 private:
  void learn(std::string_view benchmark, Roof roof, std::string_view label);

  std::map<std::string, std::string> labels_, aliases_;  ///< by lower-case word
};

/// Throws InputError, naming the row.
std::vector<UserKernel> read_points(const Path& file, const Datatypes& datatypes);

}  // namespace roofbench
