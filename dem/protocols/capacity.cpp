#include "dem/protocols/job_rules.hpp"

#include <fmt/format.h>

#include <cmath>

#include "dem/model/errors.hpp"
#include "dem/model/limits.hpp"
#include "dem/protocols/initial_sample.hpp"
#include "lm_optimizer/solver/dense_step.hpp"

namespace grainpack {
namespace {

/// The peak of a dense 3D bed, as measured, and a tenth more.
constexpr double solver_bytes_per_grain = 550;
/// Terms in full precision, loads, springs and ranks.
constexpr double loaded_bytes_per_grain = 250;
/// The plan, the packing and the writers' arrays.
constexpr double host_bytes_per_grain = 150;

void check_memory(double count, double bytes_per_grain, double free_bytes, std::string_view where) {
  if (count * bytes_per_grain <= free_bytes) return;
  throw InputError(fmt::format(
      "{:.0f} grains need about {:.3g} GB of {} memory, and {:.3g} GB are free; about {:.0f} fit",
      count, count * bytes_per_grain / 1e9, where, free_bytes / 1e9,
      std::floor(free_bytes / bytes_per_grain)));
}

void check_dense(double count, const Job& job, double free_bytes) {
  // Even a bed that is too dense to pack has under 2 * dim overlaps per grain. A filled one has its
  // radii as unknowns, and its gaps as residuals.
  const int unknowns = job.container.dim() + (traits(state_of(job)).adds_grains ? 1 : 0);
  const double per_squared_count = lm::DenseStep::bytes(2.0 * unknowns, unknowns);
  if (count * count * per_squared_count <= free_bytes) return;
  throw InputError(
      fmt::format("--solver dense needs about {:.3g} GB for {:.0f} grains, and {:.3g} GB are free; "
                  "about {:.0f} "
                  "grains fit. Use --solver sparse",
                  count * count * per_squared_count / 1e9, count, free_bytes / 1e9,
                  std::floor(std::sqrt(free_bytes / per_squared_count))));
}

}  // namespace

void check_capacity(const Job& job, const lm::Executor& exec) {
  const double count = expected_count(job);
  if (!(count <= limits::grains)) {
    throw InputError(
        fmt::format("the job has {:.3g} grains, and the limit is {:.3g}{}", count,
                    static_cast<double>(limits::grains),
                    job.count ? "" : "; check the units of the sizes and the container"));
  }
  if (job.solver == Solver::dense) check_dense(count, job, exec.free_bytes());
  const double solver_bytes =
      solver_bytes_per_grain + (traits(state_of(job)).takes_fraction ? 0 : loaded_bytes_per_grain);
  if (exec.backend() == lm::Backend::cuda) {
    check_memory(count, solver_bytes, exec.free_bytes(), "GPU");
    check_memory(count, host_bytes_per_grain, lm::make_executor(lm::Backend::serial)->free_bytes(),
                 "main");
  } else {
    check_memory(count, solver_bytes + host_bytes_per_grain, exec.free_bytes(), "main");
  }
}

}  // namespace grainpack
