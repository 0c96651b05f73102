#include <fmt/format.h>
#include <fmt/ranges.h>

#include "dem/job/layers.hpp"
#include "dem/model/errors.hpp"
#include "dem/model/limits.hpp"
#include "dem/model/text.hpp"
#include "dem/options/read_job.hpp"
#include "dem/options/read_species.hpp"
#include "dem/options/values.hpp"

namespace grainpack {
namespace {

/// Of a species' table. The only species of a bed or a layer needs none.
double own_share(const Settings& settings, std::size_t species, bool is_alone) {
  if (is_alone) return 1;
  const Settings& table = settings.tables_of("species")[species];
  const Setting* share = table.find("share");
  if (share == nullptr)
    throw InputError(table.origin + " has no share; give its share of the mass");
  return mass_share(*share, share->text());
}

/// For each species, from a layer's list of names with or without shares, or else from their
/// tables.
std::vector<double> mass_shares(const Settings& settings, const Mixture& mixture,
                                const Setting* list) {
  const std::vector<Species>& all = mixture.species;
  std::vector<double> shares(all.size());
  for (std::size_t k = 0; k < all.size() && list == nullptr; ++k)
    shares[k] = own_share(settings, k, all.size() == 1);
  if (list == nullptr) return shares;
  if (settings.tables_of("species").empty()) list->refuse("the job has no [[species]]");
  const std::vector<std::string_view> items = split(list->text(), ',');
  for (const std::string_view item : items) {
    const std::vector<std::string_view> parts = split(item, '=');
    const auto is_named = [&](const Species& own) {
      return lower_case(own.name) == lower_case(parts[0]);
    };
    auto found = std::ranges::find_if(all, is_named);
    if (found == all.end())
      found = std::ranges::find(all, to_number(parts[0]).value_or(0), &Species::number);
    if (found == all.end() || parts.size() > 2) {
      std::vector<std::string> names(all.size());
      std::ranges::transform(all, names.begin(), &Species::name);
      list->refuse(fmt::format("name some of the species {}", fmt::join(names, ", ")));
    }
    const std::size_t k = found - all.begin();
    if (shares[k] > 0) list->refuse(fmt::format("it names {} twice", found->name));
    if (parts.size() != split(items[0], '=').size())
      list->refuse("give a share to each, or to none");
    shares[k] =
        parts.size() == 2 ? mass_share(*list, parts[1]) : own_share(settings, k, items.size() == 1);
  }
  return shares;
}

/// Returns the new ones.
std::span<const Batch> add_batches(std::span<const double> of_mass, Mixture& mixture) {
  const auto layer = static_cast<std::uint32_t>(mixture.layers.size());
  const std::size_t first = mixture.batches.size();
  const double most = std::ranges::max(of_mass);
  double sum = 0;
  for (std::uint32_t k = 0; k < of_mass.size(); ++k) {
    if (of_mass[k] == 0) continue;
    sum +=
        mixture.batches
            .emplace_back(Batch{k, layer, of_mass[k] / most / mixture.species[k].material.density})
            .share;
  }
  const std::span added = std::span(mixture.batches).subspan(first);
  for (Batch& batch : added) batch.share /= sum;
  return added;
}

/// Of the layer's top. The last may leave it out, and then reaches the container's.
double read_top(const Settings& table, const Job& job, bool is_last) {
  const double floor = job.mixture.floor_of(job.mixture.layers.size());
  const double room =
      job.fit == Fit::none ? job.container.filled_bounds().extent()[job.container.up] : INFINITY;
  const Setting* height = table.find("height");
  if (height == nullptr) {
    if (floor >= room)
      throw InputError(table.origin + " has no room, as the layers below fill the container");
    if (is_last && job.fit == Fit::none) return room;
    throw InputError(table.origin +
                     " has no height; only the last layer may take what is left of the container");
  }
  const double top = floor + length_in(*height, height->text(), job.unit);
  // A mesh's height may be rounded to single precision.
  if (top > (1 + 1e-6) * room) {
    height->refuse(
        fmt::format("the layers then reach {:g} {}, and the container only {:g}; each height is "
                    "that of one layer",
                    top, job.unit.name, room));
  }
  return top > (1 - 1e-9) * room ? room : top;
}

/// The bed ends where its layers do.
void fit_container_to_layers(const Settings& settings, Job& job) {
  Container& container = job.container;
  const int up = container.up;
  const Layer& last = job.mixture.layers.back();
  const std::string origin = settings.tables_of("layers").back().origin;
  const bool settles = traits(state_of(job)).settles;
  if (job.fit == Fit::last_length) {
    // The highest grains of a settled bed stand out of it.
    const double headroom =
        settles ? 3 * last.sizes.largest() * (job.shape ? job.shape->bounding_radius : 1) : 0;
    container.bounds.high[up] = last.top + headroom;
    job.fit = Fit::none;
  }
  const bool is_full = last.top == container.bounds.extent()[up];
  if (container.bounds.periodic[up] && !is_full)
    throw InputError(fmt::format("{}: the layers reach {:g} {}, and must fill the period along {}",
                                 origin, last.top, job.unit.name, "xyz"[up]));
  if (settles && is_full)
    throw InputError(origin +
                     " reaches the container's top, and grains stand out of a settled bed; make "
                     "the container higher, or auto");
  if (!is_full) container = filled_to(container, last.top);
}

void read_layers(const Settings& settings, Job& job) {
  const std::span<const Settings> tables = settings.tables_of("layers");
  Mixture& mixture = job.mixture;
  if (tables.size() > limits::layers)
    throw InputError(
        fmt::format("{}: the limit is {} layers", tables[limits::layers].origin, limits::layers));
  if (job.fit == Fit::all_lengths)
    throw InputError(tables[0].origin + " needs a container, such as box = [X, Y, \"auto\"]");
  if (job.fit == Fit::last_length && job.container.up != job.container.dim() - 1)
    throw InputError(tables[0].origin +
                     ": with layers, the auto length must be the one that points up");
  forbid(settings, "diameters",
         "a list fixes the count, which the layers decide; give sizes or a sieve");
  for (const char* name : {"start", "fixed"})
    forbid(settings, name, "layers make a whole new bed; make that first, and then add to it");
  forbid(settings, "count", "the layers' heights decide the count; leave it out");
  forbid(settings, "relative-density", "layers take a solid-fraction, porosity or void-ratio");
  for (const Settings& table : tables) {
    const double top = read_top(table, job, &table == &tables.back());
    const std::optional<double> own = read_solid_fraction(table);
    const std::span<const Batch> batches =
        add_batches(mass_shares(settings, mixture, table.find("species")), mixture);
    mixture.layers.push_back({top, own ? own : job.solid_fraction, joint_sizes(mixture, batches)});
  }
  fit_container_to_layers(settings, job);
  for (std::size_t k = 0; k < mixture.species.size(); ++k) {
    if (std::ranges::count(mixture.batches, k, &Batch::species) == 0)
      throw InputError(fmt::format("{}, {}, is in no layer; name it in one, or leave it out",
                                   settings.tables_of("species")[k].origin,
                                   mixture.species[k].name));
  }
}

/// The batches with their shares of all grains, about. Sets the job's solid fraction from its
/// layers.
std::vector<Batch> weigh_layers(const Settings& settings, Job& job) {
  const Mixture& mixture = job.mixture;
  std::vector<Batch> batches = mixture.batches;
  if (mixture.layers.empty()) return batches;
  std::vector<double> volumes;
  std::optional<double> mean = 0;
  for (std::size_t k = 0; k < mixture.layers.size(); ++k) {
    const Layer& layer = mixture.layers[k];
    const double height = layer.top - mixture.floor_of(k);
    volumes.push_back(volume_between(job.container, mixture.floor_of(k), layer.top) /
                      job.container.volume());
    const double typical = layer.sizes.quantile(0.5, Basis::mass);
    if (height < typical || !(volumes.back() > 1e-7)) {
      throw InputError(
          fmt::format("{} has no room for its grains: it is {:g} {} high, and their d50 is {:g}; "
                      "check the units{}",
                      settings.tables_of("layers")[k].origin, height, job.unit.name, typical,
                      job.container.obstacles ? " and the obstacles" : ""));
    }
    mean = mean && layer.solid_fraction
               ? std::optional(*mean + volumes.back() * *layer.solid_fraction)
               : std::nullopt;
  }
  // A settled bed's density goes by its highest grain, which the layers' does not.
  job.solid_fraction = traits(state_of(job)).settles ? std::nullopt : mean;
  for (Batch& batch : batches) batch.share *= volumes[batch.layer];
  return batches;
}

/// The mean by volume, which is exactly the common value if there is one.
template <class Value>
double mean_over(const Mixture& mixture, std::span<const Batch> batches, Value value) {
  const double first = value(mixture.species.front().material);
  double sum = 0;
  for (const Batch& batch : batches)
    sum += batch.share * (value(mixture.species[batch.species].material) - first);
  return first + sum;
}

void stand_for_species(std::span<const Batch> batches, Job& job) {
  const Mixture& mixture = job.mixture;
  const State state = state_of(job);
  job.sizes = joint_sizes(mixture, batches);
  job.shape = std::ranges::max(mixture.species, {}, [](const Species& own) {
                return own.shape ? own.shape->bounding_radius / own.shape->thin_radius : 0;
              }).shape;
  Material& material = job.material;
  material = std::ranges::max(mixture.species, {}, [](const Species& own) {
               return hertz_factor(own.material);
             }).material;
  material.density = mean_over(mixture, batches, [](const Material& own) { return own.density; });
  const auto differs = [&](const Species& own) {
    return own.material.friction != material.friction ||
           own.material.wall_friction != material.wall_friction;
  };
  if (std::ranges::none_of(mixture.species, differs)) return;
  material.friction = mean_over(mixture, batches, [&](const Material& own) {
    return friction_of(own, state).between_grains;
  });
  material.wall_friction = mean_over(
      mixture, batches, [&](const Material& own) { return friction_of(own, state).at_walls; });
}

}  // namespace

void read_mixture(const Settings& settings, const GivenBeds& given, Job& job, const Warn& warn) {
  if (settings.tables.empty() && given.first() == nullptr) return;
  Mixture& mixture = job.mixture;
  if (given.start && !has_new_grains(settings) && settings.tables.empty()) {
    forbid(settings, "count", "it counts the grains to add to --start; give their sizes too");
    if (job.shape && (given.start->packing.shapes.empty() ||
                      given.start->packing.shapes[0]->definition != job.shape->definition))
      forbid(
          settings, "shape",
          "the grains of --start keep their own; to add some of this shape, give their sizes too");
    return stand_for_species(add_given_beds(settings, given, job), job);
  }
  mixture.species = read_species(settings, job, warn);
  if (!settings.tables_of("species").empty())
    mixture.materials.assign(mixture.species.begin(), mixture.species.end());
  for (const Settings& table : settings.tables_of("species")) {
    if (const Setting* share = table.find("share")) mass_share(*share, share->text());
  }
  job.shape = mixture.species.back().shape;
  if (settings.tables_of("layers").empty()) {
    add_batches(mass_shares(settings, mixture, nullptr), mixture);
  } else {
    read_layers(settings, job);
  }
  stand_for_species(
      given.first() != nullptr ? add_given_beds(settings, given, job) : weigh_layers(settings, job),
      job);
}

}  // namespace grainpack
