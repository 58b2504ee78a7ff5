#include "check/inspect.hpp"

#include <algorithm>
#include <set>

#include "results/noise.hpp"

namespace roofbench {
namespace {

/// A known cause, such as issuing two instructions at once, explains a figure up to this multiple.
constexpr double kExplicableExcess = 2;

void test_plausibility(const Result& result, DeviceVerdict& verdict) {
  const bool at_clock = result.peak_at_clock.value_or(0) > 0;
  const double limit = at_clock ? *result.peak_at_clock : result.peak.value_or(0);
  if (limit <= 0) return;
  const double excess = speed(*result.value, result.better) / speed(limit, result.better);
  if (excess <= kLimitTolerance) return;
  std::string text = formatted("{:.1f} {} is {:.1f}% above the theoretical limit of {:.1f}", *result.value,
                               result.unit, 100 * (excess - 1), limit);
  if (at_clock && result.clock_mhz) text += formatted(" at {:.0f} MHz", *result.clock_mhz);
  if (!result.peak_formula.empty()) text += formatted(" ({})", result.peak_formula);
  const std::string cause = text_at(result.details, "above_limit_cause");
  if (!cause.empty() && excess <= kExplicableExcess * kLimitTolerance) {
    verdict.notes.push_back(formatted("{}: {}; known cause: {}", result.id(), text, cause));
  } else {
    verdict.faults.push_back({FaultKind::impossible, result.id(), text});
  }
}

/// The rated clock over the measured one, for a result that scales with it.
Figure clock_shortfall(const DeviceResults& device, const Result& result) {
  if (!result.follows_clock()) return std::nullopt;
  if (result.peak.value_or(0) > 0 && result.peak_at_clock.value_or(0) > 0) {
    return speed(*result.peak, result.better) / speed(*result.peak_at_clock, result.better);
  }
  if (!device.rated_clock_mhz || result.clock_mhz.value_or(0) <= 0) return std::nullopt;
  return *device.rated_clock_mhz / *result.clock_mhz;
}

/// A limit in the result's unit.
struct Threshold {
  double figure;
  bool is_floor;
  bool moves_with_clock;
  std::string basis, place;
};

/// The strictest test of the device itself comes first, since only the first miss is reported.
std::vector<Threshold> thresholds(const Limit& limit, const Result& result, std::set<std::string>& unjudged) {
  std::vector<Threshold> found;
  const auto add_share = [&](const std::optional<Bound>& share, const Figure& peak, bool at_clock) {
    if (!share || share->value == 0) return;
    if (peak.value_or(0) <= 0) {
      unjudged.insert(result.name);
      return;
    }
    const bool higher = result.better == Better::higher;
    found.push_back({higher ? *peak * share->value : *peak / share->value, higher, at_clock,
                     formatted("{:g}% of the peak{}, ", 100 * share->value, at_clock ? " at its clock" : ""),
                     share->place});
  };
  add_share(limit.min_share_at_clock, result.peak_at_clock, true);
  add_share(limit.min_share, result.peak, false);
  if (limit.min) found.push_back({limit.min->value, true, false, "", limit.min->place});
  if (limit.max) found.push_back({limit.max->value, false, false, "", limit.max->place});
  return found;
}

std::optional<Fault> test_threshold(const Threshold& limit, const DeviceResults& device,
                                    const Result& result) {
  if (limit.is_floor ? *result.value >= limit.figure : *result.value <= limit.figure) return std::nullopt;
  Fault fault{FaultKind::limit, result.id(),
              formatted("{:.1f} {} is {} the limit of {:.1f} ({}{})", *result.value, result.unit,
                        limit.is_floor ? "under" : "over", limit.figure, limit.basis, limit.place)};
  const Figure shortfall = clock_shortfall(device, result);
  const bool too_slow = limit.is_floor == (result.better == Better::higher);
  if (too_slow && (shortfall || limit.moves_with_clock)) {
    const bool would_pass = !limit.moves_with_clock && speed(*result.value, result.better) * *shortfall >=
                                                           speed(limit.figure, result.better);
    fault.cause = would_pass ? Slowness::low_clock : Slowness::at_clock;
    Strings evidence = result.throttle_reasons;
    if (result.clock_mhz) evidence.insert(evidence.begin(), formatted("{:.0f} MHz", *result.clock_mhz));
    if (!evidence.empty()) fault.text += " at " + joined(evidence);
  }
  return fault;
}

/// A benchmark that a rule names outright must have been measured, unless the file says otherwise.
void test_presence(const Limits::Rules& rules, const DeviceResults& device, DeviceVerdict& verdict) {
  std::set<std::string> seen;
  Strings excused;
  for (const Limits::Rule* rule : rules) {
    const auto matches = [&](const Result& result) { return glob_matches(rule->benchmark, result.name); };
    const auto ran = [&](const Result& result) {
      return result.status != Status::skipped && matches(result);
    };
    if (rule->is_glob() && !rule->limit.required.value_or(false)) {
      if (rule->limit.binds() && std::ranges::none_of(device.results, matches))
        excused.push_back(rule->benchmark);
      continue;
    }
    if (!seen.insert(rule->benchmark).second || std::ranges::any_of(device.results, ran)) continue;
    if (!limit_for(rules, rule->benchmark).required.value_or(true)) {
      excused.push_back(rule->benchmark);
      continue;
    }
    const auto skipped = std::ranges::find_if(device.results, matches);
    verdict.faults.push_back({FaultKind::missing, rule->benchmark,
                              skipped == device.results.end()
                                  ? "the limits file names it, but the run has no result of that name"
                                  : "the limits file names it, but it was skipped: " + skipped->reason});
  }
  if (!excused.empty()) verdict.notes.push_back("not measured, so not held to a limit: " + joined(excused));
}

}  // namespace

void inspect_results(const Run& run, const DeviceResults& device, DeviceVerdict& verdict) {
  if (!device.complete.value_or(run.complete)) {
    verdict.faults.push_back(
        {FaultKind::incomplete, "", "the run is incomplete; finish it with run --resume"});
  }
  for (const Result& result : device.results) {
    if (result.has_figure()) {
      test_plausibility(result, verdict);
    } else if (result.status == Status::failed) {
      verdict.faults.push_back({FaultKind::failed, result.id(), "failed: " + result.reason});
    } else if (result.status == Status::ok) {
      verdict.faults.push_back({FaultKind::failed, result.id(), "is marked ok, but has no figure above 0"});
    }
  }
  if (verdict.passed() && std::ranges::none_of(device.results, &Result::has_figure)) {
    verdict.faults.push_back({FaultKind::missing, "", "nothing was measured"});
  }
  verdict.notes.insert(verdict.notes.end(), device.notes.begin(), device.notes.end());
}

void apply_limits(const Limits& limits, const DeviceResults& device, DeviceVerdict& verdict) {
  const Limits::Rules rules = limits.rules_for(device);
  std::set<std::string> unjudged;
  bool any_applies = false;
  for (const Result& result : device.results) {
    if (!result.has_figure()) continue;
    for (const Threshold& threshold : thresholds(limit_for(rules, result.name), result, unjudged)) {
      any_applies = true;
      if (std::optional<Fault> fault = test_threshold(threshold, device, result)) {
        verdict.faults.push_back(std::move(*fault));
        break;
      }
    }
  }
  test_presence(rules, device, verdict);
  if (!any_applies) verdict.notes.emplace_back("no limit in the limits file applies to this device");
  if (!unjudged.empty()) {
    verdict.notes.push_back("the peak is unknown, so a share of it was not checked: " +
                            joined({unjudged.begin(), unjudged.end()}));
  }
}

}  // namespace roofbench
