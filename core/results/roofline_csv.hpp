#pragma once

#include <map>

#include "results/results.hpp"

namespace roofbench {

/// The reference's roofline.csv by file name: one file, or one for each backend where indices collide.
std::map<std::string, std::string> roofline_csv_files(const Run& run);

/// What the reference's reader will trip over in those files.
Strings roofline_csv_warnings(const Run& run);

}  // namespace roofbench
