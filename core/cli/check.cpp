#include "check/check.hpp"

#include <algorithm>
#include <array>

#include "cli/commands.hpp"
#include "util/console.hpp"
#include "util/json.hpp"

namespace roofbench {
namespace {

constexpr std::array kKinds{"failed", "incomplete", "missing", "limit", "impossible", "outlier"};

std::string fault_text(const Fault& fault) {
  constexpr std::array kCauses{"", "slow because its clock is low: ", "slow at its clock: "};
  return kCauses.at(static_cast<std::size_t>(fault.cause)) + fault.text;
}

Json fault_json(const Fault& fault) {
  const Json cause = fault.cause == Slowness::low_clock ? "low_clock" : "at_clock";
  return {{"kind", kKinds.at(static_cast<std::size_t>(fault.kind))},
          {"result", fault.result.empty() ? Json() : Json(fault.result)},
          {"cause", fault.cause == Slowness::unknown ? Json() : cause},
          {"text", fault_text(fault)}};
}

std::string verdicts_json(const std::vector<DeviceVerdict>& verdicts, std::size_t failed) {
  Json devices = Json::array();
  for (const DeviceVerdict& verdict : verdicts) {
    Json& device = devices.emplace_back(verdict.origin);
    device["verdict"] = verdict.passed() ? "pass" : "fail";
    device["reasons"] = Json::array();
    for (const Fault& fault : verdict.faults) device["reasons"].push_back(fault_json(fault));
    device["notes"] = verdict.notes;
  }
  Json all{{"schema", kSchema},
           {"verdict", failed == 0 ? "pass" : "fail"},
           {"passed", verdicts.size() - failed},
           {"failed", failed}};
  all["devices"] = std::move(devices);
  return json_text(all, 1) + '\n';
}

/// The failures come last, where they stay on the screen.
std::string verdicts_text(const std::vector<DeviceVerdict>& verdicts, std::size_t failed) {
  std::string passes, failures;
  for (const DeviceVerdict& verdict : verdicts) {
    std::string& text = verdict.passed() ? passes : failures;
    const Origin& origin = verdict.origin;
    const bool locate = !verdict.passed() && !origin.from_csv();
    text += formatted("{}  {}{}\n", verdict.passed() ? "PASS" : "FAIL", origin.title(),
                      locate ? formatted(" {} in {}", origin.uuid, origin.file) : "");
    for (const Fault& fault : verdict.faults) {
      text += formatted("      {}{}{}\n", fault.result, fault.result.empty() ? "" : ": ", fault_text(fault));
    }
    for (const std::string& note : verdict.notes) text += formatted("      note: {}\n", note);
  }
  return passes + failures + formatted("{} passed, {} failed\n", verdicts.size() - failed, failed);
}

}  // namespace

int check_command(const CheckOptions& options) {
  const std::optional<Limits> limits = options.limits ? std::optional(Limits(*options.limits)) : std::nullopt;
  const std::vector<DeviceVerdict> verdicts = check_devices(options.results, limits);
  const std::size_t failed = std::ranges::count(verdicts, false, &DeviceVerdict::passed);
  print(options.json ? verdicts_json(verdicts, failed) : verdicts_text(verdicts, failed));
  return failed == 0 ? kExitOk : kExitFailed;
}

}  // namespace roofbench
