#include "run/progress.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>

#include "results/units.hpp"
#include "util/console.hpp"

namespace roofbench {
namespace {

void replace_line(const std::string& text) {
  winsize window{};
  ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
  // A line that wraps cannot be drawn over.
  std::fputs(("\r\x1b[K" + printable(text).substr(0, window.ws_col > 0 ? window.ws_col - 1U : 79)).c_str(),
             stderr);
}

}  // namespace

Progress::Progress(std::size_t cases) : cases_(cases), on_terminal_(isatty(STDERR_FILENO)) {}

Progress::~Progress() {
  if (on_terminal_) replace_line("");
}

void Progress::doing(std::string_view activity) const {
  if (!on_terminal_) return;
  constexpr std::size_t kWidth = 24;
  const std::string bar(kWidth * done_ / std::max<std::size_t>(cases_, 1), '#');
  replace_line(formatted("[{:-<{}}] {}/{} {}", bar, kWidth, done_, cases_, printable(activity)));
}

void Progress::finished(std::string_view device, const Result& result) {
  ++done_;
  if (on_terminal_) return;
  const std::string outcome = result.measured() ? quantity_text(result, result.value)
                                                : formatted("{}: {}", to_text(result.status), result.reason);
  inform(formatted("[{}/{}] {} {}: {}", done_, cases_, device, display_name(result), outcome));
}

}  // namespace roofbench
