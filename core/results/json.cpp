#include "results/json.hpp"

#include "util/json.hpp"

namespace roofbench {

// NOLINTBEGIN(performance-*): the macro's own code
NLOHMANN_JSON_SERIALIZE_ENUM(Better, {{Better::higher, "higher"}, {Better::lower, "lower"}})
NLOHMANN_JSON_SERIALIZE_ENUM(Roof, {{Roof::none, nullptr},
                                    {Roof::memory, "memory"},
                                    {Roof::vector, "vector"},
                                    {Roof::matrix, "matrix"},
                                    {Roof::sparse, "sparse"}})
// NOLINTEND(performance-*)

void fields(Result& result, auto field) {
  field("name", result.name);
  field("method", result.method);
  field("status", result.status);
  field("reason", result.reason);
  field("params", result.params);
  field("swept", result.swept);
  field("unit", result.unit);
  field("better", result.better);
  field("roof", result.roof);
  field("label", result.label);
  field("csv_column", result.csv_column);
  field("clock_bound", result.clock_bound);
  field("work", result.work);
  field("seconds", result.seconds);
  field("value", result.value);
  field("mean", result.mean);
  field("low", result.low);
  field("high", result.high);
  field("clock_mhz", result.clock_mhz);
  field("per_clock", result.per_clock);
  field("peak", result.peak);
  field("peak_at_clock", result.peak_at_clock);
  field("peak_formula", result.peak_formula);
  field("intensity", result.intensity);
  field("cold_seconds", result.cold_seconds);
  field("power_watts", result.power_watts);
  field("temperature_celsius", result.temperature_celsius);
  field("throttle_reasons", result.throttle_reasons);
  field("notes", result.notes);
  field("details", result.details);
  field("samples", result.samples);
  field("sample_times", result.sample_times);
  field("sample_clocks_mhz", result.sample_clocks_mhz);
  field("sample_watts", result.sample_watts);
  field("throttled_samples", result.throttled_samples);
}

void fields(Finding& finding, auto field) {
  field("benchmark", finding.benchmark);
  field("text", finding.text);
  field("label", finding.label);
  field("at", finding.at);
  field("warning", finding.warning);
}

void fields(DeviceResults& device, auto field) {
  field("id", device.id);
  field("uuid", device.uuid);
  field("pci_address", device.pci_address);
  field("name", device.name);
  field("arch", device.arch);
  field("compute_units", device.compute_units);
  field("partition", device.partition);
  field("rated_clock_mhz", device.rated_clock_mhz);
  field("versions", device.versions);
  field("facts", device.facts);
  field("table", device.table);
  field("notes", device.notes);
  field("results", device.results);
  field("findings", device.findings);
}

void fields(Run& run, auto field) {
  field("schema", run.schema);
  field("host", run.host);
  field("started", run.started);
  field("complete", run.complete);
  field("versions", run.versions);
  field("config", run.config);
  field("devices", run.devices);
}

void to_json(Json& json, Status status) { json = to_text(status); }
void to_json(Json& json, const Result& result) { to_json<>(json, result); }
void to_json(Json& json, const Finding& finding) { to_json<>(json, finding); }
void to_json(Json& json, const Run& run) { to_json<>(json, run); }

void from_json(const Json& json, Status& status) {
  for (const Status known : {Status::ok, Status::skipped, Status::failed}) {
    status = known;
    if (json.get<std::string>() == to_text(known)) return;
  }
  throw Error("{} is not one of ok, skipped, failed", json_text(json));
}
void from_json(const Json& json, Result& result) { from_json<>(json, result); }
void from_json(const Json& json, Finding& finding) { from_json<>(json, finding); }
void from_json(const Json& json, DeviceResults& device) { from_json<>(json, device); }
void from_json(const Json& json, Run& run) { from_json<>(json, run); }

std::string results_json(const Run& run) { return json_text(run, 1) + '\n'; }

}  // namespace roofbench
