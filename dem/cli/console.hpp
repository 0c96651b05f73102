#pragma once

#include <cstdio>
#include <string>

#include "lm_optimizer/trace/stopwatch.hpp"

namespace grainpack::cli {

/// A summary makes way for a file that is written to standard output.
inline std::FILE* summary_stream(bool output_is_taken) { return output_is_taken ? stderr : stdout; }

/// Standard error: notes, warnings, and a progress bar if it is a terminal.
class Console {
 public:
  explicit Console(bool quiet);
  Console(const Console&) = delete;
  Console& operator=(const Console&) = delete;
  ~Console() { clear_bar(); }

  void note(const std::string& text);
  void warn(const std::string& text);
  void show_progress(double share);
  void clear_bar();

 private:
  bool quiet_;
  bool has_bar_;
  bool bar_shown_ = false;
  double share_ = 0;
  lm::Stopwatch elapsed_;
  double next_draw_ = 0;
};

}  // namespace grainpack::cli
