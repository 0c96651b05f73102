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
  const auto skips = [](double a, double b) { return std::abs(b - a) != 1; };
  if (values.size() < 3 || !is_monotone()) return false;
  const double least = std::ranges::min(values);
  return (least == 0 || least == 1) && std::ranges::adjacent_find(values, skips) == values.end();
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

bool Series::sums(const Series& shares) const {
  if (values.size() < 3 || !is_monotone()) return false;
  const double rise = std::abs(values.back() - values.front());
  // A row's own share is in its total, or only in that of the next.
  for (const std::size_t shift : {0, 1}) {
    if (shift + values.size() - 1 > shares.values.size()) break;
    const auto first = shares.values.begin() + static_cast<std::ptrdiff_t>(shift);
    const double sum = std::accumulate(first, first + std::ssize(values) - 1, 0.0);
    double own = 0;
    bool fits = sum > 0 && rise > 0;
    for (std::size_t i = 1; i < values.size() && fits; ++i) {
      own += shares.values[shift + i - 1];
      fits = std::abs(std::abs(values[i] - values.front()) / rise - own / sum) < sheet_rounding;
    }
    if (fits) return true;
  }
  return false;
}

}  // namespace grainpack::sieve
