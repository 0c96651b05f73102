#include "dem/cli/console.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

namespace grainpack::cli {

Console::Console(bool quiet) : quiet_(quiet), has_bar_(!quiet && isatty(STDERR_FILENO) != 0) {}

void Console::note(const std::string& text) {
  if (quiet_) return;
  clear_bar();
  fmt::print(stderr, "grainpack: {}\n", text);
}

void Console::warn(const std::string& text) {
  clear_bar();
  fmt::print(stderr, "grainpack: warning: {}\n", text);
}

void Console::show_progress(double share) {
  share_ = std::max(share_, share);
  if (!has_bar_ || elapsed_.seconds() < next_draw_) return;
  constexpr int width = 40;
  const std::string done(static_cast<std::size_t>(share_ * width), '#');
  fmt::print(stderr, "\r[{:.<{}}] {:3.0f}%  {:.1f} s", done, width, 100 * share_,
             elapsed_.seconds());
  bar_shown_ = true;
  next_draw_ = elapsed_.seconds() + 0.1;
}

void Console::clear_bar() {
  if (bar_shown_) std::fputs("\r\033[K", stderr);
  bar_shown_ = false;
}

}  // namespace grainpack::cli
