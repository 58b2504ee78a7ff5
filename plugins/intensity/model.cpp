#include "model.hpp"

#include <bit>

namespace intensity {
namespace {

struct Pair {
  float x, y;
};

/// The end of each pair that the kernel can load, by the place of its x in the period.
std::vector<Pair> sheared(const Launch& launch, const std::vector<float>& period) {
  std::vector<Pair> pairs(period.size());
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    pairs[i] = {period[i], period[(i + launch.wave_size * launch.lanes) % period.size()]};
  }
  for (std::uint64_t shear = 0; shear < launch.shears; ++shear) {
    for (auto& [x, y] : pairs) {
      x += y * kCheckedFactors.a;
      y += x * kCheckedFactors.b;
    }
  }
  return pairs;
}

std::uint32_t item_total(const Launch& launch, const std::vector<Pair>& pairs, std::uint64_t first_vector) {
  std::uint32_t total = 0;
  for (std::uint64_t lane = 0; lane < launch.lanes; ++lane) {
    float sum = 0;
    for (std::uint64_t load = 0; load < launch.trips * launch.loads; load += 2) {
      const Pair pair = pairs[(first_vector + load * launch.wave_size) % kPeriod * launch.lanes + lane];
      sum += pair.x * kCheckedFactors.weight;
      sum += pair.y * kCheckedFactors.weight;
    }
    total += std::bit_cast<std::uint32_t>(sum);
  }
  return total ^ total >> 16;
}

}  // namespace

std::uint32_t expected_total(const Launch& launch, const std::vector<float>& period) {
  const std::vector<Pair> pairs = sheared(launch, period);
  std::array<std::uint32_t, kPeriod> totals{};
  for (std::uint64_t place = 0; place < kPeriod; ++place) totals.at(place) = item_total(launch, pairs, place);
  // Waves that are a period apart read the same values.
  const std::uint64_t waves = launch.grid.items() / launch.wave_size;
  std::uint64_t total = 0;
  for (std::uint64_t wave = 0; wave < kPeriod; ++wave) {
    const std::uint64_t alike = waves / kPeriod + (wave < waves % kPeriod);
    const std::uint64_t first = wave * launch.trips * launch.loads * launch.wave_size;
    for (std::uint64_t item = 0; item < launch.wave_size; ++item)
      total += alike * totals.at((first + item) % kPeriod);
  }
  return static_cast<std::uint32_t>(total);
}

}  // namespace intensity
