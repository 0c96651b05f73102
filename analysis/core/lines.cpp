#include "analysis/core/lines.hpp"

#include <algorithm>
#include <numeric>

namespace meparalel {

double LineCost::total() const { return std::accumulate(by_stall.begin(), by_stall.end(), 0.0); }

void LineCost::add(Stall stall, Opcode opcode, double amount) {
  by_stall[static_cast<int>(stall)] += amount;
  by_opcode[static_cast<int>(opcode)] += amount;
}

void LineCost::add(const LineCost& more, double factor) {
  for (std::size_t k = 0; k < by_stall.size(); ++k) by_stall[k] += factor * more.by_stall[k];
  for (std::size_t k = 0; k < by_opcode.size(); ++k) by_opcode[k] += factor * more.by_opcode[k];
}

LineCost& line_at(Lines& lines, const SourceLine& source) {
  const auto place = std::ranges::lower_bound(lines, source, {}, &LineCost::source);
  return place != lines.end() && place->source == source ? *place : *lines.insert(place, {source});
}

LineCost sum_of(const Lines& lines) {
  LineCost sum;
  for (const LineCost& line : lines) sum.add(line, 1);
  return sum;
}

void add_lines(Lines& lines, const Lines& more, double amount) {
  const double total = sum_of(more).total();
  if (!(total > 0)) return;
  for (const LineCost& line : more) line_at(lines, line.source).add(line, amount / total);
}

}  // namespace meparalel
