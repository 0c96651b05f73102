#include "dem/options/settings.hpp"

#include <fmt/format.h>
#include <toml++/toml.h>

#include "dem/files/text_file.hpp"
#include "dem/model/errors.hpp"
#include "dem/model/limits.hpp"
#include "dem/model/text.hpp"

namespace grainpack {
namespace {

constexpr std::int64_t job_format = 1;

/// The value as it would be typed on the command line.
std::string scalar_text(const toml::node& node, const std::string& place) {
  if (node.is_string()) return node.as_string()->get();
  if (node.is_integer()) return fmt::to_string(node.as_integer()->get());
  if (node.is_floating_point()) return fmt::to_string(node.as_floating_point()->get());
  if (node.is_boolean()) return fmt::to_string(node.as_boolean()->get());
  throw InputError(
      fmt::format("{} must be a number, a string, true or false, or a list of these", place));
}

std::vector<std::string> texts(const toml::node& node, Takes takes, const std::string& place) {
  if (!node.is_array()) return {scalar_text(node, place)};
  std::vector<std::string> items;
  for (const toml::node& item : *node.as_array()) items.push_back(scalar_text(item, place));
  if (takes == Takes::values) return items;
  return {fmt::to_string(fmt::join(items, ","))};
}

/// Each dot of a key nests a table, and the parser follows those by recursion. Of two such dots in
/// a row, at most one looks like a decimal point.
void check_dots(std::string_view text, const std::filesystem::path& path) {
  constexpr int most_dots = 5000;
  constexpr std::string_view digits = "0123456789";
  int dots = 0;
  for (auto at = text.find('.', 1); at < text.size() - 1; at = text.find('.', at + 1)) {
    const std::size_t before = text.find_last_not_of(digits, at - 1);
    const bool decimal = before < at - 1 && digits.find(text[at + 1]) != text.npos &&
                         std::string_view(" \t\n[,=:").find(text[before]) != text.npos;
    if (decimal || ++dots <= most_dots) continue;
    throw InputError(fmt::format(
        "{} has over {} dots outside numbers; a job file has only plain keys, one per option",
        path.string(), most_dots));
  }
}

toml::table parse(const std::filesystem::path& path) {
  const std::string text = read_text_file(path, limits::text_file_bytes);
  check_dots(text, path);
  try {
    return toml::parse(text);
  } catch (const toml::parse_error& error) {
    throw InputError(
        fmt::format("{} line {}: {}. A job file is TOML: key = value, with a decimal point in "
                    "numbers, straight "
                    "quotes around text, and # before comments",
                    path.string(), error.source().begin.line, error.description()));
  }
}

}  // namespace

Settings read_job_file(const std::filesystem::path& path) {
  Settings settings;
  for (const auto& [typed, node] : parse(path)) {
    const std::string place =
        fmt::format("{} line {}: {}", path.string(), typed.source().begin.line, typed.str());
    if (node.is_table()) {
      throw InputError(
          fmt::format("{} is a section; a job file has only keys, one per option", place));
    }
    if (lower_case(typed.str()) == "format") {
      if (to_number(scalar_text(node, place)) == job_format) continue;
      throw InputError(fmt::format("{} is not {}, the only job format that this version reads",
                                   place, job_format));
    }
    const Option& option = find_option(typed.str(), place);
    std::vector<std::string> values = texts(node, option.takes, place);
    if (values.empty() && !option.choice.empty()) throw InputError(place + " is an empty list");
    settings.set(option, {std::move(values), place, path.parent_path()});
  }
  return settings;
}

}  // namespace grainpack
