#pragma once

#include <string_view>
#include <vector>

#include "util/text.hpp"

namespace roofbench {

/// Results, to stdout.
void print(std::string_view text);

/// Whether stdout lost any, other than to a reader that has had enough. `print` goes on, so files are still
/// written.
bool print_failed();

/// Diagnostics, a line each, to stderr.
void inform(std::string_view line);
void warn(std::string_view line);
void complain(std::string_view line);

/// Rows as aligned columns. `alignment` has an `l` or an `r` for each column. A row with fewer cells than
/// that lets its last one run on.
std::string tabulate(const std::vector<Strings>& rows, std::string_view alignment);

}  // namespace roofbench
