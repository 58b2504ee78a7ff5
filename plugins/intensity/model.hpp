// What the kernel must compute, worked out on the host for a buffer that repeats a few vectors.
#pragma once

#include <roofbench/host.hpp>

namespace intensity {

constexpr std::uint64_t kPeriod = 61;  ///< vectors before the buffer repeats: a prime

struct Factors {
  float a, b, weight;
};

/// Their products are exact, so the result does not depend on whether a compiler fuses.
constexpr Factors kCheckedFactors{0.5F, -0.5F, 0.25F};

struct Launch {
  rb::Grid grid;
  std::uint64_t wave_size = 0;
  std::uint64_t lanes = 0;  ///< floats in a vector
  std::uint64_t loads = 0, trips = 0, shears = 0;

  std::uint64_t floats() const { return grid.items() * trips * loads * lanes; }
  double operations() const { return 2 * static_cast<double>(floats()) * static_cast<double>(shears + 1); }
};

/// What a launch with kCheckedFactors adds to its sums, all told. `period` is the buffer's first floats.
std::uint32_t expected_total(const Launch& launch, const std::vector<float>& period);

}  // namespace intensity
