// Pass or fail for each device, with the reasons.
#pragma once

#include <vector>

#include "check/limits.hpp"
#include "results/origin.hpp"

namespace roofbench {

enum class FaultKind { failed, incomplete, missing, limit, impossible, outlier };

/// Why a figure is slow, where the clock tells.
enum class Slowness { unknown, low_clock, at_clock };

struct Fault {
  FaultKind kind;
  std::string result;  ///< its id; empty for a fault of the whole device
  std::string text;
  Slowness cause = Slowness::unknown;
};

struct DeviceVerdict {
  Origin origin;
  std::vector<Fault> faults;
  Strings notes;  ///< what the reader should know, such as a test that could not be applied

  bool passed() const { return faults.empty(); }
};

/// Equal for like devices. A CSV names no model, so its set of columns stands in for one.
std::string model_of(const Origin& origin, const DeviceResults& device);

/// One verdict for each device of each run, in the order read. Throws InputError.
std::vector<DeviceVerdict> check_devices(const std::vector<Path>& inputs,
                                         const std::optional<Limits>& limits);

}  // namespace roofbench
