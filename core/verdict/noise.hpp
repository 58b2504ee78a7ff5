// How far the figures of a healthy device move. docs/verdicts.md gives the grounds.
#pragma once

#include <vector>

#include "results/results.hpp"

namespace roofbench {

/// Between runs, however closely the samples of each agree.
constexpr double kRunToRun = 0.03;

/// The clock of a device at its power limit, from one run to the next.
constexpr double kClockWander = 0.15;

/// Robust to a minority of wild values.
struct Spread {
  double median = 0;
  double deviation = 0;  ///< the standard deviation, as a fraction of the median
};

/// `values` must be positive, and not empty.
Spread spread_of(std::vector<double> values);

/// How many deviations stand for so many normal ones, where the deviation was estimated from `count` values.
double student_quantile(double normal, std::size_t count);

/// How far the figure may be off, as a fraction of it: three standard errors, and more for few samples.
/// Null where neither samples nor bounds tell.
Figure uncertainty(const Result& result);

/// The same for the figure per clock, which is steadier where each sample has its own clock.
Figure uncertainty_per_clock(const Result& result);

/// The figure as a speed, so that more is better whatever the unit.
double speed(double figure, Better better);

/// Measured, with a figure that ratios can be taken of.
bool has_figure(const Result& result);

/// Scales with the core clock. A file that does not say so shows it by its roof or its limits.
bool follows_clock(const Result& result);

/// Matrix work, in a roof or a library call, which drives a device to its power limit.
bool draws_full_power(const Result& result);

}  // namespace roofbench
