#include "analysis/bench/effort.hpp"

#include <string>

namespace meparalel {
namespace {

struct Source {
  std::string_view kernel;
  std::string_view model;
  std::string_view text;
};

constexpr Source sources[] = {
#include "analysis/bench/sources.inc"
};

/// Without comments, spaces and empty lines. The project's comments all start with two slashes.
std::vector<std::string> code_lines(std::string_view source) {
  std::vector<std::string> lines(1);
  bool in_comment = false;
  for (std::size_t at = 0; at < source.size(); ++at) {
    in_comment = source[at] != '\n' && (in_comment || source.substr(at, 2) == "//");
    if (source[at] == '\n') {
      if (!lines.back().empty()) lines.emplace_back();
    } else if (!in_comment && source[at] != ' ') {
      lines.back() += source[at];
    }
  }
  if (lines.back().empty()) lines.pop_back();
  return lines;
}

/// The length of the longest common subsequence.
int lines_in_common(const std::vector<std::string>& a, const std::vector<std::string>& b) {
  std::vector<int> longest(b.size() + 1);
  for (const std::string& line : a) {
    const std::vector<int> before = longest;
    for (std::size_t j = 0; j < b.size(); ++j) {
      longest[j + 1] = line == b[j] ? before[j] + 1 : std::max(before[j + 1], longest[j]);
    }
  }
  return longest.back();
}

const Source* find_source(std::string_view kernel, Model model) {
  for (const Source& source : sources) {
    if (source.kernel == kernel && source.model == name(model)) return &source;
  }
  return nullptr;
}

}  // namespace

Effort count_effort(std::string_view source, std::string_view serial_source) {
  const std::vector<std::string> lines = code_lines(source);
  const auto count = static_cast<int>(lines.size());
  return {.lines = count, .changed = count - lines_in_common(lines, code_lines(serial_source))};
}

std::optional<Effort> effort_of(std::string_view kernel, Model model) {
  const Source* source = find_source(kernel, model);
  if (source == nullptr) return std::nullopt;
  return count_effort(source->text, find_source(kernel, Model::serial)->text);
}

}  // namespace meparalel
