// A whole run: compiles for every device, measures them in turn or at once, and keeps the output current.
#pragma once

#include <list>

#include "run/device_run.hpp"
#include "run/output.hpp"

namespace roofbench {

class Campaign {
 public:
  Campaign(const Config& config, Catalog& catalog, const std::vector<DeviceInfo>& devices);

  /// Keeps what the run in this file finished. Throws InputError if it had another config or device.
  void resume(const Path& file);

  /// Throws Interrupted on a signal; `results` then has what was finished.
  void measure(Output& output);

  Run results() const;

  /// Whether any case has ended since this process began.
  bool has_news() const { return has_news_; }

 private:
  void compile(Progress& progress);
  void measure_together(std::vector<DeviceRun*> group, Output& output, Progress& progress);

  const Config& config_;
  Run header_;
  std::list<DeviceRun> devices_;
  CodeObjects compiled_;
  bool has_news_ = false;
};

}  // namespace roofbench
