// What `check` and `compare` share.
#pragma once

#include <functional>

#include "cli/commands.hpp"

namespace roofbench {

/// Runs `judge`, which returns the exit status. A lab drains a node on status 1, so a failure of the tool
/// itself, such as no memory or a full stdout, gives 2.
int exit_status_of(const std::function<int()>& judge);

/// Throws InputError for a --junit file that could be a measurement. Removes that of an earlier verdict,
/// which a CI server would show if this one gives none.
void prepare_junit(const std::optional<Path>& file);

}  // namespace roofbench
