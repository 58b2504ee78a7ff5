#include "results/table.hpp"

#include <algorithm>
#include <cmath>

#include "results/gap.hpp"
#include "util/console.hpp"

namespace roofbench {
namespace {

std::string share_text(Figure part, Figure whole) {
  return part && whole ? formatted("{:.1f}%", 100 * *part / *whole) : "-";
}

std::string heading(const DeviceResults& device) {
  Strings parts{device.arch, formatted("{} compute units", device.compute_units.value_or(0))};
  if (device.rated_clock_mhz) parts.push_back(formatted("rated at {} MHz", *device.rated_clock_mhz));
  if (!device.partition.empty()) parts.push_back(device.partition);
  return formatted("{}  {} ({})\n", device.id, device.name, joined(parts));
}

std::string remarks_on(const Result& result) {
  Strings remarks;
  if (result.better == Better::lower && result.per_clock)
    remarks.push_back(formatted("{:.1f} cycles", *result.per_clock));
  if (result.intensity) remarks.push_back(formatted("{:.4g} ops/byte", *result.intensity));
  const double warm_seconds = result.seconds.value_or(0) / number_at(result.params, "iterations").value_or(1);
  // Only for a point under the roofs is an iteration a whole call.
  if (result.intensity && result.cold_seconds > std::max(1.5 * warm_seconds, 1e-3)) {
    remarks.push_back(
        formatted("first call {:.3g} ms, then {:.3g} ms", 1e3 * *result.cold_seconds, 1e3 * warm_seconds));
  }
  // Sensors lag by a tenth of a second or more, so a brief case reads those of the one before.
  const double loaded_seconds = number_at(result.params, "warmup_seconds").value_or(0) +
                                result.seconds.value_or(0) * static_cast<double>(result.samples.size());
  if (loaded_seconds >= 0.4) {
    if (const auto mhz = number_at(result.details, "reported_clock_mhz"); mhz && !result.clock_mhz) {
      remarks.push_back(formatted("{} MHz by the driver", *mhz));
    }
    if (result.power_watts) remarks.push_back(formatted("{:.0f} W", *result.power_watts));
  }
  if (!result.throttled_samples.empty()) remarks.emplace_back("throttled");
  return joined(remarks);
}

Strings row_of(const Result& result) {
  if (!result.measured()) {
    return {result.id(), formatted("{}: {}", result.status == Status::failed ? "FAILED" : "skipped",
                                   split(result.reason, '\n').front())};
  }
  return {result.id(),
          figure_text(result.value),
          result.unit,
          result.high ? "+/-" + share_text(*result.high - *result.mean, result.mean) : "-",
          figure_text(result.peak),
          share_text(result.value, result.peak),
          result.clock_mhz ? formatted("{:.0f} MHz", *result.clock_mhz) : "-",
          share_text(result.value, result.peak_at_clock),
          remarks_on(result)};
}

}  // namespace

std::string results_table(const DeviceResults& device) {
  std::vector<Strings> figures{
      {"benchmark", "value", "unit", "spread", "limit", "share", "clock", "at clock", ""}};
  std::vector<Strings> gaps{{"benchmark", "limit", "gap"}};
  Strings notes = device.notes;
  for (const Result& result : device.results) {
    figures.push_back(row_of(result));
    if (!result.measured()) continue;
    if (gap_of(result)) gaps.push_back({result.id(), result.peak_formula, explain_gap(result)});
    for (const std::string& note : result.notes) notes.push_back(formatted("{}: {}", result.id(), note));
  }
  for (const Finding& finding : device.findings) {
    notes.push_back(
        formatted("{}: {}{}", finding.benchmark, finding.warning ? "warning: " : "", finding.text));
  }
  std::string text = heading(device) + '\n' + tabulate(figures, "lrlrrrrrl");
  if (gaps.size() > 1) text += '\n' + tabulate(gaps, "lll");
  if (!notes.empty()) text += '\n' + joined(notes, "\n") + '\n';
  return text;
}

}  // namespace roofbench
