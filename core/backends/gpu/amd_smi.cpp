#include "backends/gpu/vendor.hpp"

namespace roofbench::gpu {

std::unique_ptr<Telemetry> open_telemetry(const DeviceInfo&) { return nullptr; }

}  // namespace roofbench::gpu
