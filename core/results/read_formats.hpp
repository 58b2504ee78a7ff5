// The two formats behind read_results. Each calls `visit` for every device and returns the header.
#pragma once

#include <istream>

#include "results/read.hpp"

namespace roofbench {

/// `input` must be able to rewind.
Run read_json_results(const Path& file, std::istream& input, const DeviceVisitor& visit);

Run read_csv_results(const Path& file, std::string_view text, const DeviceVisitor& visit);

}  // namespace roofbench
