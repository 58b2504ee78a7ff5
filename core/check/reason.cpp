#include "check/reason.hpp"

#include <array>

#include "check/output.hpp"

namespace roofbench {
namespace {

/// Causes come before their symptoms: a narrow link, say, also misses its limit.
constexpr std::array kLikeliestFirst{FaultKind::health,   FaultKind::link,       FaultKind::failed,
                                     FaultKind::slowdown, FaultKind::incomplete, FaultKind::missing,
                                     FaultKind::unlike,   FaultKind::impossible, FaultKind::limit,
                                     FaultKind::outlier,  FaultKind::drift,      FaultKind::unjudged};

}  // namespace

std::string cut_to(const std::string& text, std::size_t width) {
  const std::string whole = printable(text);
  return formatted("{:.{}}", whole, width) == whole ? whole : formatted("{:.{}}...", whole, width - 3);
}

std::string main_fault(const std::vector<DeviceVerdict>& verdicts, std::size_t width) {
  std::size_t faults = 0;
  for (const DeviceVerdict& verdict : verdicts) faults += verdict.faults.size();
  for (const FaultKind kind : kLikeliestFirst) {
    const auto worst = std::ranges::max_element(verdicts, {}, [&](const DeviceVerdict& one) {
      return std::ranges::count(one.faults, kind, &Fault::kind);
    });
    if (worst == verdicts.end() || !worst->has(kind)) continue;
    const auto index = std::ranges::find(worst->faults, kind, &Fault::kind) - worst->faults.begin();
    const std::string rest = faults > 1 ? formatted(" (+{} more)", faults - 1) : "";
    return cut_to(trimmed(formatted("{} {}", worst->origin.id.empty() ? "" : worst->origin.id + ':',
                                    fault_lines(*worst)[index])),
                  width - rest.size()) +
           rest;
  }
  return "";
}

}  // namespace roofbench
