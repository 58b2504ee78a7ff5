#include "backends/gpu/vendor.hpp"

namespace roofbench::gpu {

void describe_further(DeviceInfo& info) {
  hipDeviceProp_t properties{};
  check(hipGetDeviceProperties(&properties, info.index), "reading the device's properties");
  info.arch = split(properties.gcnArchName, ':').front();  // "gfx942:sramecc+:xnack-"
  // The runtime takes any value but "true" or a number other than zero for off, and then counts CUs.
  if (const char* mode = std::getenv("GPU_ENABLE_WGP_MODE");
      mode && mode != std::string_view("true") && std::strtol(mode, nullptr, 10) == 0) {
    info.facts["cus_per_multiprocessor"] = std::int64_t{1};
  }

#if HIP_VERSION >= 50300000
  int khz = 0;
  if (hipDeviceGetAttribute(&khz, hipDeviceAttributeWallClockRate, info.index) == kSuccess && khz > 0) {
    info.facts["wall_clock_mhz"] = number_value(khz / 1e3);
  }
#endif

  const Path package = package_folder(info);
  const std::string compute = system_fact(package / "current_compute_partition");
  const std::string memory = system_fact(package / "current_memory_partition");
  if (!compute.empty()) info.partition = memory.empty() ? compute : compute + "/" + memory;

  int version = 0;
  check(hipRuntimeGetVersion(&version), "reading the runtime's version");
  info.versions["runtime"] =
      formatted("HIP {}.{}.{}", version / 10000000, version / 100000 % 100, version % 100000);
}

}  // namespace roofbench::gpu
