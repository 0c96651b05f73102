#include "dem/io/solvers/number_rows.hpp"

#include <fmt/format.h>

#include "dem/io/solvers/grain_rows.hpp"
#include "dem/model/limits.hpp"
#include "dem/model/text.hpp"

namespace grainpack {

std::vector<std::string_view> values_of(std::string_view line) {
  line = line.substr(0, line.find('#'));
  const char separator = line.find(';') != std::string_view::npos ? ';' : ',';
  std::vector<std::string_view> values = split(line, separator);
  // Commas that leave several numbers between them are decimal ones, or mixed with blanks.
  const auto has_blank = [](std::string_view value) {
    return value.find_first_of(" \t") != std::string_view::npos;
  };
  if (separator == ',' && std::ranges::any_of(values, has_blank)) {
    values.clear();
    for (auto word = take_word(line); !word.empty(); word = take_word(line)) {
      if (word.ends_with(',')) word.remove_suffix(1);
      if (!word.empty()) values.push_back(word);
    }
  }
  for (std::string_view& value : values) {
    if (value.size() > 1 && value.starts_with('"') && value.ends_with('"')) {
      value = trim(value.substr(1, value.size() - 2));
    }
  }
  while (!values.empty() && values.back().empty()) values.pop_back();
  return values;
}

std::vector<std::string_view> next_values(Lines& lines) {
  while (lines.next()) {
    // A row that starts with a spreadsheet's error would pass for a comment.
    for (const std::string_view error :
         {"#DIV/0!", "#N/A", "#NAME?", "#NUM!", "#REF!", "#VALUE!"}) {
      if (trim(lines.text()).starts_with(error))
        lines.refuse(fmt::format("{} is not a number", error));
    }
    if (auto values = values_of(lines.text()); !values.empty()) return values;
  }
  return {};
}

std::optional<double> to_fortran_number(std::string_view value) {
  const std::size_t exponent = value.find_first_of("dD");
  if (exponent == std::string_view::npos) return to_number(value);
  return to_number(std::string(value).replace(exponent, 1, 1, 'e'));
}

std::vector<double> numbers_in(const Lines& lines, const std::vector<std::string_view>& values) {
  std::vector<double> numbers;
  numbers.reserve(values.size());
  for (const std::string_view value : values) {
    const std::optional<double> number = to_fortran_number(value);
    if (value.empty()) lines.refuse(fmt::format("value {} is empty", numbers.size() + 1));
    if (!number) {
      const bool comma = value.find(',') != std::string_view::npos;
      lines.refuse(fmt::format("{} is not a finite number{}", excerpt(value),
                               comma ? "; write decimal points, not commas" : ""));
    }
    numbers.push_back(*number);
  }
  return numbers;
}

void add_grain(const Lines& lines, const Grain& grain, ParsedFile& parsed) {
  if (const auto fault = grain_fault(grain)) lines.refuse(*fault);
  if (std::ssize(parsed.grains) == limits::grains) {
    lines.refuse(fmt::format("there are more than {} grains", limits::grains));
  }
  parsed.grains.push_back(grain);
  parsed.ids.push_back(parsed.grains.size());
}

void warn_if_row_is_open(const InputFile& file, const Lines& lines, ParsedFile& parsed) {
  const std::string_view line = lines.text();
  // The line is a part of the file's text, which a NUL ends.
  const char after = *(line.data() + line.size());
  if (after != '\0' || std::string_view(";,\" \t\r").find(line.back()) != std::string_view::npos)
    return;
  parsed.warnings.push_back(fmt::format("{} line {} has no line end; check that the file is whole",
                                        file.path.string(), lines.line_number()));
}

}  // namespace grainpack
