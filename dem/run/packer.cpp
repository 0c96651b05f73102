#include "dem/packer.hpp"

#include "dem/io/packing_outputs.hpp"
#include "dem/options/settings.hpp"
#include "dem/report/summary.hpp"
#include "dem/run/commands.hpp"
#include "dem/run/option_sets.hpp"

namespace grainpack {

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

std::string Specimen::summary() const {
  const std::optional<double>& seconds = outcome_->total_seconds;
  return seconds ? summary_json(outcome_->report, *seconds) : inspect();
}

std::string Specimen::inspect() const {
  PackingReport report = outcome_->report;
  report.structure =
      measure_structure(report.packing, report.statistics.contact_gap, report.threads);
  return inspection_json(report);
}

void Specimen::save(const std::filesystem::path& file, const Options& options) const {
  save(file, options, {});
}

void Specimen::save(const std::filesystem::path& file, const Options& options,
                    const Listener& listener) const {
  Options all{{"output", file.string()}};
  all.insert(all.end(), options.begin(), options.end());
  const Settings settings = read_options(all, saving_options, "save");
  Outputs outputs(settings);
  add_packing_outputs(settings, outcome_->report, outputs);
  check_test(settings, outcome_->report.packing.state, outcome_->report.packing.container);
  warn_of_unrest(settings, outcome_->report, listener.warn);
  warn_of_losses(settings, outcome_->report, listener.warn);
  outputs.write();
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
  arguments.settings.override_with(read_options(flags, packing_options, "pack"));
  return Specimen(std::make_shared<Outcome>(run_pack(arguments, listener, OutputFile::optional)));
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
