#pragma once

#include "dem/job/layers.hpp"
#include "dem/job/packing.hpp"
#include "dem/job/run.hpp"
#include "dem/measure/mechanics.hpp"
#include "dem/measure/statistics.hpp"
#include "dem/measure/structure.hpp"
#include "dem/measure/wind_up.hpp"
#include "dem/model/grain.hpp"

namespace grainpack {

/// What it takes to make a packing again. Empty if it came from another program.
struct Recipe {
  /// Of grainpack.
  std::string version;
  /// Options of `pack` with their values, the seed among them.
  std::vector<std::pair<std::string, std::string>> options;

  bool operator==(const Recipe&) const = default;
};

/// For each row of a file, the number of its body if it has one.
using BodyColumn = std::vector<std::optional<std::uint64_t>>;

/// The file that a packing was read from.
struct Source {
  std::string name;
  /// What it says of its grains and the packing does not keep.
  std::vector<std::string> losses;
  /// False if none was known or needed. A box round the grains then stands in, and nothing is
  /// measured.
  bool has_container = true;
  /// Whether it gives all grains one unusual density in a column, and not as a part of a material.
  bool lists_density = false;
  /// The one that it names, before any option changed it.
  std::optional<Material> material;
  std::vector<NamedMaterial> materials;
  /// Whether it, or an option, says that its grains are not spheres. Numbers of bodies alone do
  /// not.
  bool names_shape = false;
  /// Whether one of them gives the shape itself. If not, a template is a body as it lies in the
  /// bed.
  bool has_template = false;
  /// Numbers of bodies that made no clumps. A table keeps them.
  BodyColumn body_column;
  /// Whether an option gave Young's modulus.
  bool has_given_modulus = false;
  /// Of its bodies, if the packing was then tiled or cut.
  std::optional<Index> count_read;
};

struct SpeciesContent {
  /// Its number, if it has none.
  std::string name;
  /// Of bodies.
  Index count = 0;
  double mass_share = 0;
  double volume_share = 0;
};

/// All that the writers draw on.
struct PackingReport {
  Packing packing;
  Statistics statistics;
  /// Without iterations if the packing was read from a file.
  Run run;
  Material material;
  Recipe recipe;
  std::optional<SizeDistribution> asked_sizes;
  /// If it is not here, a writer that needs it measures it.
  std::optional<Structure> structure;
  /// If the packing's state bears a load.
  std::optional<Mechanics> mechanics;
  /// The host threads that writers may use. 0 means all.
  int threads = 0;
  /// Only for a packing that was read.
  std::optional<Source> source;
  /// For a bed with friction. If it is not here, a writer that needs it fits it.
  std::optional<WindUp> wind_up;
  /// Of a job that has layers.
  std::vector<LayerContent> layers;
  /// Kept for a part, whose summary one process writes alone.
  std::optional<std::vector<SpeciesContent>> species;
};

inline Structure structure_of(const PackingReport& report) {
  if (report.structure) return *report.structure;
  return measure_structure(report.packing, report.statistics.contact_gap, report.threads);
}

/// Without velocities if the bed has no friction.
inline WindUp wind_up_of(const PackingReport& report) {
  if (report.wind_up) return *report.wind_up;
  return report.packing.has_friction ? fit_wind_up(report.packing, report.material, report.threads)
                                     : WindUp{};
}

}  // namespace grainpack
