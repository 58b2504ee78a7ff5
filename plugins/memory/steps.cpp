#include "steps.hpp"

#include <map>

#include "levels.hpp"

namespace memory {
namespace {

constexpr double kFlat = 1.2;       ///< a plateau's cost varies by less than this factor
constexpr double kLeastSpan = 1.7;  ///< over at least this factor in size
constexpr double kLeastStep = 1.4;  ///< and the next costs at least this much more
/// A cache can seem half its size, where lines are held twice, and somewhat more than it, while it still
/// hits.
constexpr double kAgreement = 2.6;

struct Plateau {
  double end, cost;
};

/// Each cost becomes the least from there on: noise only ever adds cost, and a larger set is never cheaper.
std::vector<Point> lower_envelope(std::vector<Point> curve) {
  for (std::size_t i = curve.size(); i > 1; --i)
    curve[i - 2].cost = std::min(curve[i - 2].cost, curve[i - 1].cost);
  return curve;
}

std::vector<Plateau> plateaus_of(const std::vector<Point>& curve) {
  std::vector<Plateau> plateaus;
  for (std::size_t first = 0; first < curve.size();) {
    std::size_t last = first;
    while (last + 1 < curve.size() && curve[last + 1].cost <= kFlat * curve[first].cost) ++last;
    const bool is_plateau = curve[last].bytes >= kLeastSpan * curve[first].bytes || last + 1 == curve.size();
    if (is_plateau) plateaus.push_back({curve[last].bytes, curve[(first + last) / 2].cost});
    first = is_plateau ? last + 1 : first + 1;
  }
  return plateaus;
}

}  // namespace

std::vector<double> find_steps(const std::vector<Point>& curve) {
  const std::vector<Plateau> plateaus = plateaus_of(lower_envelope(curve));
  std::vector<double> steps;
  for (std::size_t i = 0; i + 1 < plateaus.size(); ++i) {
    if (plateaus[i + 1].cost >= kLeastStep * plateaus[i].cost) steps.push_back(plateaus[i].end);
  }
  return steps;
}

void report_steps(const rb::Host& host, bool is_latency) {
  std::map<double, double> best;  // by size, where other settings are swept too
  for (int n = 0; host.has(rb::cat("result.", n, ".value")); ++n) {
    const double value = host.number(rb::cat("result.", n, ".value")), cost = is_latency ? value : 1 / value;
    double& least = best.try_emplace(host.number(rb::cat("result.", n, ".working_set")), cost).first->second;
    least = std::min(least, cost);
  }
  std::vector<Point> curve;
  curve.reserve(best.size());
  for (const auto& [bytes, cost] : best) curve.push_back({bytes, cost});
  constexpr std::size_t kLeastPoints = 8;
  if (curve.size() < kLeastPoints) return;

  std::vector<double> steps = find_steps(curve);
  const Levels levels(host);
  const std::array<std::pair<const char*, std::uint64_t>, 4> listed{
      {{"L1", levels.l1},
       {"GL1", levels.gl1},
       {"L2", levels.l2},
       {host.is_gpu() ? "MALL" : "L3", levels.mall}}};
  for (const auto& [name, capacity] : listed) {
    const auto bytes = static_cast<double>(capacity);
    if (bytes < 2 * curve.front().bytes || 2 * bytes > curve.back().bytes) continue;  // outside this sweep
    const auto distance = [&](double step) { return std::max(step / bytes, bytes / step); };
    const auto nearest = std::ranges::min_element(steps, {}, distance);
    if (nearest == steps.end() || distance(*nearest) > kAgreement) {
      host.add_finding(
          rb::cat(name, " is listed as ", size_text(bytes), ", but the curve has no step near that; ",
                  "if the listing is wrong, correct it with --arch-file"),
          name, 0, true);
      continue;
    }
    host.add_finding(rb::cat(name, " holds ", size_text(*nearest), " (listed as ", size_text(bytes), ")"),
                     name, *nearest, false);
    steps.erase(nearest);
  }
  for (const double step : steps) {
    host.add_finding(rb::cat("a level that is not listed holds ", size_text(step)), "", step, false);
  }
}

}  // namespace memory
