// The report: one HTML file that holds its data, its scripts and the plotting library.
#pragma once

#include <string>

#include "results/results.hpp"

namespace roofbench {

/// The text of report.html.
std::string report_html(const Run& run);

}  // namespace roofbench
