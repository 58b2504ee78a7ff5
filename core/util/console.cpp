#include "util/console.hpp"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>

namespace roofbench {
namespace {

bool stdout_failed = false;

}  // namespace

void print(std::string_view text) {
  const bool written =
      std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0;
  if (written || errno == EPIPE || stdout_failed) return;
  stdout_failed = true;
  complain(formatted("cannot write to stdout: {}", std::strerror(errno)));
}

bool print_failed() { return stdout_failed; }

void inform(std::string_view line) {
  // On a terminal the line replaces the progress bar, which is then drawn again below it.
  const std::string_view erase = isatty(STDERR_FILENO) ? "\r\x1b[K" : "";
  std::fputs(formatted("{}{}\n", erase, line).c_str(), stderr);
}

void warn(std::string_view line) { inform(formatted("warning: {}", line)); }

void complain(std::string_view line) { inform(formatted("error: {}", line)); }

std::string tabulate(const std::vector<Strings>& rows, std::string_view alignment) {
  const auto runs_on = [&](const Strings& row, std::size_t column) {
    return column + 1 == row.size() && row.size() < alignment.size();
  };
  std::vector<std::size_t> widths(alignment.size());
  for (const Strings& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) {
      if (!runs_on(row, i)) widths.at(i) = std::max(widths.at(i), row[i].size());
    }
  }
  std::string text;
  for (const Strings& row : rows) {
    std::string line;
    for (std::size_t i = 0; i < row.size(); ++i) {
      const bool right = alignment[i] == 'r' && !runs_on(row, i);
      line += right ? formatted("{:>{}}  ", row[i], widths[i]) : formatted("{:<{}}  ", row[i], widths[i]);
    }
    text += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
  }
  return text;
}

}  // namespace roofbench
