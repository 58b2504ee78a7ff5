#include "run/device_run.hpp"

#include "backends/modules.hpp"
#include "plugins/host.hpp"
#include "plugins/loader.hpp"
#include "results/json.hpp"
#include "results/units.hpp"
#include "util/console.hpp"

namespace roofbench {
namespace {

constexpr std::string_view kPostponed = "not measured: ";
constexpr std::string_view kThrottlingUnknown =
    "the driver does not say whether it throttles, so only a clock read in the kernel can show that";

DeviceResults header_of(const DeviceInfo& device, const Target& target) {
  const double rated_mhz = number_at(target.values, "device.clock_mhz").value_or(0);
  return {.id = device.id(),
          .uuid = device.uuid,
          .pci_address = device.pci_address,
          .name = device.name,
          .arch = device.arch,
          .compute_units = static_cast<int>(*number_at(target.values, "device.compute_units")),
          .partition = device.partition,
          .rated_clock_mhz = rated_mhz > 0 ? Figure(rated_mhz) : std::nullopt,
          .versions = device.versions,
          .facts = device.facts,
          .table = target.table};
}

}  // namespace

DeviceRun::DeviceRun(DeviceInfo device, const Config& config, Catalog& catalog)
    : device_(std::move(device)),
      target_(catalog.tables().target(device_)),
      header_(header_of(device_, target_)),
      benchmarks_(catalog.list(target_)) {
  target_.values.merge(listed_facts(benchmarks_));
  if (!target_.known) add_note(target_.advice());
  for (const std::string& note : device_.notes) add_note(note);
  for (const Benchmark& benchmark : benchmarks_) {
    if (config.select.empty() ? benchmark.on_request : !matches_any(config.select, benchmark.name()))
      continue;
    const Sweep sweep = plan_sweep(config, benchmark.name(), benchmark.settings);
    for (const Values& settings : sweep.cases) {
      cases_.push_back({&benchmark, catalog.plugin_of(benchmark).file, settings, sweep.swept});
      results_.push_back(benchmark.runnable() ? std::nullopt : std::optional(cases_.back().initial_result()));
    }
  }
}

DeviceResults DeviceRun::results() const {
  DeviceResults device = header_;
  for (const std::optional<Result>& result : results_) {
    if (result) device.results.push_back(*result);
  }
  const auto lacks_reasons = [](const Result& result) { return result.throttle_reasons_known == false; };
  if (backend_named(device_.backend).is_gpu() && std::ranges::any_of(device.results, lacks_reasons) &&
      std::ranges::count(device.notes, kThrottlingUnknown) == 0) {
    device.notes.emplace_back(kThrottlingUnknown);
  }
  return device;
}

void DeviceRun::resume(const DeviceResults& earlier) {
  header_.notes = earlier.notes;
  std::erase_if(header_.notes, [](const std::string& note) { return note.starts_with(kPostponed); });
  if (earlier.versions.contains("compiler")) set_compiler(text_at(earlier.versions, "compiler"));
  // A benchmark's cases finish in order, so its stored results are those of its first cases.
  std::multimap<std::string, const Result*> stored;
  for (const Result& result : earlier.results) stored.emplace(result.name, &result);
  for (std::size_t i = 0; i < cases_.size(); ++i) {
    const auto [first, end] = stored.equal_range(cases_[i].benchmark->name());
    if (first != end) results_[i] = *stored.extract(first).mapped();
  }
}

std::vector<std::size_t> DeviceRun::pending() const {
  std::vector<std::size_t> indices;
  for (std::size_t i = 0; i < cases_.size(); ++i) {
    if (!results_[i]) indices.push_back(i);
  }
  return indices;
}

std::vector<CompileJob> DeviceRun::kernels() const {
  std::set<std::string> sources;
  for (const std::size_t index : pending()) {
    for (const Variant& variant : cases_[index].candidates(target_)) sources.insert(variant.source);
  }
  sources.erase("");
  std::vector<CompileJob> jobs;
  jobs.reserve(sources.size());
  for (const std::string& source : sources) jobs.push_back(target_.compile_job(source));
  return jobs;
}

void DeviceRun::lose_kernel(const CompileJob& kernel, const std::string& cause, Progress& progress) {
  for (const std::size_t index : pending()) {
    if (target_.compile_job(cases_[index].candidates(target_).front().source) != kernel) continue;
    accept(index, {.failure = "compiling failed: " + cause}, progress);
  }
}

void DeviceRun::postpone(std::string_view cause) { add_note(formatted("{}{}", kPostponed, cause)); }

void DeviceRun::add_note(const std::string& note) {
  if (std::ranges::count(header_.notes, note) != 0) return;
  header_.notes.push_back(note);
  warn(formatted("{}: {}", device_.id(), note));
}

Queue DeviceRun::queue(const CodeObjects& compiled, Progress& progress,
                       const std::function<void()>& changed) {
  const std::vector<std::size_t> indices = pending();
  const auto announce = [this, indices, &progress](std::size_t job) {
    if (job < indices.size())
      progress.doing(formatted("{} {}", device_.id(), display_name(cases_[indices[job]].initial_result())));
  };
  announce(0);
  const auto measurer = std::make_shared<Measurer>(device_, target_, compiled);
  return {.jobs = indices.size(),
          .work =
              [this, indices, measurer](std::size_t job) {
                const unsigned others = job == 0 ? measurer->other_processes() : 0;
                const Result result = measurer->measure(cases_[indices[job]]);
                return Json{
                    {"result", result}, {"ignored", measurer->ignored_settings()}, {"others", others}};
              },
          .done =
              [this, indices, announce, changed, &progress](std::size_t job, const Reply& reply) {
                accept(indices[job], reply, progress);
                announce(job + 1);
                changed();
              },
          // A fault leaves a GPU's context unusable, and a wrong kernel may have written anywhere.
          .needs_new_worker =
              [](const Json& reply) { return reply["result"]["status"].get<Status>() == Status::failed; }};
}

void DeviceRun::accept(std::size_t index, const Reply& reply, Progress& progress) {
  Result& result = results_[index].emplace(cases_[index].initial_result());
  if (reply.ok()) {
    result = reply.value["result"].get<Result>();
    if (const unsigned others = reply.value["others"]; others > 0) {
      add_note(
          formatted("another process is using this device ({} in all), which may lower the figures", others));
    }
    if (const Strings ignored = reply.value["ignored"]; !ignored.empty()) {
      const std::string warning =
          formatted("{} does not apply to {}, which ran without it", joined(ignored, " or "), result.name);
      if (std::ranges::count(warnings_, warning) == 0) warn(warnings_.emplace_back(warning));
    }
  } else {
    result.status = Status::failed;
    result.reason = reply.failure;
  }
  progress.finished(device_.id(), result);
}

void DeviceRun::conclude(Seconds timeout) {
  std::map<const Benchmark*, std::vector<std::size_t>> sweeps;
  for (std::size_t i = 0; i < cases_.size(); ++i) {
    if (results_[i] && results_[i]->measured() && !cases_[i].swept.empty())
      sweeps[cases_[i].benchmark].push_back(i);
  }
  for (const auto& sweep : sweeps) {
    const std::string& name = sweep.first->name();
    const std::vector<std::size_t>& indices = sweep.second;
    const Reply reply = isolated(
        [&] {
          Values values = target_.values;
          for (std::size_t n = 0; n < indices.size(); ++n) {
            const Result& result = *results_[indices[n]];
            for (const auto& [key, value] : result.params) values[formatted("result.{}.{}", n, key)] = value;
            values[formatted("result.{}.value", n)] = *result.value;
          }
          Host host(std::move(values));
          const rb_plugin plugin = load_plugin(cases_[indices[0]].plugin_file);
          if (plugin.conclude) host.check(plugin.conclude(host.abi(), name.c_str()));
          return Json(host.findings);
        },
        timeout);
    if (!reply.ok()) add_note(formatted("{}: no findings from the sweep: {}", name, reply.failure));
    for (const Json& finding : reply.value)
      header_.findings.emplace_back(finding.get<Finding>()).benchmark = name;
  }
}

}  // namespace roofbench
