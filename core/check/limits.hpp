// The limits file of `roofbench check`.
#pragma once

#include <set>
#include <vector>

#include "results/results.hpp"
#include "util/files.hpp"

namespace roofbench {

/// A bound, and the "file:line" that set it.
struct Bound {
  double value = 0;
  std::string place;
};

struct Limit {
  std::optional<Bound> min, max;            ///< in the result's unit
  std::optional<Bound> min_share;           ///< of `peak`
  std::optional<Bound> min_share_at_clock;  ///< of `peak_at_clock`
  std::optional<bool> required;

  bool bounded() const { return min || max || min_share || min_share_at_clock; }

  /// Whether a figure could miss it: a floor of 0 only lifts another.
  bool binds() const {
    const auto is_set = [](const std::optional<Bound>& floor) { return floor && floor->value > 0; };
    return max || is_set(min) || is_set(min_share) || is_set(min_share_at_clock);
  }
};

class Limits {
 public:
  struct Rule {
    std::string benchmark;  ///< a name or a glob
    Limit limit;

    bool is_glob() const { return benchmark.find_first_of("*?[") != std::string::npos; }
  };
  using Rules = std::vector<const Rule*>;

  /// Throws InputError, naming the line.
  explicit Limits(const Path& file);

  /// The weakest first.
  Rules rules_for(const DeviceResults& device) const;

  /// The architectures, models and partitions that the file names: all, or those that fit this device.
  std::set<std::string> device_globs(const DeviceResults* device = nullptr) const;

 private:
  /// The rules for the devices whose `property` matches `glob`; for all, without one.
  struct Section {
    std::string DeviceResults::* property;
    std::string glob;
    std::vector<Rule> rules;

    bool fits(const DeviceResults& device) const { return !property || glob_matches(glob, device.*property); }
  };

  std::vector<Section> sections_;
};

/// Each key as the strongest matching rule sets it.
Limit limit_for(const Limits::Rules& rules, const std::string& benchmark);

}  // namespace roofbench
