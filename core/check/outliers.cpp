#include <algorithm>
#include <cmath>
#include <functional>

#include "check/peers.hpp"
#include "results/noise.hpp"

namespace roofbench {
namespace {

using Reading = Peers::Reading;
using Series = Peers::Series;

/// With fewer devices, their spread is too rough a guide to how far a wandering clock goes.
constexpr std::size_t kLargeGroup = 16;
constexpr double kSteadyDeviation = 0.005;
constexpr std::size_t kResultsForOverall = 5;

/// The most that is allowed for the doubt that few devices leave about their scatter.
constexpr double kWidestDoubt = 0.1;

/// What like devices show for one measure.
struct Norm {
  Spread spread;
  std::size_t devices = 0;
  std::size_t agreeing = 0;  ///< the devices within kRunToRun of the median
  double squares = 0;        ///< the sum of their squared distances from it

  /// `measure` gives 0 for a reading that lacks it. A device with several runs counts once, by their median.
  static Norm of(const std::vector<Reading>& readings, auto measure) {
    std::map<std::size_t, std::vector<double>> runs;
    for (const Reading& reading : readings) {
      if (const double value = std::invoke(measure, reading); value > 0)
        runs[reading.device].push_back(value);
    }
    if (runs.size() < 2) return {};
    std::vector<double> values;
    values.reserve(runs.size());
    for (auto& [device, of_device] : runs) values.push_back(spread_of(std::move(of_device)).median);
    Norm norm{spread_of(values), runs.size()};
    for (const double value : values) {
      if (std::abs(norm.loss(value)) > kRunToRun) continue;
      ++norm.agreeing;
      norm.squares += std::pow(norm.loss(value), 2);
    }
    if (norm.devices == 2) norm.spread.deviation = 0;  // it would only restate the gap being judged
    return norm;
  }

  bool known() const { return devices > 0; }
  double loss(double value) const { return 1 - value / spread.median; }

  /// Capped, so that a device at half speed fails however much the others scatter.
  double allowance(double floor, double deviations) const {
    return std::min(std::max({floor, deviations * spread.deviation, doubt(deviations)}), 0.45);
  }

  /// The robust deviation of a few devices is often far too small by chance, so those that agree have a say
  /// too.
  double doubt(double deviations) const {
    if (devices == 2) return 0;
    if (agreeing < 2) return kWidestDoubt;
    const double deviation = std::sqrt(squares / static_cast<double>(agreeing - 1));
    return std::min(widened_deviations(deviations, agreeing) * deviation, kWidestDoubt);
  }
};

/// Normal noise takes one of this many readings so far out in about one check of a hundred.
double deviations_among(std::size_t readings) {
  return std::sqrt(2 * std::log(10 * static_cast<double>(std::max<std::size_t>(readings, 1))));
}

double per_clock(const Reading& reading) {
  return reading.clock_mhz > 0 ? reading.speed / reading.clock_mhz : 0;
}

/// Each run's figures as fractions of the norm, for the test of a device as a whole.
struct Standing {
  std::size_t device = 0;
  std::vector<double> shares;
};

class Judge {
 public:
  explicit Judge(std::vector<DeviceVerdict>& verdicts) : verdicts_(verdicts) {}

  void judge(const std::vector<const Series*>& all_series) {
    std::vector<Norm> norms;
    std::size_t readings = 0;
    for (const Series* series : all_series) {
      const Norm& norm = norms.emplace_back(Norm::of(series->readings, &Reading::speed));
      readings += series->readings.size();
      const bool steady = norm.devices > 2 && norm.spread.deviation <= kSteadyDeviation;
      clocks_wander_ |= series->draws_full_power && norm.known() && !steady;
    }
    deviations_ = deviations_among(readings);
    for (std::size_t i = 0; i < norms.size(); ++i) {
      if (norms[i].known()) judge_series(*all_series[i], norms[i]);
    }
    judge_overall();
  }

 private:
  void judge_series(const Series& series, const Norm& norm) {
    const bool wanders = series.draws_full_power && clocks_wander_;
    // The like devices' uncertainty, not each one's own, with which an erratic device would excuse itself.
    const double sampling = Norm::of(series.readings, &Reading::uncertainty).spread.median;
    const double drift = wanders && norm.devices < kLargeGroup ? kClockWander : kRunToRun;
    const double allowance = norm.allowance(std::hypot(drift, sampling), deviations_);
    const Norm at_clock = series.follows_clock ? Norm::of(series.readings, per_clock) : Norm{};
    const Norm clock = at_clock.known() ? Norm::of(series.readings, &Reading::clock_mhz) : Norm{};
    for (const Reading& reading : series.readings) {
      const double loss = norm.loss(reading.speed);
      if (!wanders) {
        standings_[reading.verdict].device = reading.device;
        standings_[reading.verdict].shares.push_back(1 - loss);
      }
      const bool clocked = at_clock.known() && reading.clock_mhz > 0;
      const double own_loss = clocked ? at_clock.loss(per_clock(reading)) : 0;
      const bool slow_at_clock = own_loss > at_clock.allowance(kRunToRun, deviations_);
      if (loss <= allowance && !slow_at_clock) continue;

      Fault fault{FaultKind::outlier, series.id,
                  formatted("{:.1f} {} is {:+.1f}% in speed against {:.1f}, the median of {} like devices",
                            speed(reading.speed, series.better), series.unit, -100 * loss,
                            speed(norm.spread.median, series.better), norm.devices)};
      if (clocked) {
        fault.cause = slow_at_clock || own_loss > loss / 2 ? Slowness::at_clock : Slowness::low_clock;
        fault.text += formatted("; {:+.1f}% per clock, at {:.0f} MHz against their {:.0f}", -100 * own_loss,
                                reading.clock_mhz, clock.spread.median);
      }
      verdicts_[reading.verdict].faults.push_back(std::move(fault));
    }
  }

  /// A loss that hides in the noise of each result still shows in their median.
  void judge_overall() {
    std::vector<Reading> overall;
    for (auto& [verdict, standing] : standings_) {
      if (standing.shares.size() < kResultsForOverall) continue;
      overall.push_back({verdict, standing.device, spread_of(std::move(standing.shares)).median});
    }
    const Norm norm = Norm::of(overall, &Reading::speed);
    if (!norm.known()) return;
    const double allowance = norm.allowance(kRunToRun, deviations_among(overall.size()));
    for (const Reading& reading : overall) {
      const double loss = norm.loss(reading.speed);
      std::vector<Fault>& faults = verdicts_[reading.verdict].faults;
      if (loss <= allowance) continue;
      if (std::ranges::count(faults, FaultKind::outlier, &Fault::kind) > 0) continue;
      faults.push_back(
          {FaultKind::outlier, "",
           formatted("its results are, at their median, {:.1f}% slower than those of {} like devices",
                     100 * loss, norm.devices)});
    }
  }

  std::vector<DeviceVerdict>& verdicts_;
  std::map<std::size_t, Standing> standings_;  ///< by verdict
  double deviations_ = 0;
  bool clocks_wander_ = false;
};

}  // namespace

void find_outliers(const std::vector<const Series*>& all_series, std::vector<DeviceVerdict>& verdicts) {
  Judge(verdicts).judge(all_series);
}

}  // namespace roofbench
