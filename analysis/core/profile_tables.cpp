#include <fmt/format.h>

#include <algorithm>

#include "analysis/core/profile_report.hpp"
#include "analysis/core/quantities.hpp"

namespace meparalel {
namespace {

/// Kernels with less of the GPU's time stay out of the tables.
constexpr double least_kernel_share = 0.01;

std::string seconds_text(double value) { return with_unit(value, "s"); }
std::string bytes_text(double value) { return with_unit(value, "B"); }

/// Calls `visit(stage, kernel)` for the kernels that matter.
template <class Visit>
void for_each_main_kernel(const Profile& profile, const Visit& visit) {
  double all = 0;
  for (const StageProfile& stage : profile.stages) all += stage.gpu ? stage.gpu->kernel_seconds : 0;
  for (const StageProfile& stage : profile.stages) {
    for (const KernelProfile& kernel : stage.kernels) {
      if (kernel.seconds >= least_kernel_share * all) visit(stage, kernel);
    }
  }
}

std::string main_stall(const Counters& counters) {
  using enum Count;
  constexpr std::array<std::pair<Count, const char*>, 4> reasons{
      {{stalled_on_memory, "memory"},
       {stalled_on_shared, "shared"},
       {stalled_on_barrier, "barrier"},
       {stalled_on_arithmetic, "arithmetic"}}};
  const auto most =
      std::ranges::max(reasons, {}, [&](const auto& reason) { return counters[reason.first]; });
  const double share = counters.stall_share(most.first);
  return known(share) ? fmt::format("{} {}", most.second, percent(share)) : "-";
}

}  // namespace

std::string short_name(const std::string& name) {
  constexpr std::size_t longest = 44;
  return name.size() <= longest ? name : name.substr(0, longest - 3) + "...";
}

Facts run_facts(const Profile& profile) {
  constexpr std::array methods{"host timers and declared work",
                               "a CUPTI trace of kernels and copies",
                               "a CUPTI trace, and hardware counters of a sample of its launches"};
  const Trace& trace = profile.trace;
  Facts facts{{"Run", fmt::format("{}, {}", trace.title, seconds_text(trace.seconds))}};
  if (const auto& roof = trace.roof()) {
    facts.emplace_back(
        "Processor", fmt::format("{}: {}, {} in fp32", roof->device,
                                 with_unit(roof->bandwidth, "B/s"), with_unit(roof->fp32, "op/s")));
  } else if (trace.gpu) {
    facts.emplace_back("Processor", trace.gpu->name);
  }
  facts.emplace_back("Method", methods[static_cast<int>(trace.method)]);
  for (const std::string& remark : trace.remarks) facts.emplace_back("Note", remark);
  return facts;
}

Table time_table(const Profile& profile) {
  Table table = table_with({"Stage", "Calls", "Time", "Share", "Host", "Launches", "Kernels",
                            "Copied", "Copies", "GPU idle", "GPU peak", "Host peak"});
  const double run = profile.trace.seconds;
  for (const StageProfile& stage : profile.stages) {
    auto& row = table.rows.emplace_back(
        std::vector{short_name(stage.name), fmt::to_string(stage.calls),
                    seconds_text(stage.seconds), percent(stage.seconds / run)});
    if (const auto& use = stage.gpu) {
      row.insert(row.end(), {seconds_text(stage.host_seconds), fmt::to_string(use->launches),
                             seconds_text(use->kernel_seconds), bytes_text(use->copy_bytes),
                             seconds_text(use->copy_seconds), seconds_text(use->idle_seconds),
                             bytes_text(use->peak_bytes)});
    }
    row.resize(table.columns.size(), "-");
    row.back() = bytes_text(stage.host_peak_bytes);
  }
  if (!profile.trace.spans.empty()) {
    table.rows.push_back({"(no stage)", "-", seconds_text(profile.outside_seconds),
                          percent(profile.outside_seconds / run)});
    table.rows.back().resize(table.columns.size(), "-");
  }
  return without_blank_columns(std::move(table));
}

Table roofline_table(const Profile& profile) {
  Table table = table_with({"Stage", "Bound by", "Like", "Least bytes", "DRAM bytes", "Least flops",
                            "Flops", "Of roofline"},
                           3);
  for (const StageProfile& stage : profile.stages) {
    if (!stage.bound && !stage.declared) continue;
    const lm::Work least = stage.declared.value_or(lm::Work{absent, absent});
    const lm::Work counted = stage.counters
                                 ? lm::Work{stage.counters->dram_bytes(), stage.counters->flops()}
                                 : lm::Work{absent, absent};
    table.rows.push_back({short_name(stage.name),
                          stage.bound ? std::string(name(*stage.bound)) : "-",
                          stage.resembles.empty() ? "-" : stage.resembles, bytes_text(least.bytes),
                          bytes_text(counted.bytes), with_unit(least.flops, "op"),
                          with_unit(counted.flops, "op"), percent(stage.roofline_share)});
  }
  return without_blank_columns(std::move(table));
}

Table kernel_table(const Profile& profile) {
  Table table = table_with({"Kernel", "Stage", "Launches", "Time", "Each", "Blocks", "Threads",
                            "Registers", "Counted", "DRAM", "L2", "L1", "Arithmetic"},
                           2);
  const Trace& trace = profile.trace;
  for_each_main_kernel(profile, [&](const StageProfile& stage, const KernelProfile& kernel) {
    const Operation& launch = trace.operations[kernel.longest];
    auto& row = table.rows.emplace_back(std::vector{
        short_name(kernel.name), stage.name == kernel.name ? "-" : short_name(stage.name),
        fmt::to_string(kernel.launches), seconds_text(kernel.seconds),
        seconds_text(kernel.seconds / kernel.launches), fmt::format("{:.0f}", launch.blocks),
        fmt::to_string(launch.block_threads), fmt::to_string(launch.registers)});
    if (kernel.counters) {
      const Utilisation load =
          kernel.counters->utilisation(trace.gpu_roof ? trace.gpu_roof->bandwidth : absent);
      row.insert(row.end(), {fmt::to_string(kernel.counted), percent(load.dram), percent(load.l2),
                             percent(load.l1), percent(load.arithmetic)});
    }
    row.resize(table.columns.size(), "-");
  });
  return without_blank_columns(std::move(table));
}

Table counter_table(const Profile& profile) {
  using enum Count;
  Table table = table_with({"Kernel", "Integer", "fp32", "fp64", "L1 hits", "L2 hits", "Occupancy",
                            "Threads/warp", "Coalescing", "Conflicts", "Main stall"});
  for_each_main_kernel(profile, [&](const StageProfile&, const KernelProfile& kernel) {
    if (!kernel.counters) return;
    const Counters& c = *kernel.counters;
    table.rows.push_back(
        {short_name(kernel.name), percent(c.instruction_share(integer_instructions)),
         percent(c.instruction_share(fp32_instructions)),
         percent(c.instruction_share(fp64_instructions)), percent(c.l1_hit_rate()),
         percent(c.l2_hit_rate()), percent(c.occupancy()), three_digits(c.threads_per_warp()),
         percent(c.coalescing()), percent(c.conflict_share()), main_stall(c)});
  });
  return without_blank_columns(std::move(table));
}

std::string to_text(const Profile& profile) {
  std::string text;
  for (const auto& [label, value] : run_facts(profile))
    text += fmt::format("{:<10} {}\n", label, value);
  for (const auto make : {time_table, roofline_table, kernel_table, counter_table}) {
    const Table table = make(profile);
    if (!table.rows.empty()) text.append("\n").append(aligned_text(table));
  }
  return text + findings_text(profile);
}

}  // namespace meparalel
