// One function for each subcommand. Each returns the exit status, or throws Error or InputError.
#pragma once

#include <optional>
#include <vector>

#include "util/files.hpp"
#include "util/text.hpp"

namespace roofbench {

enum ExitStatus : int { kExitOk = 0, kExitFailed = 1, kExitBadInput = 2, kExitSignal = 128 };

struct CheckOptions {
  std::vector<Path> results;
  std::optional<Path> limits;
  bool json = false;
};
int check_command(const CheckOptions& options);

struct CompareOptions {
  Path before, after;
  bool json = false;
};
int compare_command(const CompareOptions& options);

struct ReportOptions {
  std::vector<Path> results;
  std::optional<Path> points;
  Path output = "report.html";
};
int report_command(const ReportOptions& options);

}  // namespace roofbench
