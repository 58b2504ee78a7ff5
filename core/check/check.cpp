#include "check/check.hpp"

#include <set>

#include "check/inspect.hpp"
#include "check/peers.hpp"
#include "results/attempt.hpp"
#include "results/read.hpp"
#include "util/console.hpp"

namespace roofbench {
namespace {

/// A GPU that has dropped off its bus leaves no result to fail.
void warn_of_short_hosts(const std::vector<DeviceVerdict>& verdicts) {
  std::map<std::string, std::set<std::string>> hosts;
  for (const DeviceVerdict& verdict : verdicts) {
    if (!verdict.origin.from_csv()) hosts[verdict.origin.host].insert(verdict.origin.identity());
  }
  std::map<std::size_t, std::size_t> hosts_with;
  for (const auto& [host, devices] : hosts) ++hosts_with[devices.size()];
  for (const auto& [usual, count] : hosts_with) {
    if (2 * count < hosts.size()) continue;
    for (const auto& [host, devices] : hosts) {
      if (devices.size() >= usual) continue;
      warn(formatted("{} has results for {} devices, where {} of {} hosts have {}", host, devices.size(),
                     count, hosts.size(), usual));
    }
  }
}

}  // namespace

std::string model_of(const Origin& origin, const DeviceResults& device) {
  if (!origin.from_csv()) {
    return formatted("{}\n{}\n{}\n{}", device.name, device.arch, device.compute_units.value_or(0),
                     device.partition);
  }
  std::set<std::string> columns;
  for (const Result& result : device.results) columns.insert(lowercase(result.csv_column));
  return joined({columns.begin(), columns.end()});
}

std::vector<DeviceVerdict> check_devices(const std::vector<Path>& inputs,
                                         const std::optional<Limits>& limits) {
  std::vector<DeviceVerdict> verdicts;
  std::map<std::string, Peers> models;
  std::set<Path> csv_files;
  std::set<std::string> unused_sections = limits ? limits->device_globs() : std::set<std::string>();
  const auto add_device = [&](const Path& file, const Run& run, const DeviceResults& device) {
    DeviceVerdict verdict{Origin::of(file, run, device)};
    inspect_results(run, device, verdict);
    if (std::string cause = failed_attempt(file); !cause.empty())
      verdict.faults.push_back({FaultKind::incomplete, "", std::move(cause)});
    if (limits) {
      apply_limits(*limits, device, verdict);
      for (const std::string& glob : limits->device_globs(&device)) unused_sections.erase(glob);
    }
    if (verdict.origin.from_csv()) csv_files.insert(file);
    models[model_of(verdict.origin, device)].add(verdicts.size(), verdict.origin, device);
    verdicts.push_back(std::move(verdict));
  };
  const auto add_empty_run = [&](const Path& file, const Run& run) {
    verdicts.push_back({Origin::of(file, run, {}), {{FaultKind::missing, "", "the run holds no device"}}});
  };
  read_results(inputs, add_device, add_empty_run);
  if (csv_files.size() > 1) {
    warn("a CSV names no model, so files with the same columns count as one model; check models apart");
  }
  if (!unused_sections.empty()) {
    inform("no device takes the limits for " + joined({unused_sections.begin(), unused_sections.end()}));
  }
  warn_of_short_hosts(verdicts);
  for (const auto& [model, peers] : models) peers.judge(verdicts);
  return verdicts;
}

}  // namespace roofbench
