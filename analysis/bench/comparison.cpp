#include "analysis/bench/comparison.hpp"

#include <algorithm>

#include "analysis/harness/gpu.hpp"
#include "analysis/kernels/config.hpp"
#include "analysis/kernels/matmul/problem.hpp"
#include "lm_optimizer/exec/config.hpp"

namespace meparalel {
namespace {

template <class Tag>
Placement place_directives(const Machine& machine) {
  if constexpr (offload_built) {
    // The name is known only through CUDA, which this build may lack.
    if (reaches_gpu(Tag{})) return {.device = machine.gpu.empty() ? "NVIDIA GPU" : machine.gpu};
    return {.obstacle = "its regions fall back to the host"};
  } else {
    return {.obstacle = "this program was built without GCC's offload compiler"};
  }
}

std::vector<int> sizes_of(const Kernel& kernel, const BenchOptions& options) {
  if (options.size) return {*options.size};
  const Ladder& ladder = kernel.ladder;
  std::vector<int> sizes;
  int size = options.quick ? ladder.quick : ladder.full;
  for (; size >= ladder.least; size /= ladder.factor) sizes.insert(sizes.begin(), size);
  return sizes;
}

void evict_gpu_cache() {
  if constexpr (lm::cuda_built) return gpu::evict_l2();
  throw std::runtime_error("a cold GPU cache needs a build with CUDA");
}

/// `evict_cpu_cache` is empty for a warm cache.
Protocol protocol_for(Model model, double seconds, const std::function<void()>& evict_cpu_cache) {
  // A directive's region is done when it returns.
  const bool only_launches = model == Model::cuda || model == Model::cublas;
  return {.clock = only_launches ? Clock::device : Clock::host,
          .seconds = seconds,
          .evict = evict_cpu_cache && needs_gpu(model) ? evict_gpu_cache : evict_cpu_cache};
}

void run_row(Row& row, Trial& trial, const Protocol& protocol) {
  try {
    row.timing = measure({.run = [&](lm::Observer* observer) { trial.run(row.model, observer); },
                          .reset = [&] { trial.reset(); },
                          .check = [&] { trial.check(); }},
                         protocol);
  } catch (const std::exception& error) {
    row.failure = error.what();
  }
}

/// `versions` are rows that lack only a size and a result.
Sweep run_sweep(const Kernel& kernel, const std::vector<Row>& versions, const Machine& machine,
                const BenchOptions& options) {
  Sweep sweep{.kernel = &kernel};
  const std::function<void()> evict = options.cold ? cpu_cache_evictor(machine) : nullptr;
  const std::vector<int> sizes = sizes_of(kernel, options);
  for (const int size : sizes) {
    const double seconds = options.quick ? 0 : size == sizes.back() ? 0.4 : 0.03;
    const std::unique_ptr<Trial> trial = kernel.make_trial(size, options.seed);
    for (const Row& version : versions) {
      Row& row = sweep.rows.emplace_back(version);
      row.size = size;
      run_row(row, *trial, protocol_for(row.model, seconds, evict));
    }
  }
  return sweep;
}

}  // namespace

Placement place(Model model, const Machine& machine) {
  if (model == Model::serial) return {.device = machine.one_core};
  if (model == Model::openmp) return {.device = machine.cpu};
  if (model == Model::openmp_target) return place_directives<OpenMpTarget>(machine);
  if (model == Model::openacc) return place_directives<OpenAcc>(machine);
  try {
    // An OpenBLAS that does not know the processor takes slow kernels, and says nothing.
    if (model == Model::openblas) return {machine.cpu + ", " + load(OpenBlas{}) + " kernels"};
    if (model == Model::cublas && !machine.gpu.empty()) load(CuBlas{});
  } catch (const std::runtime_error& error) {
    return {.obstacle = error.what()};
  }
  return {.device = machine.gpu, .obstacle = machine.no_gpu};
}

const Row* Sweep::verified(Model model, int size) const {
  for (const Row& row : rows) {
    if (row.model == model && row.size == size && row.timing) return &row;
  }
  return nullptr;
}

std::optional<double> Sweep::speedup(const Row& row, bool with_transfers) const {
  const Row* serial = verified(Model::serial, row.size);
  if (serial == nullptr || !row.timing) return std::nullopt;
  return serial->seconds().median /
         (with_transfers ? row.seconds_with_transfers() : row.seconds()).median;
}

std::optional<int> Sweep::wins_from(Model model, Model rival) const {
  std::optional<int> size;
  for (const Row& row : rows) {
    if (row.model != model) continue;
    const Row* other = verified(rival, row.size);
    const bool wins = row.timing && other != nullptr &&
                      row.seconds_with_transfers().median < other->seconds_with_transfers().median;
    if (!wins) size.reset();
    if (wins && !size) size = row.size;
  }
  return size;
}

std::optional<double> Comparison::roofline_share(const Kernel& kernel, const Row& row) const {
  if (!row.timing || (needs_gpu(row.model) && !rooflines.gpu)) return std::nullopt;
  const Ceilings& on_cpu = row.model == Model::serial ? rooflines.one_core : rooflines.cpu;
  const Ceilings& ceilings = needs_gpu(row.model) ? *rooflines.gpu : on_cpu;
  return ceilings.least_seconds(row.timing->work, kernel.arithmetic) / row.seconds().median;
}

bool Comparison::all_verified() const {
  return std::ranges::all_of(sweeps, [](const Sweep& sweep) {
    return std::ranges::all_of(sweep.rows, [](const Row& row) { return row.timing.has_value(); });
  });
}

Comparison compare_models(const std::vector<const Kernel*>& chosen, const Machine& machine,
                          const Rooflines& rooflines, const BenchOptions& options,
                          const std::function<void(const Kernel&)>& starting) {
  const lm::Stopwatch watch;
  Comparison comparison{.machine = machine, .options = options, .rooflines = rooflines};
  for (const Kernel* kernel : chosen) {
    starting(*kernel);
    std::vector<Row> versions;
    for (const Model model : kernel->models) {
      const bool wanted = model == Model::serial || options.models.empty() ||
                          std::ranges::count(options.models, model) > 0;
      if (!wanted || std::ranges::count(comparison.left_out, model, &LeftOut::model) > 0) continue;
      const Placement placement = place(model, machine);
      if (placement.device.empty()) {
        comparison.left_out.push_back({model, placement.obstacle});
      } else {
        versions.push_back({.model = model, .device = placement.device});
      }
    }
    comparison.sweeps.push_back(run_sweep(*kernel, versions, machine, options));
  }
  comparison.seconds = watch.seconds();
  return comparison;
}

}  // namespace meparalel
