#include "report/report.hpp"

#include <algorithm>
#include <set>

#include "report/page.hpp"
#include "results/read.hpp"
#include "util/console.hpp"

namespace roofbench {
namespace {

/// Devices shown in full. Any more make a fleet, of which a few stand for the rest.
constexpr std::size_t kMostShown = 16;
constexpr std::size_t kShownOfFleet = 8;

Shown shown(const Path& file, const Run& run, DeviceResults device) {
  return {file,
          {run.schema, run.host, run.started, run.complete, run.versions, run.config, {std::move(device)}}};
}

/// Fills in the page's summary, and returns the devices to show in full.
std::vector<std::size_t> summarise(const Fleet& fleet, Page& page) {
  auto [groups, chosen] = fleet.summary();
  page.groups = std::move(groups);
  page.device_count = fleet.size();
  if (fleet.size() > kMostShown) {
    chosen.resize(std::min(chosen.size(), kShownOfFleet));
    return chosen;
  }
  chosen.clear();
  for (std::size_t device = 0; device < fleet.size(); ++device) chosen.push_back(device);
  return chosen;
}

/// A fleet is too large to keep until its outliers are known, so the files that hold them are read again.
void read_again(const Fleet& fleet, const std::vector<std::size_t>& wanted,
                std::map<std::size_t, Shown>& kept) {
  for (const std::size_t missing : wanted) {
    const Path file = fleet.file_of(missing);
    if (kept.contains(missing) || !std::filesystem::is_regular_file(file)) continue;
    std::size_t number = missing;
    while (number > 0 && fleet.file_of(number - 1) == file) --number;
    read_results({file}, [&](const Path&, const Run& run, DeviceResults&& device) {
      if (std::ranges::count(wanted, number) > 0) kept[number] = shown(file, run, std::move(device));
      ++number;
    });
  }
}

}  // namespace

std::string report_html(const Run& run) {
  Fleet fleet;
  for (const DeviceResults& device : run.devices) fleet.add("", run, device);
  Page page;
  for (const std::size_t number : summarise(fleet, page))
    page.devices.push_back(shown("", run, run.devices[number]));
  return render_page(page);
}

std::string report_html(const std::vector<Path>& results, const std::optional<Path>& points) {
  Fleet fleet;
  Datatypes datatypes;
  std::map<std::size_t, Shown> kept;
  const auto add_device = [&](const Path& file, const Run& run, DeviceResults&& device) {
    fleet.add(file, run, device);
    datatypes.learn(device);
    if (fleet.size() <= kMostShown) kept[fleet.size() - 1] = shown(file, run, std::move(device));
  };
  read_results(results, add_device, [](const Path& file, const Run&) {
    warn(formatted("{}: holds no device, so the report leaves it out", file.string()));
  });
  Page page;
  if (points) page.kernels = read_points(*points, datatypes);
  const std::vector<std::size_t> chosen = summarise(fleet, page);
  read_again(fleet, chosen, kept);
  for (const std::size_t number : chosen) {
    if (kept.contains(number)) page.devices.push_back(std::move(kept[number]));
  }
  if (page.devices.empty()) page.devices.push_back(kept.at(0));  // the chosen ones came through a pipe
  return render_page(page);
}

}  // namespace roofbench
