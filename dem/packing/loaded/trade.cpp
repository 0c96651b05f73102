#include "dem/packing/loaded/trade.hpp"

#include "dem/packing/loaded/loaded_model.hpp"
#include "dem/packing/loaded/size_kernels.hpp"
#include "lm_optimizer/exec/for_each.hpp"

namespace grainpack {
namespace {

constexpr int trading_steps = 600;
/// The load falls a little on the way.
constexpr double first_strain = 5e-3;
constexpr double last_strain = 1e-3;
/// The share of its radius by which a spring gives under that load.
constexpr double first_give = 0.4;
constexpr double last_give = 2e-3;

void rank_by_size(Bed& bed, const Loading& loading) {
  lm::Executor& exec = bed.exec();
  const lm::ScopedStage stage(exec.observer(), lm::stage::update,
                              {.bytes = bed.count() * (sizeof(Grain) + 20.0)});
  lm::Buffer<std::uint32_t> keys(exec, bed.count());
  lm::Buffer<std::uint32_t> order(exec, bed.count());
  lm::for_each(exec, bed.count(),
               KeyBySize{bed.residuals().grains, loading.least_radius, loading.most_radius,
                         keys.view(), order.view()});
  exec.sort_by_key(keys.view(), order.view(), KeyBySize::key_limit);
  lm::for_each(exec, bed.count(), AssignRanks{order.view(), bed.ranks()});
}

}  // namespace

double common_size_factor(Bed& bed) {
  const lm::ScopedStage stage(bed.exec().observer(), lm::stage::update);
  const SizeFit fit = lm::reduce(bed.exec(), bed.count(),
                                 FitSizes{bed.residuals().grains, bed.radii(), bed.ranks()});
  return fit.product / fit.cubes;
}

double trade_sizes(Attempt& attempt) {
  Bed& bed = attempt.bed();
  const auto [smallest, largest] = std::ranges::minmax(attempt.plan().diameters);
  const double half = attempt.plan().start_scale / 2;
  Phase phase(attempt.course(), "trade");
  const double first_factor = phase.keep("first_factor", common_size_factor(bed));
  const bool by_length = attempt.shop().job.fit == Fit::last_length;
  const auto model = sparse_loaded_model(bed, {.most_radius = largest});
  // Ranks change only between steps, so the steps are short.
  model->sweeps = 10;
  model->memory = 2000;
  Loading& loading = model->loading;

  for (int& step = phase.keep("steps", 0); phase.goes_on(step < trading_steps); ++step) {
    attempt.waypoint(model.get());
    const double done = std::min(step / (trading_steps - 1.0), 1.0);
    const double strain = first_strain * std::pow(last_strain / first_strain, done);
    const double give = first_give * std::pow(last_give / first_give, done);
    double factor = common_size_factor(bed);
    if (by_length) {
      bed.scale(first_factor / factor, std::pow(first_factor / factor, bed.dim()));
      factor = first_factor;
    }
    loading.least_radius = 0.5 * factor * half * smallest;
    loading.most_radius = 1.5 * factor * half * largest;
    rank_by_size(bed, loading);
    loading.size_stiffness = 4 * bed.dim() * strain / give;
    // The springs carry the load: their common factor is what minimises the cost under it.
    loading.size_target = factor * (1 + give);
    model->weigh();
    attempt.step(*model, model->least_damping());
    attempt.report(0.1 + 0.5 * done);
  }
  const double factor = by_length ? first_factor : common_size_factor(bed);
  lm::for_each(bed.exec(), bed.count(),
               TakeRankedSizes{bed.edit_grains(), bed.radii(), bed.ranks(), factor});
  return last_strain;
}

}  // namespace grainpack
