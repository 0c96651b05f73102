// Where a result comes from, so that a reader can judge it and make it again.
#pragma once

#include <string>
#include <vector>

namespace meparalel {

/// What is not known is empty.
struct Provenance {
  std::string version;
  std::string date;
  std::string compiler;
  std::string hardware;
  std::string command;
};

/// Of this process, now or at SOURCE_DATE_EPOCH. `gpu` names the one that it uses, if any.
Provenance present_provenance(const std::string& gpu = "");

/// For `main`, before any thread starts. Without it, the process is taken for a library's caller.
void note_command_line(int argc, const char* const* argv);

/// One line, which a POSIX shell splits into these words.
std::string shell_line(const std::vector<std::string>& words);

}  // namespace meparalel
