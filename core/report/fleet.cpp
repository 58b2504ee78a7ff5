#include "report/fleet.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "check/inspect.hpp"
#include "results/noise.hpp"

namespace roofbench {
namespace {

constexpr std::size_t kListedOutliers = 2000;

/// Fewer devices make no distribution.
constexpr std::size_t kSmallestGroup = 3;

using Readings = std::vector<std::pair<std::size_t, double>>;

Distribution distribution_of(const std::string& id, const std::string& unit, const Readings& readings) {
  std::vector<double> values;
  values.reserve(readings.size());
  for (const auto& [device, value] : readings) values.push_back(value);
  const auto [lowest, highest] = std::ranges::minmax(values);
  const double median = spread_of(values).median;
  std::map<double, int> bins;  // the last one, at twice the median, takes all beyond it
  for (const double value : values)
    ++bins[std::round(std::min(1.0, value / median - 1) / kBinWidth) * kBinWidth];
  return {id, unit, values.size(), median, lowest, highest, {bins.begin(), bins.end()}};
}

}  // namespace

void Fleet::add(const Path& file, const Run& run, const DeviceResults& device) {
  const std::size_t number = verdicts_.size();
  DeviceVerdict& verdict = verdicts_.emplace_back(DeviceVerdict{Origin::of(file, run, device)});
  inspect_results(run, device, verdict);
  Model& model = models_[model_of(verdict.origin, device)];
  model.peers.add(number, verdict.origin, device);
  model.devices.push_back(number);
  for (const Result& result : device.results) {
    if (!result.has_figure()) continue;
    const auto [entry, is_new] = model.index.try_emplace(result.id(), model.figures.size());
    if (is_new) {
      const auto is_number = [&](const std::string& key) {
        return number_at(result.params, key).has_value();
      };
      model.figures.push_back({entry->first, result.unit, std::ranges::any_of(result.swept, is_number)});
    }
    Figures& figures = model.figures[entry->second];
    if (figures.unit == result.unit) figures.by_device.emplace_back(number, *result.value);
  }
}

Group Fleet::group_of(const Model& model, const std::vector<DeviceVerdict>& verdicts) {
  const Origin& first = verdicts[model.devices[0]].origin;
  Group group{.name = first.name.empty() ? "Unnamed model" : first.name, .size = model.devices.size()};
  std::vector<Distribution> all;
  all.reserve(model.figures.size());
  for (const Figures& figures : model.figures) {
    all.push_back(distribution_of(figures.id, figures.unit, figures.by_device));
  }

  std::set<std::string> faulty;
  for (const std::size_t device : model.devices) {
    for (const Fault& fault : verdicts[device].faults) {
      if (++group.outlier_count > kListedOutliers) continue;
      Outlier outlier{.device = verdicts[device].origin.title(), .id = fault.result, .text = fault.text};
      if (const auto entry = model.index.find(fault.result); entry != model.index.end()) {
        const Readings& readings = model.figures[entry->second].by_device;
        const auto own = std::ranges::lower_bound(readings, device, {}, &Readings::value_type::first);
        if (own != readings.end() && own->first == device) {
          outlier.deviation = own->second / all[entry->second].median - 1;
          faulty.insert(fault.result);
        }
      }
      group.outliers.push_back(std::move(outlier));
    }
  }

  // A curve's many points would bury the roofs, so one is drawn only where it has an outlier.
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (all[i].count >= kSmallestGroup && (!model.figures[i].on_curve || faulty.contains(all[i].id))) {
      group.distributions.push_back(std::move(all[i]));
    }
  }
  return group;
}

Fleet::Summary Fleet::summary() const {
  std::vector<DeviceVerdict> verdicts = verdicts_;
  const auto passed = [&](std::size_t device) { return verdicts[device].passed(); };
  Summary summary;
  for (const auto& [key, model] : models_) {
    model.peers.judge(verdicts);
    const auto sound = std::ranges::find_if(model.devices, passed);
    if (sound != model.devices.end()) summary.notable.push_back(*sound);
    if (size() > 1 &&
        (model.devices.size() >= kSmallestGroup || !std::ranges::all_of(model.devices, passed))) {
      summary.groups.push_back(group_of(model, verdicts));
    }
  }
  for (std::size_t device = 0; device < size(); ++device) {
    if (!passed(device)) summary.notable.push_back(device);
  }
  return summary;
}

}  // namespace roofbench
