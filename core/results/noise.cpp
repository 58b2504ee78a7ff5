#include "results/noise.hpp"

#include <algorithm>
#include <cmath>

namespace roofbench {
namespace {

// For normally distributed values:
constexpr double kMedianOverMeanError = 1.2533;
constexpr double kErrorsAt95 = 1.96;

constexpr double kErrors = 3;

Figure median_uncertainty(std::vector<double> samples) {
  std::erase_if(samples, [](double sample) { return sample <= 0; });
  if (samples.size() < 3) return std::nullopt;
  const auto count = static_cast<double>(samples.size());
  const double quantile = widened_deviations(kErrors, samples.size());
  return quantile * kMedianOverMeanError * spread_of(std::move(samples)).deviation / std::sqrt(count);
}

}  // namespace

// To the first term of its expansion.
double widened_deviations(double normal, std::size_t count) {
  return normal + (std::pow(normal, 3) + normal) / (4 * static_cast<double>(count - 1));
}

Figure uncertainty(const Result& result) {
  if (const Figure from_samples = median_uncertainty(result.samples)) return from_samples;
  if (result.samples.size() == 1 || !result.low || !result.high || !result.has_figure()) return std::nullopt;
  return kErrors / kErrorsAt95 * std::abs(*result.high - *result.low) / 2 / *result.value;
}

Figure uncertainty_per_clock(const Result& result) {
  std::vector<double> per_clock;
  for (std::size_t i = 0; i < std::min(result.samples.size(), result.sample_clocks_mhz.size()); ++i) {
    const double clock = result.sample_clocks_mhz[i].value_or(0);
    if (clock > 0 && result.samples[i] > 0)
      per_clock.push_back(speed(result.samples[i], result.better) / clock);
  }
  const Figure from_samples = median_uncertainty(std::move(per_clock));
  return from_samples ? from_samples : uncertainty(result);
}

double speed(double figure, Better better) { return better == Better::higher ? figure : 1 / figure; }

}  // namespace roofbench
