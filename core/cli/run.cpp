#include "cli/commands.hpp"
#include "results/roofline_csv.hpp"
#include "results/table.hpp"
#include "run/campaign.hpp"
#include "run/inventory.hpp"
#include "run/rank.hpp"
#include "util/console.hpp"
#include "worker/signals.hpp"

namespace roofbench {
namespace {

Config config_of(const RunOptions& options) {
  Config config = options.config_file ? read_config(*options.config_file) : Config();
  options.extensions.add_to(config);
  if (!options.devices.empty()) config.devices = placed(options.devices, "-d");
  if (!options.only.empty()) config.select = placed(options.only, "--only");
  if (options.parallel) config.parallel = true;
  if (options.timeout)
    config.timeout = Seconds(*to_number(timeout_setting().parsed(*options.timeout, "--timeout")));
  for (const auto& [key, words] : options.settings) {
    if (words.empty()) continue;
    Assignment& flag =
        config.flags.emplace_back(Assignment{.key = key, .place = "--" + key, .is_list = words.size() > 1});
    for (const std::string& word : words)
      flag.values.push_back(find_setting(general_settings(), key)->parsed(word, flag.place));
  }
  return config;
}

/// Prints the results and returns whether all is well.
bool conclude(const Run& run) {
  std::size_t measured = 0, failed = 0;
  for (const DeviceResults& device : run.devices) {
    print((&device == run.devices.data() ? "" : "\n") + results_table(device));
    measured += std::ranges::count(device.results, Status::ok, &Result::status);
    failed += std::ranges::count(device.results, Status::failed, &Result::status);
  }
  if (failed > 0) complain(formatted("{} of {} cases failed", failed, failed + measured));
  if (failed + measured == 0) complain("nothing was measured");
  if (!run.complete) complain("the run is incomplete; the same command with --resume finishes it");
  return run.complete && failed == 0 && measured > 0;
}

}  // namespace

int run_command(const RunOptions& options) {
  Config config = config_of(options);
  Catalog catalog(config);
  catalog.check(config);

  const std::optional<Rank> rank = Rank::current();
  if (rank && config.devices.empty()) config.devices = placed({"all"}, "-d");
  const Inventory inventory = take_inventory(config.devices, config.setup_timeout());
  const std::vector<DeviceInfo> devices = choose_devices(inventory, config.devices);
  bool lacks_devices = false;
  for (const Inventory::Absence& absence : inventory.absences) {
    if (!absence.is_fault) continue;
    warn(formatted("a {} GPU is present but cannot be used: {}", absence.backend, absence.cause));
    lacks_devices = wants_all(config.devices);
  }

  Campaign campaign(config, catalog, rank ? rank->share(devices) : devices);
  Output output(rank ? options.folder / formatted("{}-rank{}", host_name(), rank->global) : options.folder);
  const bool has_earlier = std::filesystem::exists(output.results_file());
  if (options.resume && has_earlier) campaign.resume(output.results_file());
  if (options.resume && !has_earlier)
    inform(formatted("{} does not exist yet; starting afresh", output.results_file().string()));

  int signal = 0;
  try {
    campaign.measure(output);
  } catch (const Interrupted& interrupted) {
    signal = interrupted.signal;
  }
  Run run = campaign.results();
  if (signal != 0) run.complete = false;
  const bool well = conclude(run);
  // The plan is empty where all that was selected belongs to a plugin that did not load.
  const bool is_empty =
      std::ranges::all_of(run.devices, [](const DeviceResults& one) { return one.results.empty(); });
  if ((run.complete && !is_empty) || campaign.has_news() || !has_earlier) {
    for (const std::string& warning : roofline_csv_warnings(run)) warn(warning);
    inform(formatted("wrote {}", joined(output.finish(run))));
  }
  if (signal != 0) return kExitSignal + signal;
  return well && catalog.sound() && !lacks_devices ? kExitOk : kExitFailed;
}

}  // namespace roofbench
