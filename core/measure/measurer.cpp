#include "measure/measurer.hpp"

#include <cmath>

#include "backends/modules.hpp"
#include "measure/summary.hpp"
#include "plugins/host.hpp"
#include "plugins/loader.hpp"
#include "results/version1.hpp"
#include "util/time.hpp"

namespace roofbench {
namespace {

constexpr std::string_view kSetting = "setting.";
constexpr double kTelemetrySeconds = 0.02;

/// A prepared case, from the plugin's `prepare` to its `destroy`.
class Prepared {
 public:
  Prepared(const rb_plugin& plugin, Host& host, const std::string& name) : plugin_(plugin), host_(host) {
    host.check(plugin.prepare(host.abi(), name.c_str(), &state_));
  }
  Prepared(const Prepared&) = delete;
  Prepared& operator=(const Prepared&) = delete;
  ~Prepared() {
    host_.abi()->wait(host_.abi());  // the device may still be using the plugin's memory
    if (plugin_.destroy) plugin_.destroy(state_);
  }

  double enqueue(std::uint64_t iterations) {
    double work = 0;
    host_.check(plugin_.enqueue(host_.abi(), state_, iterations, &work));
    if (!std::isfinite(work) || work <= 0) throw Error("the plugin counted {} as its work", work);
    return work;
  }

  /// Why the check failed; empty if it passed.
  std::string verify() {
    try {
      host_.check(plugin_.verify(host_.abi(), state_));
      return "";
    } catch (const PluginStop& stop) {
      if (stop.status == RB_SKIPPED) throw;
      return formatted("verification failed: {}", stop.what());
    }
  }

