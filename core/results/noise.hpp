// How far the figures of a healthy device move. docs/verdicts.md gives the grounds.
#pragma once

#include <vector>

#include "results/results.hpp"
#include "statistics/statistics.hpp"

namespace roofbench {

/// Between runs, however closely the samples of each agree.
constexpr double kRunToRun = 0.03;

/// The clock of a device at its power limit, from one run to the next.
constexpr double kClockWander = 0.15;

/// How many deviations stand for so many normal ones, where the deviation was estimated from `count` values.
double widened_deviations(double normal, std::size_t count);

/// How far the figure may be off, as a fraction of it: three standard errors, and more for few samples.
/// Null where neither samples nor bounds tell.
Figure uncertainty(const Result& result);

/// The same for the figure per clock, which is steadier where each sample has its own clock.
Figure uncertainty_per_clock(const Result& result);

/// The figure as a speed, so that more is better whatever the unit.
double speed(double figure, Better better);

}  // namespace roofbench
