#pragma once

#include "backends/backend.hpp"
#include "util/descriptor.hpp"
#include "util/time.hpp"

namespace roofbench {

/// Keeps other runs off a device, those of other users and of the reference too. It dies with its holder.
class DeviceLock {
 public:
  /// Waits for its turn. Throws Error when `timeout` has passed, and Interrupted on a signal.
  DeviceLock(const DeviceInfo& device, Seconds timeout);
  DeviceLock(const DeviceLock&) = delete;
  DeviceLock& operator=(const DeviceLock&) = delete;
  ~DeviceLock();

 private:
  Descriptor file_;
};

}  // namespace roofbench
