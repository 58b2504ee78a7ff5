#include "compare/compare.hpp"

#include <array>

#include "cli/commands.hpp"
#include "util/console.hpp"
#include "util/json.hpp"

namespace roofbench {
namespace {

constexpr std::array kVerdicts{"same", "faster", "slower", "inconclusive", "failed"};

const char* name_of(Verdict verdict) { return kVerdicts.at(static_cast<std::size_t>(verdict)); }

Json differences_json(const std::vector<Difference>& differences) {
  Json list = Json::array();
  for (const auto& [what, before, after] : differences) {
    list.push_back({{"what", what}, {"old", before}, {"new", after}});
  }
  return list;
}

std::string comparison_json(const Comparison& comparison) {
  Json all{{"schema", kSchema},
           {"regression", comparison.regressed()},
           {"notes", comparison.notes},
           {"devices", Json::array()}};
  for (const DeviceComparison& device : comparison.devices) {
    Json results = Json::array();
    for (const Change& change : device.changes) {
      results.push_back({{"result", change.result},
                         {"verdict", name_of(change.verdict)},
                         {"reason", change.reason},
                         {"unit", change.unit},
                         {"old", change.before},
                         {"new", change.after},
                         {"change", change.change},
                         {"change_per_clock", change.change_per_clock},
                         {"noise", change.noise},
                         {"differences", differences_json(change.differences)}});
    }
    all["devices"].push_back({{"old", device.before},
                              {"new", device.after},
                              {"differences", differences_json(device.differences)},
                              {"results", std::move(results)}});
  }
  return json_text(all, 1) + '\n';
}

std::string difference_text(const Difference& difference) {
  const auto shown = [](const std::string& side) { return side.empty() ? "none" : side; };
  return formatted("{} {} -> {}", difference.what, shown(difference.before), shown(difference.after));
}

std::string device_text(const DeviceComparison& device) {
  std::string text = device.before.title();
  if (device.after.title() != text) text += " -> " + device.after.title();
  text += '\n';
  for (const Difference& difference : device.differences) {
    text += formatted("  differs: {}\n", difference_text(difference));
  }
  const auto figure = [](const Figure& value) { return value ? formatted("{:.1f}", *value) : "-"; };
  const auto percent = [](const Figure& share) { return share ? formatted("{:+.1f}%", 100 * *share) : ""; };
  std::vector<Strings> rows{{"  result", "old", "new", "unit", "speed", "per clock", "verdict", ""}};
  for (const Change& change : device.changes) {
    Strings remarks;
    if (!change.reason.empty()) remarks.push_back(change.reason);
    for (const Difference& difference : change.differences) remarks.push_back(difference_text(difference));
    rows.push_back({"  " + change.result, figure(change.before), figure(change.after), change.unit,
                    percent(change.change), percent(change.change_per_clock), name_of(change.verdict),
                    joined(remarks, "; ")});
  }
  return text + tabulate(rows, "lrrlrrll") + '\n';
}

std::string comparison_text(const Comparison& comparison) {
  std::string text;
  for (const DeviceComparison& device : comparison.devices) text += device_text(device);
  for (const std::string& note : comparison.notes) text += formatted("note: {}\n", note);
  Strings counts;
  for (std::size_t i = 0; i < kVerdicts.size(); ++i) {
    const std::size_t count = comparison.count(static_cast<Verdict>(i));
    if (count > 0) counts.push_back(formatted("{} {}", count, kVerdicts.at(i)));
  }
  if (comparison.lost_devices > 0)
    counts.push_back(formatted("{} of OLD's devices absent", comparison.lost_devices));
  return text + joined(counts) + '\n';
}

}  // namespace

int compare_command(const CompareOptions& options) {
  const Comparison comparison = compare_runs(options.before, options.after);
  print(options.json ? comparison_json(comparison) : comparison_text(comparison));
  return comparison.regressed() ? kExitFailed : kExitOk;
}

}  // namespace roofbench
