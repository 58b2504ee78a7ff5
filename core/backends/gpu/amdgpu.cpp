// AMD's telemetry, from the amdgpu driver's own files. Both SMI libraries read the same ones, but their
// structs change with each release, and containers often have neither.
#include <algorithm>
#include <charconv>
#include <set>

#include "backends/gpu/amdgpu_throttling.hpp"
#include "backends/gpu/vendor.hpp"
#include "util/folders.hpp"

namespace roofbench::gpu {
namespace {

const Path kCompute = "/sys/class/kfd/kfd";

std::optional<std::uint64_t> whole_number(std::string_view text) {
  std::uint64_t number = 0;
  const bool found = std::from_chars(text.data(), text.data() + text.size(), number).ec == std::errc();
  return found ? std::optional(number) : std::nullopt;
}

/// The numbers by which the compute driver knows the device: several where partitions share its address.
std::set<std::string> compute_ids(const std::string& pci_address) {
  std::set<std::string> ids;
  for (const Path& node : entries_of(kCompute / "topology/nodes")) {
    std::uint64_t domain = 0, location = 0;
    for (const std::string& line : split(system_fact(node / "properties"), '\n')) {
      const std::uint64_t value = whole_number(line.substr(line.find(' ') + 1)).value_or(0);
      if (line.starts_with("domain ")) domain = value;
      if (line.starts_with("location_id ")) location = value;
    }
    if (pci_address == formatted("{:04x}:{:02x}:{:02x}.{:x}", domain, location >> 8 & 0xFF,
                                 location >> 3 & 0x1F, location & 7)) {
      ids.insert(system_fact(node / "gpu_id"));
    }
  }
  return ids;
}

class Amdgpu : public Telemetry {
 public:
  explicit Amdgpu(const DeviceInfo& info)
      : monitors_(entries_of(package_folder(info) / "hwmon")),
        throttling_(package_folder(info) / "gpu_metrics", number_at(info.facts, "wave_size") == 32),
        pci_address_(info.pci_address) {}

  Reading read() override {
    Reading reading{.watts = sensor({"power1_input", "power1_average"}, 1e6),
                    .celsius = sensor({"temp2_input", "temp1_input"}, 1e3),  // the junction, else the edge
                    .clock_mhz = sensor({"freq1_input"}, 1e6)};
    if (const auto limit = sensor({"power1_cap"}, 1e6); limit > 0) reading.power_limit_watts = limit;
    throttling_.add_to(reading);
    return reading;
  }

  /// Every HIP process opens every GPU, so only those with a queue on this one count.
  unsigned processes() override {
    const std::set<std::string> ids = compute_ids(pci_address_);
    const auto is_here = [&](const Path& queue) { return ids.contains(system_fact(queue / "gpuid")); };
    unsigned count = 0;
    for (const Path& process : entries_of(kCompute / "proc")) {
      count += std::ranges::any_of(entries_of(process / "queues"), is_here);
    }
    return count;
  }

 private:
  /// The first of these that the device has.
  std::optional<double> sensor(std::initializer_list<const char*> files, double per_unit) const {
    for (const Path& monitor : monitors_) {
      for (const char* file : files) {
        if (const auto value = whole_number(system_fact(monitor / file))) {
          return static_cast<double>(*value) / per_unit;
        }
      }
    }
    return std::nullopt;
  }

  std::vector<Path> monitors_;
  AmdgpuThrottling throttling_;
  std::string pci_address_;
};

}  // namespace

std::unique_ptr<Telemetry> open_telemetry(const DeviceInfo& info) { return std::make_unique<Amdgpu>(info); }

}  // namespace roofbench::gpu
