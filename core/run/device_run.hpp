// One device's part of a run: its cases, and their results as they come in.
#pragma once

#include "measure/measurer.hpp"
#include "plugins/catalog.hpp"
#include "run/progress.hpp"
#include "worker/supervisor.hpp"

namespace roofbench {

class DeviceRun {
 public:
  /// Lists the device's benchmarks and plans the selected ones. Touches no device.
  DeviceRun(DeviceInfo device, const Config& config, Catalog& catalog);
  DeviceRun(const DeviceRun&) = delete;
  DeviceRun& operator=(const DeviceRun&) = delete;

  const DeviceInfo& device() const { return device_; }
  const Target& target() const { return target_; }

  /// What is finished so far, in the plan's order.
  DeviceResults results() const;

  /// Takes over the cases that an earlier run of the same plan finished.
  void resume(const DeviceResults& earlier);

  /// The indices of the cases that are still to run.
  std::vector<std::size_t> pending() const;

  /// What must be compiled for the pending cases.
  std::vector<CompileJob> kernels() const;

  /// Fails the pending cases that need this kernel.
  void lose_kernel(const CompileJob& kernel, const std::string& cause, Progress& progress);

  void set_compiler(const std::string& version) { header_.versions["compiler"] = version; }

  /// Notes why the pending cases were not run. A resumed run tries them again.
  void postpone(std::string_view cause);

  /// The jobs that measure the pending cases. `changed` is called after each one.
  Queue queue(const CodeObjects& compiled, Progress& progress, const std::function<void()>& changed);

  /// Lets the plugins draw their findings from the finished sweeps.
  void conclude(Seconds timeout);

 private:
  void add_note(const std::string& note);
  void accept(std::size_t index, const Reply& reply, Progress& progress);

  DeviceInfo device_;
  Target target_;
  DeviceResults header_;
  std::vector<Benchmark> benchmarks_;
  std::vector<Case> cases_;
  std::vector<std::optional<Result>> results_;  ///< by case
  Strings warnings_;
};

}  // namespace roofbench
