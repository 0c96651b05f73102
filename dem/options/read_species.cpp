#include "dem/options/read_species.hpp"

#include <fmt/format.h>

#include "dem/model/errors.hpp"
#include "dem/model/limits.hpp"
#include "dem/model/text.hpp"
#include "dem/options/read_job.hpp"
#include "dem/options/read_shape.hpp"
#include "dem/options/values.hpp"

namespace grainpack {
namespace {

/// It goes into one line of a file's remarks, and into the comments of decks.
constexpr std::size_t longest_species_name = 40;

bool has_own_sizes(const Settings& table) {
  return std::ranges::any_of(table.all(),
                             [](const auto& entry) { return entry.first->choice == "sizes"; });
}

/// A species with sizes of its own takes none of the job's options for sizes, such as a trim.
bool inherits(const Settings& table, const Option& option) {
  if (option.name == "unit") return true;
  if (option.group == "Sizes" && has_own_sizes(table)) return false;
  return table.find(option.name) == nullptr;
}

std::string read_name(const Settings& table, std::span<const Species> earlier) {
  const Setting* setting = table.find("name");
  std::string name =
      setting != nullptr ? std::string(trim(setting->text())) : fmt::to_string(earlier.size() + 1);
  const Setting& place = setting != nullptr ? *setting : Setting{{name}, table.origin + ": name"};
  if (name.size() > longest_species_name || !is_species_name(name)) {
    place.refuse(
        fmt::format("a name has 1 to {} letters, digits, blanks and any of ._-+()/, and starts "
                    "with a letter or digit",
                    longest_species_name));
  }
  const auto is_same = [&](const Species& other) {
    return lower_case(other.name) == lower_case(name);
  };
  if (std::ranges::any_of(earlier, is_same)) place.refuse("an earlier species has this name");
  return name;
}

Species read_one_species(const Settings& settings, const Settings& table, const Job& job,
                         std::span<const Species> earlier, const Warn& warn) {
  Settings all;
  for (const auto& [option, setting] : settings.all()) {
    if (inherits(table, *option)) all.set(*option, *setting);
  }
  all.override_with(table);
  forbid(
      all, "diameters",
      "a list fixes its count, which a species' share or a layer decides; give sizes or a sieve");
  const std::string name = read_name(table, earlier);
  if (const Setting* density = table.find("density");
      density != nullptr && positive_number(*density) < least_likely_density)
    warn(fmt::format("{} {} counts as kg/m^3, where quartz has 2650", density->origin,
                     density->text()));
  Job own{.unit = job.unit, .container = job.container};
  read_sizes(all, own,
             [&](const std::string& text) { warn(fmt::format("species {}: {}", name, text)); });
  read_shape(all, own);
  for (const Species& other : earlier) {
    if (own.shape && other.shape && own.shape->definition == other.shape->definition)
      own.shape = other.shape;
  }
  return {{name, read_material(all, job.material)},
          own.sizes,
          own.shape,
          static_cast<std::uint32_t>(earlier.size() + 1)};
}

void warn_of_unused_options(const Settings& settings, const Warn& warn) {
  for (const auto& entry : settings.all()) {
    const Option& option = *entry.first;
    if (std::ranges::none_of(settings.tables_of("species"),
                             [&](const Settings& table) { return inherits(table, option); }))
      warn(fmt::format("{} has no effect, as every species has its own", entry.second->origin));
  }
}

}  // namespace

std::optional<ShapeClash> join_shapes(int dim, std::vector<Species>& all) {
  const auto shaped =
      std::ranges::find_if(all, [](const Species& own) { return own.shape != nullptr; });
  if (shaped == all.end()) return std::nullopt;
  const SharedShape first = shaped->shape;
  const SharedShape sphere = make_shape(define_clump(std::array{Grain{.radius = 1}}), dim);
  for (std::size_t k = 0; k < all.size(); ++k) {
    SharedShape& own = all[k].shape;
    if (!own) own = sphere;
    for (const Species& earlier : std::span(all).first(k)) {
      if (earlier.shape->definition == own->definition) own = earlier.shape;
    }
    if (own->definition != first->definition && !(first->is_clump() && own->is_clump()))
      return ShapeClash{k, static_cast<std::size_t>(shaped - all.begin())};
  }
  return std::nullopt;
}

double mass_share(const Setting& setting, std::string_view text) {
  const double share =
      number_in(setting, text.substr(0, text.size() - (text.ends_with('%') ? 1 : 0)));
  if (!(share > 0)) setting.refuse("a share must be above 0; leave out a species that has none");
  return share;
}

std::vector<Species> read_species(const Settings& settings, const Job& job, const Warn& warn) {
  const std::span<const Settings> tables = settings.tables_of("species");
  if (tables.empty()) {
    return {{{"", job.material},
             job.diameters.empty() ? job.sizes : sizes_like(job.diameters, job.container.dim()),
             job.shape}};
  }
  if (tables.size() > limits::mixed_species)
    throw InputError(fmt::format("{}: the limit is {} species",
                                 tables[limits::mixed_species].origin, limits::mixed_species));
  std::vector<Species> all;
  for (const Settings& table : tables)
    all.push_back(read_one_species(settings, table, job, all, warn));
  if (const std::optional<ShapeClash> clash = join_shapes(job.container.dim(), all)) {
    throw InputError(fmt::format(
        "{}: its shape differs from that of {}, and a bed has only one convex shape; give all "
        "species that shape, or mix spheres and clumps, which grainpack clump fits to any mesh",
        tables[clash->species].origin, all[clash->with].name));
  }
  warn_of_unused_options(settings, warn);
  return all;
}

}  // namespace grainpack
