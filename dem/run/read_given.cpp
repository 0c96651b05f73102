#include "dem/run/read_given.hpp"

#include <fmt/format.h>

#include <unordered_set>

#include "dem/io/load.hpp"
#include "dem/model/limits.hpp"
#include "dem/model/text.hpp"
#include "dem/options/read_job.hpp"
#include "dem/options/values.hpp"

namespace grainpack {
namespace {

void replace_option(Settings& settings, std::string_view name, Setting setting) {
  Settings one;
  one.set(find_option(name, name), std::move(setting));
  settings.override_with(one);
}

/// The options of the job that `inspect` would take for this file.
Settings settings_for_reading(const Settings& settings, const ParsedFile& parsed) {
  // A file of plain spheres, or with a shape of its own, leaves --shape to the new grains.
  const bool needs_shape = !parsed.shape && !parsed.names_clumps &&
                           (!parsed.body_column.empty() || !parsed.orientations.empty());
  Settings own;
  for (const auto& [option, setting] : settings.all()) {
    if (option->group != "Container" && option->group != "Material" && option->name != "unit" &&
        !(option->name == "shape" && needs_shape))
      continue;
    Setting copy = *setting;
    const std::size_t fitted = option->choice == "container" && option->name != "mesh"
                                   ? lower_case(copy.text()).rfind("auto")
                                   : std::string::npos;
    if (fitted != std::string::npos)
      copy.values[0].replace(fitted, 4, fmt::to_string(limits::most_length / 10));
    own.set(*option, std::move(copy));
  }
  return own;
}

std::uint64_t last_id(const Packing& bed) {
  std::uint64_t last = std::ranges::max(bed.ids);
  for (const Body& body : bed.bodies) last = std::max(last, body.id);
  return last;
}

/// `container` is that of a bed that was read before, where the settings have none.
GivenBed read_bed(const Settings& settings, const Setting& name, const Container* container,
                  const Warn& warn) {
  FormatFile file = find_format(name.text(), Access::read);
  file.path = name.path_of(file.path);
  ParsedFile parsed = file.format->read(input_file(settings, file.path));
  Settings own = settings_for_reading(settings, parsed);
  if (container != nullptr && find_container(settings) == nullptr) {
    change_unit(parsed, read_unit(settings));
    parsed.container = *container;
    parsed.periodic_known = true;
    parsed.is_cell = false;
    own.erase("obstacle");
    own.erase("mesh-unit");
  }
  PackingReport report =
      load(std::move(parsed), fmt::format("{} {}", name.origin, name.text()), own, warn);
  if (last_id(report.packing) > UINT64_MAX / 4)
    name.refuse("its ids leave no room for those of other grains; number them from 1");
  for (const std::string& loss : report.source->losses)
    warn(fmt::format("{}: {}", name.text(), loss));
  return {std::move(report.packing), report.material};
}

/// Of the rows, or of the bodies, among which a sphere is one.
bool share_an_id(const Packing& a, const Packing& b, bool of_bodies) {
  const auto id_of = [&](const Packing& bed, Index row) {
    return of_bodies && !bed.bodies.empty() ? bed.bodies[bed.body_of[row]].id : bed.ids[row];
  };
  std::unordered_set<std::uint64_t> taken;
  for (Index row = 0; row < a.count(); ++row) taken.insert(id_of(a, row));
  for (Index row = 0; row < b.count(); ++row) {
    if (taken.contains(id_of(b, row))) return true;
  }
  return false;
}

/// Two beds that both count from 1 cannot both keep their ids.
void number_apart(const Packing& fixed, Packing& start, const Warn& warn) {
  if (!share_an_id(fixed, start, false) && !share_an_id(fixed, start, true)) return;
  const std::uint64_t shift = last_id(fixed) + (std::ranges::min(start.ids) == 0 ? 1 : 0);
  for (std::uint64_t& id : start.ids) id += shift;
  for (Body& body : start.bodies) body.id += shift;
  warn(fmt::format(
      "the beds of --start and --fixed have ids in common, so those of the start are raised by {}",
      shift));
}

void warn_of_default_material(const Settings& settings, const GivenBeds& given, const Warn& warn) {
  const auto is_material = [](const auto& entry) { return entry.first->group == "Material"; };
  const bool adds_grains = !given.start || has_new_grains(settings);
  if (!adds_grains || given.first()->packing.materials.empty() ||
      !settings.tables_of("species").empty() || std::ranges::any_of(settings.all(), is_material))
    return;
  warn(
      "each species of the bed has its own material, and the new grains get the default one; to "
      "give them another, make them a [[species]] in a job file");
}

}  // namespace

Job read_job_with_beds(const Settings& settings, const Warn& warn) {
  Settings all = settings;
  GivenBeds given;
  for (const auto& [name, bed] : {std::pair{"start", &given.start}, {"fixed", &given.fixed}}) {
    const Setting* setting = settings.find(name);
    if (setting == nullptr) continue;
    *bed = read_bed(all, *setting, given.start ? &given.start->packing.container : nullptr, warn);
    replace_option(all, "unit", {{std::string((*bed)->packing.unit.name)}, "--unit"});
  }
  if (given.first() == nullptr) return read_job(settings, warn);
  if (given.start && given.fixed) number_apart(given.fixed->packing, given.start->packing, warn);
  warn_of_default_material(settings, given, warn);
  if (given.start && given.start->packing.fixed_rows > 0) {
    warn(fmt::format("{} has {} grains that were fixed, and these may now move too",
                     settings.find("start")->text(), given.start->packing.fixed_rows));
  }
  if (settings.find("sieve") == nullptr && settings.find("diameters") == nullptr)
    all.erase("encoding");
  return read_job(all, warn, given);
}

}  // namespace grainpack
