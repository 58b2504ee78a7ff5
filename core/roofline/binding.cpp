#include "roofline/binding.hpp"

#include <algorithm>

namespace roofbench {

std::vector<Point> points_of(const DeviceResults& device) {
  std::vector<Point> points;
  for (const Result& result : device.results) {
    if (result.roof != Roof::none || !result.has_figure() || result.intensity.value_or(0) <= 0) continue;
    points.push_back(
        {result.id(), result.name, result.label, *result.intensity, *result.value * result.unit_scale});
  }
  return points;
}

Binding binding_of(const Point& point, const Roofline& roofline) {
  Binding binding;
  if (roofline.memory.empty()) {
    binding.notes.emplace_back("no memory roof was measured");
  } else {
    binding.roof = roofline.memory[0].name;
    binding.rate = roofline.memory[0].rate * point.intensity;
  }

  const auto compute = std::ranges::find_if(roofline.compute, [&](const Ceiling& roof) {
    return roof.kind != Roof::sparse && (point.datatype.empty() || roof.label == point.datatype);
  });
  const bool has_compute = compute != roofline.compute.end();
  if (!has_compute) {
    binding.notes.push_back(
        formatted("no {} roof was measured", point.datatype.empty() ? "compute" : point.datatype));
  } else if (point.datatype.empty()) {
    binding.notes.emplace_back("no datatype given, so the highest roof of any applies");
  }
  const bool is_compute_bound = has_compute && (!binding.rate || compute->rate < *binding.rate);
  if (is_compute_bound) {
    binding.roof = compute->name;
    binding.rate = compute->rate;
  }
  if (!binding.rate) return binding;

  binding.headroom = *binding.rate / point.rate;
  if (point.rate > *binding.rate * kLimitTolerance) {
    binding.notes.emplace_back(is_compute_bound
                                   ? "above the roof: check its datatype and counts"
                                   : "above the roof: a cache serves some of its bytes, or a count is wrong");
  }
  return binding;
}

}  // namespace roofbench
