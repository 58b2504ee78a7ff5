// The faults that a device's own results show, without other devices.
#pragma once

#include "check/check.hpp"

namespace roofbench {

/// Failed results, an incomplete run, and figures beyond what is possible.
void inspect_results(const Run& run, const DeviceResults& device, DeviceVerdict& verdict);

void apply_limits(const Limits& limits, const DeviceResults& device, DeviceVerdict& verdict);

}  // namespace roofbench
