#pragma once

#include <optional>
#include <vector>

namespace roofbench {

double median(std::vector<double> values);
double mean(const std::vector<double>& values);

/// Half the width of the mean's 95% confidence interval, by Student's t. Unknown for a single value.
std::optional<double> half_interval(const std::vector<double>& values);

}  // namespace roofbench
