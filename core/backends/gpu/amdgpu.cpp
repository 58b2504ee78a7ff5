// AMD's telemetry, from the amdgpu driver's own files. Both SMI libraries read the same ones, but their
// structs change with each release, and containers often have neither.
#include <algorithm>
#include <array>
#include <charconv>
#include <cstring>
#include <limits>
#include <set>

#include "backends/gpu/vendor.hpp"

namespace roofbench::gpu {
namespace {

const Path kCompute = "/sys/class/kfd/kfd";

/// Empty where the folder is missing, as a process's is once it has ended.
std::vector<Path> entries(const Path& folder) {
  std::vector<Path> found;
  std::error_code gone;
  for (std::filesystem::directory_iterator at(folder, gone), end; !gone && at != end; at.increment(gone)) {
    found.push_back(at->path());
  }
  return found;
}

std::optional<std::uint64_t> whole_number(std::string_view text) {
  std::uint64_t number = 0;
  const bool found = std::from_chars(text.data(), text.data() + text.size(), number).ec == std::errc();
  return found ? std::optional(number) : std::nullopt;
}

/// The numbers by which the compute driver knows the device: several where partitions share its address.
std::set<std::string> compute_ids(const std::string& pci_address) {
  std::set<std::string> ids;
  for (const Path& node : entries(kCompute / "topology/nodes")) {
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

/// The firmware's binary table, gpu_metrics. Only revisions whose layout is known are read.
class Throttling {
 public:
  Throttling(Path file, bool is_radeon) : file_(std::move(file)), is_radeon_(is_radeon) { reasons(); }

  Strings reasons() {
    try {
      table_ = read_file(file_, kMiB);
    } catch (const Error&) {
      return {};
    }
    const int format = field<std::uint8_t>(2), content = field<std::uint8_t>(3);
    if (format != 1) return {};
    if (content == 3) return from_flags(field<std::uint64_t>(112));
    if (content == 6) return from_counters(36);
    return content == 7 || content == 8 ? from_counters(44) : Strings();
  }

 private:
  /// Zero where the table is too short, or has all bits set, which stands for "not supported".
  template <class Number>
  Number field(std::size_t offset) const {
    Number number = 0;
    if (offset + sizeof number <= table_.size()) std::memcpy(&number, &table_[offset], sizeof number);
    return number == std::numeric_limits<Number>::max() ? 0 : number;
  }

  /// Up to the MI200 series, and Radeons: the driver's SMU_THROTTLER_ bits, in groups.
  Strings from_flags(std::uint64_t flags) const {
    constexpr std::uint64_t kHotspot = std::uint64_t{1} << 36;  // Radeons set it even when idle and cold
    constexpr std::array<std::pair<std::uint64_t, const char*>, 3> kGroups{
        {{0xFFFF, "power cap"}, {0xFFFF'0000, "current limit"}, {0xFF'FFFF'0000'0000, "thermal"}}};
    if (is_radeon_) flags &= ~kHotspot;
    Strings found;
    for (const auto& [group, name] : kGroups) {
      if (flags & group) found.emplace_back(name);
    }
    return found;
  }

  /// From the MI300 series on: for each reason, a count that rises while it holds.
  Strings from_counters(std::size_t offset) {
    constexpr std::array kCounters{"hardware thermal", "power cap", "thermal", "regulator thermal",
                                   "memory thermal"};
    std::vector<std::uint32_t> counts;
    Strings found;
    for (std::size_t i = 0; i < kCounters.size(); ++i) {
      counts.push_back(field<std::uint32_t>(offset + 4 * i));
      if (!counts_.empty() && counts[i] > counts_[i]) found.emplace_back(kCounters.at(i));
    }
    counts_ = counts;
    return found;
  }

  Path file_;
  bool is_radeon_;
  std::string table_;
  std::vector<std::uint32_t> counts_;
};

class Amdgpu : public Telemetry {
 public:
  explicit Amdgpu(const DeviceInfo& info)
      : monitors_(entries(package_folder(info) / "hwmon")),
        throttling_(package_folder(info) / "gpu_metrics", number_at(info.facts, "wave_size") == 32),
        pci_address_(info.pci_address) {}

  Reading read() override {
    return {.watts = sensor({"power1_input", "power1_average"}, 1e6),
            .celsius = sensor({"temp2_input", "temp1_input"}, 1e3),  // the junction, else the edge
            .clock_mhz = sensor({"freq1_input"}, 1e6),
            .throttle_reasons = throttling_.reasons()};
  }

  /// Every HIP process opens every GPU, so only those with a queue on this one count.
  unsigned processes() override {
    const std::set<std::string> ids = compute_ids(pci_address_);
    const auto is_here = [&](const Path& queue) { return ids.contains(system_fact(queue / "gpuid")); };
    unsigned count = 0;
    for (const Path& process : entries(kCompute / "proc")) {
      count += std::ranges::any_of(entries(process / "queues"), is_here);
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
  Throttling throttling_;
  std::string pci_address_;
};

}  // namespace

std::unique_ptr<Telemetry> open_telemetry(const DeviceInfo& info) { return std::make_unique<Amdgpu>(info); }

}  // namespace roofbench::gpu
