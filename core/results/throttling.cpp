#include "results/throttling.hpp"

#include <algorithm>
#include <array>

namespace roofbench {
namespace {

constexpr double kThrottledBelow = 0.97;  ///< of the rated clock

/// As the backends name them.
constexpr std::array kNormalReasons{"power cap", "current limit"};

}  // namespace

Strings slowdown_faults(const Strings& reasons) {
  Strings faults;
  std::ranges::copy_if(reasons, std::back_inserter(faults), [](const std::string& reason) {
    return std::ranges::count(kNormalReasons, reason) == 0;
  });
  return faults;
}

bool lost_speed(Figure measured, Figure reported, Figure rated, const Strings& reasons) {
  if (rated && measured) return *measured < kThrottledBelow * *rated;
  if (!slowdown_faults(reasons).empty()) return true;
  return !reasons.empty() && rated && reported && *reported < kThrottledBelow * *rated;
}

}  // namespace roofbench
