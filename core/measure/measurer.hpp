// Measures cases on one device. Made in the parent and used in a worker, where it opens the device.
#pragma once

#include <map>

#include "measure/case.hpp"
#include "measure/prepared.hpp"

namespace roofbench {

using CodeObjects = std::map<CompileJob, std::string>;

class Measurer {
 public:
  Measurer(const DeviceInfo& device, const Target& target, const CodeObjects& compiled)
      : device_(device), target_(target), compiled_(compiled) {}

  /// How many other processes compute on the device, where telemetry can tell. Ask before measuring.
  unsigned other_processes();

  /// Tunes, prepares, verifies and times it. What goes wrong is in the result. The general settings that the
  /// plugin had no use for are left out of its params, unless they are swept.
  Result measure(const Case& which);

  /// The settings of the case measured last that did not apply to it.
  const Strings& ignored_settings() const { return ignored_; }

 private:
  void run(const Case& which, Result& result);
  Variant choose_variant(const Case& which, Result& result) const;
  Prepared prepare(const Case& which, const Variant& variant) const;
  std::string code_for(const std::string& source) const;
  Telemetry* telemetry();

  const DeviceInfo& device_;
  const Target& target_;
  const CodeObjects& compiled_;
  std::optional<std::unique_ptr<Telemetry>> telemetry_;
  Strings ignored_;
};

}  // namespace roofbench
