#pragma once

#include "results/results.hpp"

namespace roofbench {

/// Shows how far a run is, on stderr: as a bar on a terminal, else as a line for each case.
class Progress {
 public:
  explicit Progress(std::size_t cases);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  /// Says what is under way.
  void doing(std::string_view activity) const;
  void finished(std::string_view device, const Result& result);

 private:
  std::size_t cases_, done_ = 0;
  bool on_terminal_;
};

}  // namespace roofbench
