#pragma once

#include "results/results.hpp"
#include "util/files.hpp"
#include "util/time.hpp"

namespace roofbench {

/// The folder that a run writes to.
class Output {
 public:
  /// Creates it, and proves that it takes files. Throws InputError if not, and leaves its content alone.
  explicit Output(Path folder);

  Path results_file() const { return folder_ / "results.json"; }

  /// Whether a checkpoint now would keep writing to a small part of the run's time.
  bool is_checkpoint_due() const { return Clock::now() >= next_checkpoint_; }

  /// Stores an unfinished run. A failure is only a warning: the last write may still succeed.
  void checkpoint(const Run& run);

  /// Stores the run and its report, and returns the files' paths. Throws Error if it cannot.
  Strings finish(const Run& run) const;

 private:
  Strings write_results(const Run& run) const;

  Path folder_;
  Strings earlier_files_;
  Clock::time_point next_checkpoint_;
  bool warned_ = false;
};

}  // namespace roofbench