 private:
  rb_plugin plugin_;
  Host& host_;
  void* state_ = nullptr;
};

Schedule schedule_of(const Case& which, const Target& target) {
  const auto count = [&](std::string_view key) -> std::optional<std::uint64_t> {
    return number_at(which.settings, key);
  };
  const auto seconds = [&](const std::string& key) {
    return number_at(which.settings, key).value_or(number_at(target.values, "device." + key).value_or(0));
  };
  return {count("experiments"),      count("iterations"),    seconds("sample_seconds"),
          seconds("warmup_seconds"), seconds("max_seconds"), which.benchmark->declared.clock_bound};
}

Series sample(Prepared& prepared, Device& device, Telemetry* telemetry, const Schedule& schedule) {
  const Clock::time_point origin = Clock::now();
  Reading reading;
  double read_at = -kTelemetrySeconds;
  return take_series(schedule, [&](std::uint64_t iterations) {
    Sample sample{.started = seconds_since(origin)};
    device.start_timing();
    sample.work = prepared.enqueue(iterations);
    device.stop_timing();
    // While the device is busy: it shows the load, and cannot delay a launch that is being timed.
    if (telemetry && sample.started - read_at >= kTelemetrySeconds) {
      reading = telemetry->read();
      read_at = sample.started;
    }
    sample.reading = reading;
    sample.timing = device.timing();
    if (!(sample.timing.seconds > 0)) throw Error("the device timed a sample at zero; raise iterations");
    return sample;
  });
}

/// Moves what the plugin recorded into the result, and the limit.
void apply_records(const Values& recorded, Result& result, PeakRate& limit) {
  for (const auto& [key, value] : recorded) {
    if (key.starts_with(kSetting)) {
      result.params[key.substr(kSetting.size())] = value;
    } else if (key == "label") {
      result.label = to_text(value);
    } else if (key == "unit") {
      result.unit = to_text(value);
      // A plugin that changes its unit, and does not say what the new one is, follows version 1.
      if (!recorded.contains("base_unit")) result.quantity = Quantity::undeclared;
    } else if (key == "base_unit") {
      result.base_unit = to_text(value);
    } else if (key == "note") {
      result.notes.push_back(to_text(value));
    } else if (key == "intensity") {
      result.intensity = to_number(value);
    } else if (key == "limit_per_cu_clock") {
      limit = {.per_cu_clock = to_number(value).value_or(0)};
    } else {
      result.details[key] = value;
    }
  }
}

void flag_excess(Result& result) {
  const Figure limit = result.peak_at_clock ? result.peak_at_clock : result.peak;
  if (!limit || *result.value <= kLimitTolerance * *limit) return;
  const std::string cause = text_at(result.details, "above_limit_cause");
  result.notes.push_back(formatted("{:.0f}% above its limit ({}){}", 100 * (*result.value / *limit - 1),
                                   result.peak_formula, cause.empty() ? "" : "; known cause: " + cause));
}

}  // namespace

Result Case::initial_result() const {
  Result result = benchmark->declared;
  result.params = settings;
  for (const Setting& setting : benchmark->settings) {
    if (!setting.unit.empty()) result.setting_units[setting.name] = setting.unit;
  }
  // A key that this case leaves open, to be calibrated for instance, would name it differently on each run.
  std::ranges::copy_if(swept, std::back_inserter(result.swept),
                       [&](const std::string& key) { return settings.contains(key); });
  return result;
}

Telemetry* Measurer::telemetry() {
  if (!telemetry_) {
    try {
      telemetry_ = load_runtime(device_.backend).telemetry(device_);
    } catch (const Error&) {
      telemetry_ = nullptr;  // a management library that does not fit is the same as none
    }
  }
  return telemetry_->get();
}

unsigned Measurer::other_processes() { return telemetry() ? telemetry()->processes() : 0; }

std::string Measurer::code_for(const std::string& source) const {
  const CompileJob job = target_.compile_job(source);
  const auto found = compiled_.find(job);
  return found != compiled_.end() ? found->second : load_compiler(device_.backend).compile(job);
}

Result Measurer::measure(const Case& which) {
  Result result = which.initial_result();
  ignored_.clear();
  try {
    run(which, result);
  } catch (const std::exception& error) {
    const auto* stop = dynamic_cast<const PluginStop*>(&error);
    if (result.status == Status::failed) return result;  // the failed check is the first cause
    result.status = stop && stop->status == RB_SKIPPED ? Status::skipped : Status::failed;
    result.reason = error.what();
  }
  return result;
}

void Measurer::run(const Case& which, Result& result) {
  const Benchmark& benchmark = *which.benchmark;
  const std::unique_ptr<Device> device = load_runtime(device_.backend).open(device_);
  Values values = target_.values;
  for (const auto& [key, value] : which.settings) values[formatted("{}{}", kSetting, key)] = value;
  Host host(std::move(values), device.get(), [&](const std::string& source) { return code_for(source); });
  Prepared prepared(load_plugin(which.plugin_file), host, benchmark.name());

  const Clock::time_point cold = Clock::now();
  prepared.enqueue(1);
  device->wait();
  result.cold_seconds = seconds_since(cold);

  // A case that fails its check is timed all the same: the figure helps to find the fault.
  result.reason = prepared.verify();
  if (!result.reason.empty()) result.status = Status::failed;
  const Series series = sample(prepared, *device, telemetry(), schedule_of(which, target_));

  for (const char* key : {"workgroups", "workgroups_per_cu", "workgroup_size", "data"}) {
    if (!which.settings.contains(key) || host.keys_read.contains(formatted("{}{}", kSetting, key))) continue;
    ignored_.emplace_back(key);
    if (std::ranges::find(which.swept, key) == which.swept.end()) result.params.erase(key);
  }
  PeakRate limit = benchmark.limit;
  apply_records(host.recorded, result, limit);
  apply_version1_defaults(result, benchmark.unit_scale);
  result.params["iterations"] = static_cast<std::int64_t>(series.iterations);
  result.params["experiments"] = static_cast<std::int64_t>(series.samples.size());
  summarize(result, series.samples, benchmark.unit_scale, target_);
  apply_limit(result, limit, benchmark.unit_scale, target_);
  flag_excess(result);
}

}  // namespace roofbench
