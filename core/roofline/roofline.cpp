#include "roofline/roofline.hpp"

#include <algorithm>
#include <array>
#include <tuple>

#include "results/gap.hpp"

namespace roofbench {
namespace {

Ceiling ceiling_of(const Result& result) {
  const std::string& label = result.label.empty() ? result.name : result.label;
  Ceiling ceiling{
      .kind = result.roof,
      .label = label,
      .name = result.roof == Roof::memory ? label : formatted("{} {}", to_text(result.roof), label),
      .rate = *result.value * result.unit_scale,
      .result = result.id()};
  if (const std::optional<Gap> gap = gap_of(result)) ceiling.limit = gap->limit * result.unit_scale;
  return ceiling;
}

void keep_highest(std::vector<Ceiling>& ceilings, Ceiling candidate) {
  const auto like = std::ranges::find(ceilings, candidate.name, &Ceiling::name);
  if (like == ceilings.end()) {
    ceilings.push_back(std::move(candidate));
    return;
  }
  candidate.candidates = ++like->candidates;
  if (candidate.rate > like->rate) *like = std::move(candidate);
}

}  // namespace

Roofline roofline_of(const DeviceResults& device) {
  Roofline roofline;
  for (const Result& result : device.results) {
    if (result.roof == Roof::none || !result.has_figure()) continue;
    keep_highest(result.roof == Roof::memory ? roofline.memory : roofline.compute, ceiling_of(result));
  }
  const auto rate_and_name = [](const Ceiling& roof) { return std::tie(roof.rate, roof.name); };
  std::ranges::sort(roofline.memory, std::less(), rate_and_name);
  std::ranges::sort(roofline.compute, std::greater(), rate_and_name);
  for (const Ceiling& compute : roofline.compute) {
    for (const Ceiling& memory : roofline.memory) {
      roofline.ridges.push_back({memory.name, compute.name, compute.rate / memory.rate});
    }
  }
  return roofline;
}

std::string_view to_text(Roof kind) {
  return std::array{"", "memory", "vector", "matrix", "sparse"}[static_cast<std::size_t>(kind)];
}

}  // namespace roofbench
