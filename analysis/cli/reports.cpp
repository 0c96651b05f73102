#include "analysis/cli/commands.hpp"

#include <unistd.h>

#include <cerrno>
#include <cstring>

namespace meparalel::cli {
namespace {

void require_writable(const std::string& path) {
  const bool existed = access(path.c_str(), F_OK) == 0;
  std::FILE* file = std::fopen(path.c_str(), "a");
  if (file == nullptr) throw BadInput(fmt::format("cannot write {}: {}", path, strerror(errno)));
  std::fclose(file);
  if (!existed) std::remove(path.c_str());
}

}  // namespace

void check_outputs(const Arguments& arguments, std::vector<std::string> more) {
  if (!arguments.html.empty() && !arguments.html.ends_with(".html")) {
    throw BadInput(fmt::format("-o {}: the report's name must end in .html; for JSON use --json",
                               arguments.html));
  }
  std::vector<std::string> taken = arguments.profiles;
  if (!arguments.command.empty()) taken.push_back(arguments.command.front());
  more.insert(more.end(), {arguments.json, arguments.html, arguments.trace});
  for (const std::string& path : more) {
    if (path.empty()) continue;
    for (const std::string& other : taken) {
      if (!other.empty() && lm::same_file(path, other)) {
        throw BadInput(fmt::format("{} is an input or another output; name a new file", path));
      }
    }
    require_writable(path);
    taken.push_back(path);
  }
}

}  // namespace meparalel::cli
