// Which device, and which result, of one run answers to which of the other.
#pragma once

#include <utility>
#include <vector>

#include "compare/change.hpp"

namespace roofbench {

/// One device of OLD or NEW.
struct Side {
  Origin origin;
  std::string folder;  ///< of its file, relative to the input
  Values facts;        ///< all that is listed when it differs
  std::vector<Summary> results;
};

/// One of the two is null for something that has no counterpart.
template <class T>
using Pairs = std::vector<std::pair<const T*, const T*>>;

Pairs<Side> pair_devices(const std::vector<Side>& before, const std::vector<Side>& after);
Pairs<Summary> pair_results(const Side& before, const Side& after);

}  // namespace roofbench
