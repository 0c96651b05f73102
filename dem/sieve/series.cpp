#include "dem/sieve/series.hpp"

#include <algorithm>
#include <numeric>

namespace grainpack::sieve {

Series::Series(const Sheet& sheet, int column, const std::vector<int>& rows) {
  DecimalMarks marks;
  for (const int row : rows) {
    if (const auto& figure = sheet.at(row, column).figure) marks.note(*figure);
  }
  const bool comma = marks.comma || (!marks.point && sheet.marks().comma);
  for (const int row : rows) {
    const auto& figure = sheet.at(row, column).figure;
    if (!figure) continue;
    const bool with_comma = !figure->with_point || (comma && figure->with_comma);
    values.push_back((with_comma ? *figure->with_comma : *figure->with_point) *
                     (figure->unit ? figure->unit->nanometres : 1));
  }
}

std::size_t Series::changes() const {
  std::size_t count = 0;
  for (std::size_t i = 1; i < values.size(); ++i) count += values[i] != values[i - 1] ? 1 : 0;
  return count;
}

bool Series::is_monotone() const {
  return std::ranges::is_sorted(values) || std::ranges::is_sorted(values, std::greater());
}

bool Series::counts_rows() const {
  const auto skips = [](double a, double b) { return b != a + 1; };
  return values.size() > 2 && (values.front() == 0 || values.front() == 1) &&
         std::ranges::adjacent_find(values, skips) == values.end();
}

bool Series::behaves_as_shares() const {
  if (values.size() < 3) return false;
  const double most = std::ranges::max(values);
  const double whole = most <= 1 ? 1 : 100;
  if (is_near(std::accumulate(values.begin(), values.end(), 0.0), whole)) return true;
  return is_monotone() && most <= whole && most - std::ranges::min(values) >= whole / 2;
}

bool Series::follows(const Series& other) const {
  if (values.size() != other.values.size()) return false;
  std::size_t shifted = 0;
  for (std::size_t i = 1; i < values.size(); ++i) {
    if (values[i] == other.values[i - 1] || values[i - 1] == other.values[i]) ++shifted;
  }
  return 2 * shifted > values.size();
}

}  // namespace grainpack::sieve
