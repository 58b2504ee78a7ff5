#include "check/peers.hpp"

#include <algorithm>

#include "results/noise.hpp"

namespace roofbench {
namespace {

std::vector<std::size_t> distinct(std::vector<std::size_t> devices) {
  std::ranges::sort(devices);
  devices.erase(std::ranges::unique(devices).begin(), devices.end());
  return devices;
}

void add_missing(DeviceVerdict& verdict, const std::string& id, const std::string& text) {
  const auto already_said = [&](const Fault& fault) {
    return fault.result == id || fault.kind == FaultKind::incomplete;
  };
  if (std::ranges::none_of(verdict.faults, already_said)) {
    verdict.faults.push_back({FaultKind::missing, id, text});
  }
}

}  // namespace

void Peers::add(std::size_t verdict, const Origin& origin, const DeviceResults& results) {
  const auto [entry, is_new] = devices_.try_emplace(origin.identity(), devices_.size());
  const std::size_t device = entry->second;
  if (is_new) verdict_of_device_.push_back(verdict);
  for (const Result& result : results.results) {
    const std::string id = result.id();
    Roll& roll = rolls_[id];
    roll.listed.push_back(device);
    if (result.status == Status::skipped) roll.skipped.emplace_back(verdict, result.reason);
    if (!result.has_figure()) continue;
    roll.measured.push_back(device);

    Series& series = series_[formatted("{}\n{}\n{}\n{}", id, result.method.value_or(0), result.unit,
                                       text_at(result.params, "data"))];
    if (series.readings.empty()) series = {id, result.unit, result.better};
    series.follows_clock |= result.follows_clock();
    series.draws_full_power |= result.full_power;
    series.readings.push_back({verdict, device, speed(*result.value, series.better),
                               result.clock_mhz.value_or(0), uncertainty(result).value_or(0)});
  }
}

void Peers::find_missing(std::vector<DeviceVerdict>& verdicts) const {
  for (const auto& [id, roll] : rolls_) {
    const std::size_t have = distinct(roll.measured).size();
    if (have == 0) continue;
    const std::string others = formatted("though {} of {} like devices measured it", have, devices_.size());
    for (const auto& [verdict, reason] : roll.skipped) {
      add_missing(verdicts[verdict], id, formatted("has no figure ({}), {}", reason, others));
    }
    // A wider selection on a few nodes is no fault of the rest.
    if (2 * have < devices_.size()) continue;
    const std::vector<std::size_t> listed = distinct(roll.listed);
    for (std::size_t device = 0; device < devices_.size(); ++device) {
      if (std::ranges::binary_search(listed, device)) continue;
      add_missing(verdicts[verdict_of_device_[device]], id, "is missing, " + others);
    }
  }
}

void Peers::judge(std::vector<DeviceVerdict>& verdicts) const {
  if (devices_.size() == 1) {
    verdicts[verdict_of_device_[0]].notes.emplace_back("there is no like device to compare it with");
    return;
  }
  find_missing(verdicts);
  std::vector<const Series*> all_series;
  all_series.reserve(series_.size());
  for (const auto& [key, series] : series_) all_series.push_back(&series);
  find_outliers(all_series, verdicts);
}

}  // namespace roofbench
