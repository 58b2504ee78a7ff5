// What changed between two runs, device by device.
#pragma once

#include <vector>

#include "results/origin.hpp"

namespace roofbench {

/// `failed`: OLD has a figure, and NEW's measurement failed.
enum class Verdict { same, faster, slower, inconclusive, failed };

/// Something other than a figure that differs. A side that lacks it is empty.
struct Difference {
  std::string what, before, after;
};

/// Changes are in speed, as fractions: -0.05 is 5% slower, whether the unit is a rate or a time.
struct Change {
  std::string result, unit;
  Verdict verdict = Verdict::inconclusive;
  Figure before, after;
  Figure change, change_per_clock;  ///< null where the figures were not compared
  Figure noise;                     ///< what a change must exceed to count
  std::string reason;
  std::vector<Difference> differences;
};

struct DeviceComparison {
  Origin before, after;
  std::vector<Difference> differences;
  std::vector<Change> changes;
};

struct Comparison {
  std::vector<DeviceComparison> devices;
  Strings notes;
  std::size_t lost_devices = 0;  ///< those that only OLD has

  std::size_t count(Verdict verdict) const;
  bool regressed() const { return count(Verdict::slower) + count(Verdict::failed) > 0; }
};

/// Throws InputError for a bad file, and when nothing can be compared.
Comparison compare_runs(const Path& before, const Path& after);

}  // namespace roofbench
