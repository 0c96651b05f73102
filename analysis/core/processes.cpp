#include "analysis/core/processes.hpp"

#include <fmt/format.h>

#include "analysis/core/quantities.hpp"

namespace meparalel {

std::string processes_text(const Processes& processes) {
  return fmt::format("{} process{} on {} machine{}", processes.count,
                     processes.count == 1 ? "" : "es", processes.machines,
                     processes.machines == 1 ? "" : "s");
}

Table spread_table(const Processes& processes) {
  Table table = table_with({"Of a process", "Least", "Mean", "Most", "Most/mean", "Most on rank"});
  for (const SpreadField& field : spread_fields) {
    const RankSpread& spread = processes.*field.member;
    const auto cell = [&](double value) {
      return field.unit.empty() && known(value) ? fmt::format("{:.0f}", value)
                                                : with_unit(value, field.unit);
    };
    const bool has_any = spread.most > 0;
    table.rows.push_back({field.label, cell(spread.least), cell(spread.mean), cell(spread.most),
                          has_any ? fmt::format("{:.2f}", spread.most / spread.mean) : "-",
                          has_any ? fmt::to_string(spread.rank_of_most) : "-"});
  }
  return table;
}

}  // namespace meparalel
