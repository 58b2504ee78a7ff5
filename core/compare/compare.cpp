#include "compare/compare.hpp"

#include <algorithm>

#include "compare/pairing.hpp"
#include "results/read.hpp"
#include "util/error.hpp"

namespace roofbench {
namespace {

Values facts_of(const Run& run, const DeviceResults& device) {
  Values facts{{"host", run.host},    {"uuid", device.uuid},           {"name", device.name},
               {"arch", device.arch}, {"partition", device.partition}, {"notes", joined(device.notes, "; ")}};
  if (device.compute_units) facts["compute_units"] = std::int64_t{*device.compute_units};
  if (device.rated_clock_mhz) facts["rated_clock_mhz"] = number_value(*device.rated_clock_mhz);
  for (const auto& [prefix, values] : {std::pair{"versions.", &run.versions},
                                       {"versions.", &device.versions},
                                       {"config.", &run.config},
                                       {"table.", &device.table}}) {
    for (const auto& [key, value] : *values) facts[prefix + key] = value;
  }
  return facts;
}

/// A device that has several runs is represented by the latest.
std::vector<Side> read_side(const Path& input, std::string_view label, Strings& notes) {
  std::vector<Side> sides;
  std::map<std::string, std::size_t> places;
  read_results({input}, [&](const Path& file, const Run& run, DeviceResults&& device) {
    const Origin origin = Origin::of(file, run, device);
    Side side{origin, file.lexically_relative(input).parent_path(), facts_of(run, device)};
    side.results.reserve(device.results.size());
    for (Result& result : device.results) side.results.emplace_back(std::move(result), origin.from_csv());
    if (!run.complete) notes.push_back(formatted("{}: the run in {} is incomplete", origin.title(), label));
    const auto [place, is_new] = places.try_emplace(origin.identity(), sides.size());
    if (is_new) {
      sides.push_back(std::move(side));
      return;
    }
    Side& kept = sides[place->second];
    if (origin.started >= kept.origin.started) std::swap(kept, side);
    notes.push_back(formatted("{} is in {} more than once; its earlier run in {} is left out", origin.title(),
                              label, side.origin.file));
  });
  return sides;
}

DeviceComparison compare_device(const Side& before, const Side& after) {
  DeviceComparison comparison{before.origin, after.origin};
  if (!before.origin.from_csv() && !after.origin.from_csv()) {
    add_differences(comparison.differences, "", before.facts, after.facts);
  }
  for (const auto& [old, now] : pair_results(before, after)) {
    const auto ran = [](const Summary* side) { return side && side->result.status != Status::skipped; };
    if (ran(old) || ran(now)) comparison.changes.push_back(judge_change(old, now));
  }
  return comparison;
}

void require_something_compared(const Comparison& comparison) {
  Strings reasons, one_sided;
  for (const DeviceComparison& device : comparison.devices) {
    for (const Change& change : device.changes) {
      if (change.change || change.verdict == Verdict::failed) return;
      Strings& examples = change.before && change.after ? reasons : one_sided;
      if (examples.size() < 3) examples.push_back(change.result + ": " + change.reason);
    }
  }
  if (reasons.empty()) reasons = one_sided;
  if (comparison.devices.empty())
    reasons = {"no device of OLD has the UUID, or the host and id, of one in NEW"};
  throw InputError("nothing is comparable: {}",
                   reasons.empty() ? "nothing was measured" : joined(reasons, "; "));
}

}  // namespace

std::size_t Comparison::count(Verdict verdict) const {
  std::size_t total = 0;
  for (const DeviceComparison& device : devices) {
    total += std::ranges::count(device.changes, verdict, &Change::verdict);
  }
  return total;
}

Comparison compare_runs(const Path& before, const Path& after) {
  Comparison comparison;
  const std::vector<Side> old_sides = read_side(before, "OLD", comparison.notes);
  const std::vector<Side> new_sides = read_side(after, "NEW", comparison.notes);
  bool any_csv = false;
  for (const auto& [old, now] : pair_devices(old_sides, new_sides)) {
    if (old && now) {
      comparison.devices.push_back(compare_device(*old, *now));
      any_csv |= old->origin.from_csv() || now->origin.from_csv();
    } else {
      comparison.lost_devices += old != nullptr;
      comparison.notes.push_back(
          formatted("{} is only in {}", (old ? old : now)->origin.title(), old ? "OLD" : "NEW"));
    }
  }
  if (any_csv) {
    comparison.notes.emplace_back(
        "a CSV records no method, settings or clock: another tool, or another release of it, may measure "
        "something else under the same column name");
  }
  require_something_compared(comparison);
  return comparison;
}

}  // namespace roofbench
