#include "dem/options/read_job.hpp"

#include <fmt/format.h>

#include <charconv>

#include "dem/model/limits.hpp"
#include "dem/model/text.hpp"
#include "dem/options/read_shape.hpp"
#include "dem/options/values.hpp"

namespace grainpack {
namespace {

double share(const Setting& setting) {
  const double value = number_in(setting, setting.text());
  if (value <= 0 || value >= 1) setting.refuse("it must lie between 0 and 1");
  return value;
}

void read_amount(const Settings& settings, Job& job) {
  if (const Setting* count = settings.find("count")) {
    job.count =
        whole_number(*count, 1, is_on(settings, "mpi") ? limits::shared_grains : limits::grains);
    if (!job.diameters.empty() && job.count != std::ssize(job.diameters)) {
      count->refuse(fmt::format("--diameters lists {} grains", job.diameters.size()));
    }
  }
  if (!job.diameters.empty()) job.count = std::ssize(job.diameters);

  job.solid_fraction = read_solid_fraction(settings);
  job.gives_void_ratio = settings.find("void-ratio") != nullptr;
  if (const Setting* relative = settings.find("relative-density")) {
    job.relative_density = number_in(*relative, relative->text());
    if (job.relative_density < 0 || job.relative_density > 1)
      relative->refuse("it runs from 0 to 1, so 70% is 0.7");
  }
}

/// The job's container is already set.
void read_stress(const Setting& stress, Job& job) {
  const std::vector<std::string_view> parts = split(stress.text(), ',');
  if (parts.size() == 1) {
    job.stress = positive_number(stress);
    return;
  }
  const int dim = job.container.dim();
  if (std::ssize(parts) != dim)
    stress.refuse(fmt::format("give one mean stress, or {} with one for each axis", dim));
  Vec3 stresses;
  for (int axis = 0; axis < dim; ++axis) {
    stresses[axis] = number_in(stress, parts[axis]);
    if (stresses[axis] <= 0) stress.refuse("each must be above 0; write thousands without a comma");
  }
  job.axis_stresses = stresses;
  job.stress = (stresses.x + stresses.y + stresses.z) / dim;
}

void read_state(const Settings& settings, Job& job) {
  if (const Setting* state = settings.find("state")) {
    job.state = static_cast<State>(one_of(*state, {state_names.begin(), state_names.end()}));
  }
  job.allow_scale = is_on(settings, "allow-scale");
  job.material = read_material(settings, job.material);
  if (const Setting* gap = settings.find("gap")) {
    job.gap = coordinate_in(*gap, gap->text(), job.unit);
    if (job.gap < 0) gap->refuse("it must not be negative");
  }
}

std::uint64_t seed_of(const Setting& setting) {
  const std::string_view text = trim(setting.text());
  std::uint64_t seed = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), seed);
  if (error != std::errc() || end != text.end()) {
    setting.refuse("it must be a whole number from 0 to 2^64 - 1");
  }
  return seed;
}

void read_run(const Settings& settings, Job& job) {
  if (const Setting* seed = settings.find("seed")) job.seed = seed_of(*seed);
  if (const Setting* backend = settings.find("backend")) {
    const std::array<std::optional<lm::Backend>, 4> backends{std::nullopt, lm::Backend::serial,
                                                             lm::Backend::cpu, lm::Backend::cuda};
    job.backend = backends.at(one_of(*backend, {"auto", "serial", "cpu", "cuda"}));
  }
  if (const Setting* threads = settings.find("threads")) {
    job.threads = static_cast<int>(whole_number(*threads, 1, 1024));
    if (job.backend == lm::Backend::serial && job.threads > 1) {
      threads->refuse("the serial back end has one thread; use --backend cpu");
    }
  }
  if (const Setting* solver = settings.find("solver")) {
    job.solver = one_of(*solver, {"sparse", "dense"}) == 0 ? Solver::sparse : Solver::dense;
  }
  if (const Setting* limit = settings.find("time-limit")) job.time_limit = positive_number(*limit);
}

}  // namespace

std::optional<double> read_solid_fraction(const Settings& settings) {
  if (const Setting* fraction = settings.find("solid-fraction")) return share(*fraction);
  if (const Setting* porosity = settings.find("porosity")) return 1 - share(*porosity);
  if (const Setting* ratio = settings.find("void-ratio")) return 1 / (1 + positive_number(*ratio));
  return std::nullopt;
}

Unit read_unit(const Settings& settings) {
  const Setting* unit = settings.find("unit");
  return unit != nullptr ? unit_of(*unit) : Unit{};
}

Job read_job(const Settings& settings, const Warn& warn, const GivenBeds& given) {
  Job job{.unit = read_unit(settings)};
  const GivenBed* bed = given.first();
  for (const char* name : {"start", "fixed"}) {
    if (bed == nullptr) forbid(settings, name, "only grainpack pack takes it");
  }
  if (bed != nullptr && bed->packing.materials.empty()) job.material = bed->material;
  read_run(settings, job);
  read_state(settings, job);
  if (bed != nullptr && find_container(settings) == nullptr) {
    take_container(settings, given, job);
  } else {
    read_container(settings, job, warn);
  }
  if (const Setting* stress = settings.find("stress")) read_stress(*stress, job);
  read_sizes(settings, job, warn);
  read_shape(settings, job);
  read_amount(settings, job);
  read_mixture(settings, given, job, warn);
  return job;
}

}  // namespace grainpack
