#include "run/campaign.hpp"

#include "backends/modules.hpp"
#include "results/read.hpp"
#include "run/compiler_trial.hpp"
#include "run/device_lock.hpp"
#include "run/inventory.hpp"
#include "run/rank.hpp"
#include "util/calendar.hpp"
#include "util/console.hpp"

namespace roofbench {
namespace {

/// Stored, so that a device that was left out on purpose can be told from one that is gone.
std::string selection_text(const std::vector<Placed>& devices) {
  if (devices.empty()) return "default";
  if (wants_all(devices)) return "all";
  Strings words;
  for (const Placed& word : devices) words.push_back(word.text);
  return joined(words);
}

/// Throws InputError, naming the first key that differs.
void require_same(const Path& file, std::string_view what, const Values& before, const Values& now) {
  for (const Values* side : {&before, &now}) {
    for (const auto& [key, value] : *side) {
      if (text_at(before, key) == text_at(now, key)) continue;
      throw InputError(
          "{}: cannot resume, because the {} changed: {} was '{}' and is now '{}'; restore it, or "
          "start again without --resume",
          file.string(), what, key, text_at(before, key), text_at(now, key));
    }
  }
}

/// What makes a device the same device, whatever index it has now.
Values identity_of(const DeviceResults& device) {
  Values identity = device.versions;
  identity.erase("compiler");
  identity.insert({{"uuid", device.uuid},
                   {"name", device.name},
                   {"arch", device.arch},
                   {"partition", device.partition},
                   {"compute_units", std::int64_t{device.compute_units.value_or(0)}}});
  return identity;
}

}  // namespace

Campaign::Campaign(const Config& config, Catalog& catalog, const std::vector<DeviceInfo>& devices)
    : config_(config), header_{.host = host_name(), .started = now_in_utc(), .config = config.resolved()} {
  header_.config["devices"] = selection_text(config.devices);
  header_.versions["roofbench"] = std::string(ROOFBENCH_VERSION);
  for (const Catalog::Plugin& plugin : catalog.plugins())
    header_.versions["plugin." + plugin.name] = plugin.version;
  for (const DeviceInfo& device : devices) devices_.emplace_back(device, config, catalog);
}

void Campaign::resume(const Path& file) {
  std::vector<DeviceResults> earlier;
  read_results({file}, [&](const Path&, const Run& run, DeviceResults&& device) {
    // The devices are compared below, however they were named. Version 1 did not store the selection.
    Values config = run.config;
    header_.config["devices"] = config.try_emplace("devices", header_.config["devices"]).first->second;
    require_same(file, "config", config, header_.config);
    require_same(file, "version", run.versions, header_.versions);
    header_.started = run.started;
    earlier.push_back(std::move(device));
  });
  require_same(file, "devices", {{"their number", std::ssize(earlier)}},
               {{"their number", std::ssize(devices_)}});
  for (DeviceRun& device : devices_) {
    const DeviceResults now = device.results();
    auto before = std::ranges::find(earlier, now.uuid + now.pci_address,
                                    [](const DeviceResults& one) { return one.uuid + one.pci_address; });
    if (before == earlier.end()) before = earlier.begin();
    require_same(file, "device", identity_of(*before), identity_of(now));
    require_same(file, "architecture table", before->table, now.table);
    device.resume(*before);
    inform(formatted("{}: keeping {} cases of the run begun at {}", now.id, before->results.size(),
                     header_.started));
    earlier.erase(before);
  }
}

Run Campaign::results() const {
  Run run = header_;
  run.complete =
      std::ranges::all_of(devices_, [](const DeviceRun& device) { return device.pending().empty(); });
  for (const DeviceRun& device : devices_) {
    run.devices.push_back(device.results());
    if (!run.complete) run.devices.back().complete = device.pending().empty();
  }
  return run;
}

void Campaign::compile(Progress& progress) {
  std::map<CompileJob, std::string> backends;
  for (const DeviceRun& device : devices_) {
    for (const CompileJob& kernel : device.kernels()) backends[kernel] = device.device().backend;
  }
  const std::vector<std::pair<CompileJob, std::string>> kernels(backends.begin(), backends.end());
  progress.doing(formatted("compiling {} kernels", kernels.size()));
  const auto compile_one = [&](std::size_t job) {
    Compiler& compiler = load_compiler(kernels[job].second);
    return Json::array({compiler.compile(kernels[job].first), compiler.version()});
  };
  const std::vector<Reply> replies = in_parallel(kernels.size(), compile_one, config_.setup_timeout());
  std::map<std::string, std::string> faults;  // by target, once one of its kernels has failed
  for (std::size_t i = 0; i < kernels.size(); ++i) {
    const auto& [kernel, backend] = kernels[i];
    if (replies[i].ok()) {
      compiled_[kernel] = replies[i].value[0];
      for (DeviceRun& device : devices_) {
        if (device.device().backend == backend) device.set_compiler(replies[i].value[1]);
      }
      continue;
    }
    for (DeviceRun& device : devices_) {
      if (device.device().backend != backend || device.target().trial_job().target != kernel.target) continue;
      if (!faults.contains(kernel.target))
        faults[kernel.target] = compiler_fault(device.target(), config_.setup_timeout());
      const std::string& fault = faults[kernel.target];
      device.lose_kernel(kernel, fault.empty() ? replies[i].failure : fault, progress);
    }
  }
}

void Campaign::measure(Output& output) {
  std::size_t cases = 0;
  for (const DeviceRun& device : devices_) cases += device.pending().size();
  Progress progress(cases);
  compile(progress);

  std::vector<DeviceRun*> all;
  for (DeviceRun& device : devices_) all.push_back(&device);
  if (config_.parallel) {
    measure_together(all, output, progress);
  } else {
    for (DeviceRun* device : all) measure_together({device}, output, progress);
  }
  for (DeviceRun* device : all) device->conclude(config_.setup_timeout());
}

void Campaign::measure_together(std::vector<DeviceRun*> group, Output& output, Progress& progress) {
  // Every run locks in the same order, so two cannot each hold what the other waits for.
  std::ranges::sort(group, {}, [](const DeviceRun* device) { return device->device().uuid; });
  std::map<std::string, DeviceLock> locks;  // by UUID, which the partitions of one GPU may share
  std::vector<Queue> queues;
  bool unsaved = false;
  for (DeviceRun* device : group) {
    if (device->pending().empty()) continue;
    try {
      locks.try_emplace(device->device().uuid, device->device(), config_.timeout);
      queues.push_back(device->queue(compiled_, progress, [&] { unsaved = has_news_ = true; }));
    } catch (const Error& error) {
      device->postpone(error.what());
    }
  }
  const auto save = [&] {
    Run run = results();
    run.complete = false;  // until its findings and report are written too
    output.checkpoint(run);
    unsaved = false;
  };
  supervise(queues, config_.timeout, [&] {
    if (unsaved && output.is_checkpoint_due()) save();
  });
  if (unsaved) save();
}

}  // namespace roofbench
