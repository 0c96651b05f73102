#include "dem/packer.hpp"

#include "dem/options/settings.hpp"
#include "dem/report/summary.hpp"
#include "dem/run/bytes_of_file.hpp"
#include "dem/run/commands.hpp"
#include "dem/run/option_sets.hpp"
#include "dem/run/serialize.hpp"
#include "dem/shape/convex_sight.hpp"

namespace grainpack {
namespace {

/// Options override those of a job file, but can neither take one away nor change one of its
/// tables.
bool can_follow(const Estimate& estimate, const Settings& job_file, const Settings& flags) {
  if (estimate.layer) return !flags.tables_of("layers").empty();
  // A new density replaces any other.
  return estimate.solid_fraction || std::ranges::none_of(estimate.options, [&](const auto& change) {
           return std::holds_alternative<std::monostate>(change.second) &&
                  job_file.find(change.first) != nullptr;
         });
}

}  // namespace

std::size_t Specimen::count() const { return outcome_->report.packing.grains.size(); }

int Specimen::dim() const { return outcome_->report.packing.container.dim(); }

std::string Specimen::unit() const { return std::string(outcome_->report.packing.unit.name); }

std::vector<std::array<double, 3>> Specimen::positions() const {
  std::vector<std::array<double, 3>> positions;
  positions.reserve(count());
  for (const Grain& grain : outcome_->report.packing.grains) {
    positions.push_back({grain.position.x, grain.position.y, grain.position.z});
  }
  return positions;
}

std::vector<double> Specimen::radii() const {
  std::vector<double> radii(count());
  std::ranges::transform(outcome_->report.packing.grains, radii.begin(), &Grain::radius);
  return radii;
}

std::vector<std::uint64_t> Specimen::ids() const { return outcome_->report.packing.ids; }

std::vector<std::uint32_t> Specimen::species() const {
  std::vector<std::uint32_t> species = outcome_->report.packing.species;
  species.resize(count(), 1);
  return species;
}

std::vector<double> Specimen::densities() const {
  std::vector<double> densities = outcome_->report.packing.densities;
  densities.resize(count(), outcome_->report.material.density);
  return densities;
}

std::vector<std::uint64_t> Specimen::bodies() const {
  const Packing& packing = outcome_->report.packing;
  std::vector<std::uint64_t> bodies = packing.ids;
  for (std::size_t row = 0; row < packing.body_of.size(); ++row)
    bodies[row] = packing.bodies[packing.body_of[row]].id;
  return bodies;
}

std::vector<std::array<double, 4>> Specimen::orientations() const {
  const Packing& packing = outcome_->report.packing;
  std::vector<std::array<double, 4>> orientations(count(), {1, 0, 0, 0});
  for (std::size_t row = 0; row < packing.body_of.size(); ++row) {
    const auto& [w, v] = packing.bodies[packing.body_of[row]].orientation;
    orientations[row] = {w, v.x, v.y, v.z};
  }
  return orientations;
}

std::vector<std::array<double, 9>> Specimen::grain_surface() const {
  const Packing& packing = outcome_->report.packing;
  std::vector<std::array<double, 9>> triangles;
  if (!packing.is_convex()) return triangles;
  for (const auto& [a, b, c] : surface_of(*packing.shapes.front()))
    triangles.push_back({a.x, a.y, a.z, b.x, b.y, b.z, c.x, c.y, c.z});
  return triangles;
}

std::string Specimen::summary() const {
  const std::optional<double>& seconds = outcome_->total_seconds;
  return seconds ? summary_json(outcome_->report, *seconds) : inspect();
}

std::string Specimen::inspect() const { return inspect({}); }

std::string Specimen::inspect(const Options& options, const Listener& listener) const {
  return run_in_memory(outcome_->report, read_options(options, reading_options, "inspect"),
                       listener.warn, Measure::structure);
}

void Specimen::save(const std::filesystem::path& file, const Options& options) const {
  save(file, options, {});
}

void Specimen::save(const std::filesystem::path& file, const Options& options,
                    const Listener& listener) const {
  Options all{{"output", file.string()}};
  all.insert(all.end(), options.begin(), options.end());
  run_in_memory(outcome_->report, read_options(all, reading_options, "save"), listener.warn,
                Measure::if_needed);
}

std::string Specimen::picture(const Options& options, const Listener& listener) const {
  read_options(options, picture_options, "picture");
  return bytes_of_file("picture.png",
                       [&](const std::filesystem::path& path) { save(path, options, listener); });
}

std::string Specimen::serialize() const { return bytes_of_bed(*outcome_); }

Specimen deserialize(std::string_view bytes) {
  return Specimen(std::make_shared<Outcome>(bed_of_bytes(bytes)));
}

Options amended(Options options, const Estimate& estimate) {
  for (const auto& change : estimate.options) {
    std::erase_if(options,
                  [&](const auto& option) { return option_name(option.first) == change.first; });
    std::visit(
        [&]<class Value>(const Value& value) {
          if constexpr (!std::is_same_v<Value, std::monostate>)
            options.emplace_back(change.first, value);
        },
        change.second);
  }
  return options;
}

Specimen pack(const Options& options, const Listener& listener) {
  Arguments arguments;
  Options flags;
  for (const auto& option : options) {
    if (option.first != "job") {
      flags.push_back(option);
    } else if (const auto* file = std::get_if<std::string>(&option.second)) {
      arguments = {read_job_file(*file), *file};
    } else {
      throw InputError("job must be the name of a TOML file");
    }
  }
  const Settings job_file = arguments.settings;
  const Settings given = read_options(flags, packing_options, "pack");
  arguments.settings.override_with(given);
  try {
    return Specimen(std::make_shared<Outcome>(run_pack(arguments, listener, OutputFile::optional)));
  } catch (const Unreachable& error) {
    if (can_follow(error.estimate(), job_file, given)) throw;
    Estimate numbers = error.estimate();
    numbers.options.clear();
    throw Unreachable(error.what(), std::move(numbers));
  }
}

Specimen load(const std::filesystem::path& file, const Options& options, const Listener& listener) {
  const Arguments arguments{read_options(options, reading_options, "load"), file};
  return Specimen(std::make_shared<Outcome>(run_load(arguments, listener.warn, Measure::basics)));
}

Specimen from_arrays(const GrainArrays& arrays, const Options& options, const Listener& listener) {
  const Settings settings = read_options(options, array_options, "from_arrays");
  return Specimen(std::make_shared<Outcome>(run_arrays(arrays, settings, listener.warn)));
}

}  // namespace grainpack
