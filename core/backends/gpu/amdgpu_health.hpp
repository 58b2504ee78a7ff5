#pragma once

#include "backends/backend.hpp"
#include "util/files.hpp"

namespace roofbench::gpu {

/// The first of these files that any of the GPU's hardware monitors has.
std::optional<double> monitored(const Path& package, std::initializer_list<const char*> files,
                                double per_unit);

/// From files that any user may read. xgmi_error is not among them, since reading it clears it.
HealthReading amdgpu_health(const Path& package, Sensor sensor);

}  // namespace roofbench::gpu
