// All of the project's statistics. No list may be empty.
#pragma once

#include <optional>
#include <vector>

namespace roofbench {

double median(std::vector<double> values);
double mean(const std::vector<double>& values);

/// Unknown for a single value.
std::optional<double> standard_deviation(const std::vector<double>& values);

/// Half the width of the mean's 95% confidence interval, by Student's t. Unknown for a single value.
std::optional<double> half_interval(const std::vector<double>& values);

/// Robust to a minority of wild values.
struct Spread {
  double median = 0;
  double deviation = 0;  ///< the standard deviation, as a fraction of the median
};

/// `values` must be positive.
Spread spread_of(std::vector<double> values);

/// How many deviations above its mean a value lies with probability `tail`, where the deviation was estimated
/// with so many degrees of freedom.
double student_quantile(double tail, double degrees_of_freedom);

}  // namespace roofbench
