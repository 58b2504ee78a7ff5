#pragma once

#include "report/fleet.hpp"
#include "roofline/analysis.hpp"

namespace roofbench {

/// The text of the page. `analyses` is empty, or has the user's kernels under the roofs of each device shown.
std::string render_page(const FleetSummary& fleet, const std::vector<Analysis>& analyses);

}  // namespace roofbench
