#include "dem/options/given_beds.hpp"

#include <fmt/format.h>

#include <tuple>

#include "dem/job/bodies.hpp"
#include "dem/model/errors.hpp"
#include "dem/model/limits.hpp"
#include "dem/options/read_job.hpp"
#include "dem/options/read_species.hpp"
#include "dem/options/values.hpp"

namespace grainpack {
namespace {

/// The solver keeps a table of all pairs of batches.
constexpr std::size_t most_given_batches = 200;
/// No bed that settles is looser, so a container for it needs no more room.
constexpr double loosest_heap = 0.3;

/// Above the floor of the job's container.
double top_of(const Packing& bed, const Job& job, int axis) {
  double top = 0;
  for (Index row = 0; row < bed.count(); ++row) {
    const double reach = reach_along(bed, row, unit_vector(axis));
    top = std::max(top, bed.grains[row].position[axis] + reach - job.origin[axis] -
                            job.container.bounds.low[axis]);
  }
  return top;
}

/// Adds a species and a batch for each group of the bed's grains that the solver must tell apart.
/// Returns each row's batch.
std::vector<std::uint32_t> add_groups(const Setting& setting, const GivenBed& given, bool moves,
                                      std::uint32_t numbers_before, Job& job) {
  const Packing& bed = given.packing;
  Mixture& mixture = job.mixture;
  const bool has_weight = moves && traits(state_of(job)).settles;
  std::map<std::tuple<std::uint32_t, double, std::uint32_t>, std::vector<Index>> groups;
  for (Index row = 0; row < bed.count(); ++row) {
    const std::uint32_t shape =
        moves && !bed.bodies.empty() ? bed.bodies[bed.body_of[row]].shape : 0;
    groups[{bed.species_of(row), has_weight ? bed.density_of(row, given.material) : 0, shape}]
        .push_back(row);
    if (groups.size() > most_given_batches)
      setting.refuse(fmt::format(
          "its grains are of over {} sorts by species, shape and density, which is the limit",
          most_given_batches));
  }
  std::vector<std::uint32_t> batches(bed.count());
  for (const auto& [key, rows] : groups) {
    std::vector<double> diameters;
    for (const Index row : rows) {
      batches[row] = static_cast<std::uint32_t>(mixture.batches.size());
      diameters.push_back(2 * bed.whole(bed.body_place(row)).radius);
    }
    // Fixed grains need only their material.
    const SizeDistribution sizes =
        moves ? sizes_like(diameters, job.container.dim()) : mixture.species[0].sizes;
    Species species{NamedMaterial(), sizes};
    species.shape = !moves               ? mixture.species[0].shape
                    : bed.bodies.empty() ? nullptr
                                         : bed.shapes[std::get<2>(key)];
    species.number = numbers_before + std::get<0>(key);
    species.name = bed.materials.empty() ? fmt::to_string(species.number)
                                         : bed.materials[std::get<0>(key) - 1].name;
    species.material = bed.material_of(rows.front(), given.material);
    if (has_weight) species.material.density = std::get<1>(key);
    mixture.batches.push_back({static_cast<std::uint32_t>(mixture.species.size())});
    mixture.species.push_back(std::move(species));
  }
  return batches;
}

/// The species of the beds keep their numbers, and those of new grains follow. Where nothing has
/// species, all grains are of one.
void number_species(const Settings& settings, const GivenBeds& given, std::size_t new_species,
                    Mixture& mixture) {
  bool has_names = !settings.tables_of("species").empty();
  bool has_numbers = has_names;
  for (const std::optional<GivenBed>* bed : {&given.start, &given.fixed}) {
    has_names = has_names || (*bed && !(*bed)->packing.materials.empty());
    has_numbers = has_numbers || has_names || (*bed && !(*bed)->packing.species.empty());
  }
  std::uint32_t last = 0;
  for (const Species& species : std::span(mixture.species).subspan(new_species))
    last = std::max(last, species.number);
  for (std::size_t k = 0; k < mixture.species.size(); ++k) {
    Species& species = mixture.species[k];
    if (k < new_species) species.number = ++last;
    const bool differs = species.material != mixture.species.front().material;
    if (species.name.empty()) species.name = fmt::to_string(species.number);
    // Only two files can differ so.
    has_names = has_names || (differs && given.start && given.fixed);
  }
  mixture.materials.clear();
  for (std::uint32_t k = 1; k <= last && has_names; ++k)
    mixture.materials.push_back({fmt::to_string(k), mixture.species.front().material});
  for (Species& species : mixture.species) {
    if (has_names) mixture.materials[species.number - 1] = species;
    if (!has_names && !has_numbers) species.number = 1;
  }
}

/// An `auto` length starts as that of the grains. For a bed that settles, it is made long enough.
void set_auto_length(const GivenBeds& given, double new_solids, Job& job) {
  Container& container = job.container;
  const int last = container.dim() - 1;
  const double floor_area = container.volume() / container.bounds.extent()[last];
  double top = 0;
  for (const std::optional<GivenBed>* bed : {&given.start, &given.fixed})
    top = std::max(top, *bed ? top_of((*bed)->packing, job, last) : 0);
  container.bounds.high[last] = top;
  if (!traits(state_of(job)).settles) return;
  double largest = 0;
  for (const Species& species : job.mixture.species)
    largest = std::max(largest, species.sizes.largest());
  container.bounds.high[last] += new_solids / (loosest_heap * floor_area) + 3 * largest;
  job.fit = Fit::none;
}

void add_fixed_grains(const Setting& setting, const GivenBed& given,
                      std::vector<std::uint32_t> batches, double new_solids, Job& job) {
  const State state = state_of(job);
  if (job.fit != Fit::none)
    setting.refuse("fixed grains would not follow a length that is auto; give that length");
  if (given.packing.is_convex() ||
      (job.mixture.species[0].shape && !job.mixture.species[0].shape->is_clump()))
    setting.refuse(
        "fixed grains, and those round them, must be spheres or clumps; use --start for convex "
        "ones");
  if (traits(state).settles && job.solid_fraction && !job.container.fill_height)
    setting.refuse(
        "with a density, a settled bed round fixed grains needs a --fill-height in place of a "
        "--count");
  FixedGrains fixed{given.packing.grains, std::move(batches), equivalent_spheres(given.packing)};
  for (std::vector<Grain>* grains : {&fixed.spheres, &fixed.bodies}) {
    for (Grain& grain : *grains) grain.position = grain.position - job.origin;
  }
  // A grain is listed with some to spare, and may have grown.
  for (const Species& own : job.mixture.species)
    fixed.reach =
        std::max(fixed.reach,
                 2 * own.sizes.largest() * (own.shape ? own.shape->bounding_radius : 1) + job.gap);
  if (!job.diameters.empty())
    fixed.reach = std::max(fixed.reach, 2 * std::ranges::max(job.diameters) *
                                                (job.shape ? job.shape->bounding_radius : 1) +
                                            job.gap);
  const double whole = job.container.volume();
  // Sizes that follow from a count grow at most until the grains fill the container.
  if (job.allow_scale && job.count && new_solids > 0)
    fixed.reach *= std::max(1.0, std::pow(whole / new_solids, 1.0 / job.container.dim()));
  job.container.fixed = std::make_shared<const FixedGrains>(std::move(fixed));
  job.fixed = std::make_shared<const Packing>(given.packing);
  const double left = job.container.volume() / whole;
  if (left > 0 && job.solid_fraction) job.solid_fraction = 1 - (1 - *job.solid_fraction) / left;
  if (!(left > 0) || job.solid_fraction.value_or(1) <= 0) {
    setting.refuse(
        fmt::format("its grains have a solid fraction of {:.4g} already, and a density counts all "
                    "grains; ask for more, or give a --count",
                    1 - left));
  }
}

/// Of the grains that the job is to add, about.
double likely_new_solids(const GivenBeds& given, const Job& job) {
  const Mixture& mixture = job.mixture;
  if (!job.diameters.empty()) return solid_volume(job.diameters, job.container.dim());
  double per_volume = 0;
  for (const Batch& batch : mixture.batches)
    per_volume += batch.share / mixture.species[batch.species].sizes.mean_volume();
  if (per_volume == 0) return 0;
  if (job.count) return static_cast<double>(*job.count) / per_volume;
  const double solids = job.solid_fraction.value_or(2 * loosest_heap) * job.container.volume();
  return std::max(solids - (given.start ? solid_volume(given.start->packing) : 0), solids / 100);
}

}  // namespace

bool has_new_grains(const Settings& settings) {
  const auto sets_sizes = [](const auto& entry) { return entry.first->choice == "sizes"; };
  return !settings.tables_of("species").empty() || std::ranges::any_of(settings.all(), sets_sizes);
}

void take_container(const Settings& settings, const GivenBeds& given, Job& job) {
  Container& container = job.container = given.first()->packing.container;
  job.fit = Fit::none;
  const StateTraits state = traits(job.state.value_or(State::free));
  if (state.settles && settings.find("fill-height") == nullptr)
    container = filled_to(container, std::nullopt);
  const bool has_count = settings.find("count") != nullptr ||
                         settings.find("diameters") != nullptr || !has_new_grains(settings);
  const bool is_pressed = state.is_compressed
                              ? !job.allow_scale
                              : state.takes_fraction && read_solid_fraction(settings);
  const int last = container.dim() - 1;
  const auto is_upright = [&](const Obstacle& own) {
    return own.kind == ObstacleKind::cylinder && last == 2;
  };
  if (given.fixed || !has_count || !is_pressed || !container.is_flat_across(last) ||
      (container.fill_height && container.up != last) ||
      !std::ranges::all_of(container.listed_obstacles(), is_upright))
    return;
  // The container gives way: a periodic cell all round, and any other at its lid.
  container.bounds = container.filled_bounds();
  container.fill_height.reset();
  job.origin = container.bounds.low;
  container = moved(container, Vec3{} - job.origin);
  const bool is_cell = std::ranges::count(container.bounds.periodic, true) == container.dim();
  job.fit = is_cell && !container.obstacles ? Fit::all_lengths : Fit::last_length;
}

std::vector<Batch> add_given_beds(const Settings& settings, const GivenBeds& given, Job& job) {
  Mixture& mixture = job.mixture;
  const std::size_t new_species = mixture.species.size();
  const double new_solids = likely_new_solids(given, job);
  // The count may decide the state, which the groups depend on.
  if (given.start && (job.count || new_species == 0))
    job.count = job.count.value_or(0) + given.start->packing.body_count();
  StartBed start;
  std::uint32_t numbers = 0;
  if (given.start) {
    const Setting& setting = *settings.find("start");
    start.bed = given.start->packing;
    if (start.bed.is_cut)
      setting.refuse("its grains reach above --fill-height; give a greater one");
    const std::vector<std::uint32_t> of_rows = add_groups(setting, *given.start, true, 0, job);
    start.batches.resize(start.bed.body_count());
    for (Index row = 0; row < start.bed.count(); ++row)
      start.batches[start.bed.body_place(row)] = of_rows[row];
    if (join_shapes(job.container.dim(), mixture.species))
      setting.refuse(
          "its grains and the new ones differ in shape, and a bed with a convex shape has no "
          "other; give the same --shape");
    numbers = start.bed.species_count();
  }
  std::vector<std::uint32_t> fixed_batches;
  if (given.fixed)
    fixed_batches = add_groups(*settings.find("fixed"), *given.fixed, false, numbers, job);
  number_species(settings, given, new_species, mixture);
  if (job.fit == Fit::last_length && find_container(settings) != nullptr)
    set_auto_length(given, new_solids, job);
  if (given.fixed)
    add_fixed_grains(*settings.find("fixed"), *given.fixed, std::move(fixed_batches), new_solids,
                     job);

  std::vector<Batch> batches = mixture.batches;
  const double all = new_solids + solid_volume(start.bed);
  for (Batch& batch : batches) batch.share *= new_solids / all;
  if (!given.start) return batches;
  for (Index b = 0; b < start.bed.body_count(); ++b)
    batches[start.batches[b]].share +=
        grain_volume(2 * start.bed.whole(b).radius, job.container.dim()) / all;
  start.cell = job.container.bounds;
  if (const int up = job.container.up; traits(state_of(job)).settles)
    start.cell.high[up] = start.cell.low[up] + top_of(start.bed, job, up);
  job.start = std::make_shared<const StartBed>(std::move(start));
  return batches;
}

}  // namespace grainpack
