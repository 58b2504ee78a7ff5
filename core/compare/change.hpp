// The verdict on one result across two runs.
#pragma once

#include "compare/compare.hpp"

namespace roofbench {

/// A result with its samples boiled down, so that two fleets fit in memory.
struct Summary {
  Summary(Result full, bool is_from_csv);

  Figure uncertainty, uncertainty_per_clock;
  Result result;
  bool from_csv;
};

/// Either may be null, for a result that one run lacks.
Change judge_change(const Summary* before, const Summary* after);

/// Appends the keys whose values differ, as `prefix` + key.
void add_differences(std::vector<Difference>& differences, const std::string& prefix, const Values& before,
                     const Values& after);

}  // namespace roofbench
