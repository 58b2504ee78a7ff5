#pragma once

#include "results/results.hpp"

namespace roofbench {

/// At least four significant digits and no exponent; "-" where unknown.
std::string figure_text(Figure figure);

/// One device's results for the terminal: the figures, then each limit's formula and what was lost to what.
std::string results_table(const DeviceResults& device);

}  // namespace roofbench
