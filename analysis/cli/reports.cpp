#include "analysis/cli/commands.hpp"

namespace meparalel::cli {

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
    if (const std::string cause = lm::obstacle_to_writing(path); !cause.empty()) {
      throw BadInput(fmt::format("cannot write {}: {}", path, cause));
    }
    taken.push_back(path);
  }
}

}  // namespace meparalel::cli
