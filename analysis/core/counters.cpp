#include "analysis/core/counters.hpp"

namespace meparalel {

double capped_share(double part, double whole) {
  const double ratio = part / whole;
  if (!known(ratio)) return absent;
  return std::fmin(ratio, 1);
}

const std::array<Metric, metric_count> metrics{{
    {"seconds", "gpu__time_duration.sum"},
    {"dram_read_bytes", "dram__bytes_read.sum", "dram__bytes_op_read.sum"},
    {"dram_write_bytes", "dram__bytes_write.sum", "dram__bytes_op_write.sum"},
    {"l1_sectors", "l1tex__t_sectors.sum"},
    {"l1_hits", "l1tex__t_sectors_lookup_hit.sum"},
    {"l2_sectors", "lts__t_sectors.sum"},
    {"l2_hits", "lts__t_sectors_lookup_hit.sum"},
    {"warp_instructions", "smsp__inst_executed.sum"},
    {"thread_instructions", "smsp__thread_inst_executed.sum"},
    {"integer_instructions", "smsp__sass_thread_inst_executed_op_integer_pred_on.sum"},
    {"fp32_instructions", "smsp__sass_thread_inst_executed_op_fp32_pred_on.sum"},
    {"fp64_instructions", "smsp__sass_thread_inst_executed_op_fp64_pred_on.sum"},
    {"fp32_adds", "smsp__sass_thread_inst_executed_op_fadd_pred_on.sum"},
    {"fp32_multiplies", "smsp__sass_thread_inst_executed_op_fmul_pred_on.sum"},
    {"fp32_fused", "smsp__sass_thread_inst_executed_op_ffma_pred_on.sum"},
    {"fp64_adds", "smsp__sass_thread_inst_executed_op_dadd_pred_on.sum"},
    {"fp64_multiplies", "smsp__sass_thread_inst_executed_op_dmul_pred_on.sum"},
    {"fp64_fused", "smsp__sass_thread_inst_executed_op_dfma_pred_on.sum"},
    {"conversions", "smsp__sass_thread_inst_executed_op_conversion_pred_on.sum"},
    {"load_sectors", "l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum"},
    {"store_sectors", "l1tex__t_sectors_pipe_lsu_mem_global_op_st.sum"},
    {"loaded_bytes", "smsp__sass_data_bytes_mem_global_op_ld.sum"},
    {"stored_bytes", "smsp__sass_data_bytes_mem_global_op_st.sum"},
    {"staged_bytes", "smsp__sass_data_bytes_mem_global_op_ldgsts.sum"},
    {"local_load_sectors", "l1tex__t_sectors_pipe_lsu_mem_local_op_ld.sum"},
    {"local_store_sectors", "l1tex__t_sectors_pipe_lsu_mem_local_op_st.sum"},
    {"atomic_sectors", "l1tex__t_sectors_pipe_lsu_mem_global_op_atom.sum"},
    {"reduction_sectors", "l1tex__t_sectors_pipe_lsu_mem_global_op_red.sum"},
    {"l1_wavefronts", "l1tex__data_pipe_lsu_wavefronts.sum"},
    {"shared_wavefronts", "l1tex__data_pipe_lsu_wavefronts_mem_shared.sum"},
    {"load_conflicts", "l1tex__data_bank_conflicts_pipe_lsu_mem_shared_op_ld.sum"},
    {"store_conflicts", "l1tex__data_bank_conflicts_pipe_lsu_mem_shared_op_st.sum"},
    {"shared_atomics", "smsp__inst_executed_op_shared_atom.sum"},
    {"shared_atomic_wavefronts", "l1tex__data_pipe_lsu_wavefronts_mem_shared_op_atom.sum"},
    {"warps_active", "smsp__warps_active.sum"},
    {"stalled_on_memory", "smsp__warps_issue_stalled_long_scoreboard.sum"},
    {"stalled_on_shared", "smsp__warps_issue_stalled_short_scoreboard.sum"},
    {"stalled_on_barrier", "smsp__warps_issue_stalled_barrier.sum"},
    {"stalled_on_arithmetic", "smsp__warps_issue_stalled_math_pipe_throttle.sum"},
    {"occupied_seconds", "sm__warps_active.avg.pct_of_peak_sustained_active"},
    {"l1_busy_seconds", "l1tex__data_pipe_lsu_wavefronts.avg.pct_of_peak_sustained_elapsed"},
    {"l2_busy_seconds", "lts__t_tag_requests.avg.pct_of_peak_sustained_elapsed"},
    {"issue_busy_seconds", "smsp__issue_active.avg.pct_of_peak_sustained_elapsed"},
    {"integer_busy_seconds", "sm__pipe_alu_cycles_active.avg.pct_of_peak_sustained_elapsed"},
    {"fp64_busy_seconds", "sm__pipe_fp64_cycles_active.avg.pct_of_peak_sustained_elapsed"},
    {"tensor_busy_seconds", "sm__pipe_tensor_cycles_active.avg.pct_of_peak_sustained_elapsed"},
    {"special_busy_seconds", "sm__inst_executed_pipe_xu.avg.pct_of_peak_sustained_elapsed"},
    {"l1_request_seconds", "l1tex__lsuin_requests.avg.pct_of_peak_sustained_elapsed"},
    {"l2_request_seconds",
     "l1tex__m_l1tex2xbar_req_cycles_active.avg.pct_of_peak_sustained_elapsed"},
    {"l2_reply_seconds", "lts__lts2xbar_cycles_active.avg.pct_of_peak_sustained_elapsed"},
    {"atomic_mean_seconds", "lts__d_atomic_input_cycles_active.avg.pct_of_peak_sustained_elapsed"},
    {"atomic_busy_seconds", "lts__d_atomic_input_cycles_active.max.pct_of_peak_sustained_elapsed"},
}};

Counters Counters::from_metrics(const std::array<double, metric_count>& readings) {
  Counters counters{readings};
  counters[Count::seconds] *= 1e-9;
  for (auto k = static_cast<std::size_t>(Count::occupied_seconds); k < metric_count; ++k) {
    counters.values[k] *= counters[Count::seconds] / 100;
  }
  return counters;
}

void Counters::add(const Counters& more, double times) {
  for (std::size_t k = 0; k < metric_count; ++k) values[k] += times * more.values[k];
}

double Counters::dram_bytes() const {
  return (*this)[Count::dram_read_bytes] + (*this)[Count::dram_write_bytes];
}

double Counters::l2_bytes() const { return sector_bytes * (*this)[Count::l2_sectors]; }

bool Counters::uses_tensor_units() const {
  // Compilers load constants through those units, which keeps them busy for less than this.
  return (*this)[Count::tensor_busy_seconds] > (*this)[Count::issue_busy_seconds] / 2;
}

double Counters::flops() const {
  using enum Count;
  const Counters& c = *this;
  if (uses_tensor_units()) return absent;
  return c[fp32_adds] + c[fp32_multiplies] + 2 * c[fp32_fused] + fp64_flops();
}

double Counters::fp64_flops() const {
  return (*this)[Count::fp64_adds] + (*this)[Count::fp64_multiplies] +
         2 * (*this)[Count::fp64_fused];
}

double Counters::l1_hit_rate() const {
  return capped_share((*this)[Count::l1_hits], (*this)[Count::l1_sectors]);
}

double Counters::l2_hit_rate() const {
  return capped_share((*this)[Count::l2_hits], (*this)[Count::l2_sectors]);
}

double Counters::occupancy() const {
  return capped_share((*this)[Count::occupied_seconds], (*this)[Count::seconds]);
}

double Counters::threads_per_warp() const {
  return (*this)[Count::thread_instructions] / (*this)[Count::warp_instructions];
}

double Counters::wanted_bytes() const {
  // Older chips and older profiles lack the last.
  return (*this)[Count::loaded_bytes] + (*this)[Count::stored_bytes] +
         std::fmax((*this)[Count::staged_bytes], 0);
}

double Counters::coalescing() const {
  return capped_share(wanted_bytes(), sector_bytes * ((*this)[Count::load_sectors] +
                                                      (*this)[Count::store_sectors]));
}

double Counters::local_sectors() const {
  return (*this)[Count::local_load_sectors] + (*this)[Count::local_store_sectors];
}

double Counters::global_atomic_sectors() const {
  return (*this)[Count::atomic_sectors] + (*this)[Count::reduction_sectors];
}

double Counters::conflicts() const {
  return (*this)[Count::load_conflicts] + (*this)[Count::store_conflicts];
}

double Counters::conflict_share() const {
  return capped_share(conflicts(), (*this)[Count::shared_wavefronts]);
}

double Counters::instruction_share(Count kind) const {
  return capped_share((*this)[kind], (*this)[Count::thread_instructions]);
}

double Counters::stall_share(Count reason) const {
  return capped_share((*this)[reason], (*this)[Count::warps_active]);
}

Utilisation Counters::utilisation(double bandwidth) const {
  using enum Count;
  const Counters& c = *this;
  const auto busiest = [&](std::initializer_list<Count> units) {
    double most = absent;
    for (const Count unit : units) most = std::fmax(most, c[unit]);
    return most / c[seconds];
  };
  return {.dram = dram_bytes() / bandwidth / c[seconds],
          .l2 = busiest({l2_busy_seconds, l2_request_seconds, l2_reply_seconds}),
          .l1 = busiest({l1_busy_seconds, l1_request_seconds}),
          .atomic = busiest({atomic_busy_seconds}),
          .issue = busiest({issue_busy_seconds, integer_busy_seconds}),
          .fp64 = busiest({fp64_busy_seconds}),
          .tensor = busiest({tensor_busy_seconds}),
          .special = busiest({special_busy_seconds})};
}

std::string_view Utilisation::busiest_unit() const {
  for (const auto& [load, unit] : {std::pair{dram, "DRAM"},
                                   {l2, "L2"},
                                   {l1, "L1 and shared"},
                                   {atomic, "atomics"},
                                   {issue, "issue"},
                                   {fp64, "fp64"},
                                   {tensor, "tensor cores"},
                                   {special, "special functions"}}) {
    if (load == busiest()) return unit;
  }
  return "-";
}

}  // namespace meparalel
