#include "dem/files/packing_json.hpp"
#include "dem/job/whole_bed.hpp"
#include "dem/measure/core_porosity.hpp"
#include "dem/report/species_report.hpp"
#include "dem/report/summary.hpp"

namespace grainpack {
namespace {

/// The figures of one shape are for an equivalent diameter of 1.
Json bodies_json(const PackingReport& report) {
  const Packing& packing = report.packing;
  const GrainShape& first = *packing.shapes.front();
  Json shape{{"name", first.definition.name}, {"templates", packing.shapes.size()}};
  if (packing.shapes.size() == 1) {
    shape.update({{"width", first.width() / 2},
                  {"extents", triple(0.5 * first.extents)},
                  {"inertia_over_mass", triple(0.25 * first.gyration)}});
  }
  const OrientationOrder& order = report.statistics.orientation;
  Json json{{"shape", shape},
            {"touching_bodies", report.statistics.touching_bodies},
            {"nematic_order", order.nematic},
            {"director", triple(order.director)},
            {"cubatic_order", order.cubatic}};
  if (packing.has_clumps()) json["spheres"] = rows_in_bed(packing);
  return json;
}

void add_mixture(const PackingReport& report, Json& json) {
  const std::vector<NamedMaterial>& materials = report.packing.materials;
  for (const SpeciesContent& species : species_contents(report)) {
    Json& list = json["species"];
    list.push_back({{"name", species.name},
                    {"count", species.count},
                    {"mass_share", species.mass_share},
                    {"volume_share", species.volume_share}});
    if (list.size() <= materials.size())
      list.back()["material"] = material_json(materials[list.size() - 1].material);
  }
  if (report.packing.fixed_rows > 0) json["fixed_rows"] = report.packing.fixed_rows;
  for (const auto& [top, count, fraction] : report.layers) {
    json["layers"].push_back({{"top", top},
                              {"count", count},
                              {"solid_fraction", fraction},
                              {"void_ratio", 1 / fraction - 1}});
  }
}

Json measured_json(const PackingReport& report) {
  const Statistics& statistics = report.statistics;
  const double fraction = statistics.solid_fraction;
  Json json = packing_json(report.packing);
  json.update({{"solid_fraction", fraction},
               {"porosity", 1 - fraction},
               {"void_ratio", 1 / fraction - 1},
               {"max_overlap", statistics.max_overlap},
               {"contact_gap", statistics.contact_gap},
               {"coordination", statistics.coordination},
               {"mean_coordination", statistics.mean_coordination},
               {"mechanical_coordination", statistics.mechanical_coordination},
               {"rattler_fraction", statistics.rattler_fraction},
               {"diameters",
                {{"min", statistics.smallest_diameter},
                 {"d10", statistics.d10},
                 {"d50", statistics.d50},
                 {"d90", statistics.d90},
                 {"max", statistics.largest_diameter}}}});
  if (!report.packing.shapes.empty()) json.update(bodies_json(report));
  add_mixture(report, json);
  if (const auto& mechanics = report.mechanics) {
    const auto& stress = mechanics->stress;
    json.update({{"stress", {triple(stress[0]), triple(stress[1]), triple(stress[2])}},
                 {"mean_stress", mechanics->mean_stress},
                 {"mean_contact_force", mechanics->mean_contact_force},
                 {"unbalanced_force_ratio", mechanics->unbalanced_force_ratio},
                 {"material", material_json(report.material)}});
    if (traits(report.packing.state).bears_load) {
      const Friction friction = friction_of(report.material, report.packing.state);
      json.update({{"friction", friction.between_grains},
                   {"wall_friction", friction.at_walls},
                   {"sliding_fraction", mechanics->sliding_fraction},
                   {"unbalanced_torque_ratio", mechanics->unbalanced_torque_ratio}});
    }
    // In another program's bed, friction and weight are unknown, and so is the balance.
    if (!traits(report.packing.state).bears_load) json.erase("unbalanced_force_ratio");
  }
  return json;
}

Json profile_json(const Profile& profile, const char* along, const char* quantity) {
  return {{"bin_width", profile.bin_width}, {along, profile.at}, {quantity, profile.values}};
}

Json number_or_null(std::optional<double> value) { return value ? Json(*value) : Json(); }

Json radial_json(const Profile& profile, const Container& container, double diameter) {
  Json json = profile_json(profile, "distance", "porosity");
  for (const char* list : {"distance_in_diameters", "radius", "correlations"})
    json[list] = Json::array();
  for (const double distance : profile.at) {
    json["distance_in_diameters"].push_back(distance / diameter);
    json["radius"].push_back(RadialSpan(container).outer - distance);
  }
  return json;
}

Json correlations_json(const Correlations& correlations) {
  Json list = Json::array();
  for (const MeanCorrelation& correlation : correlations.mean) {
    list.push_back({{"source", correlation.source},
                    {"grains", correlation.grains},
                    {"tube_to_particle_ratio", correlations.ratio},
                    {"porosity", correlations.porosity_by(correlation)}});
  }
  return list;
}

Json pores_json(const Container& container, const Structure& structure) {
  const double diameter = structure.sauter_diameter;
  const Correlations& correlations = structure.correlations;
  Json json{{"least_gap", number_or_null(structure.least_gap.grains)},
            {"least_wall_gap", number_or_null(structure.least_gap.walls)},
            {"core_porosity", nullptr},
            {"core", nullptr},
            {"radial_porosity", radial_json(structure.radial_porosity, container, diameter)},
            {"correlations", correlations_json(correlations)}};
  if (const std::optional<Core>& core = structure.core) {
    json["core_porosity"] = core->porosity;
    json["core"] = {{"min", triple(core->bounds.low)},
                    {"max", triple(core->bounds.high)},
                    {"margin_in_diameters", core->margin / diameter},
                    {"free_surface", core->has_free_surface},
                    {"exact", core->is_exact}};
  }
  if (!correlations.radial.at.empty()) {
    json["radial_porosity"]["correlations"].push_back(
        {{"source", de_klerk_source},
         {"bulk_porosity", correlations.bulk_porosity},
         {"porosity", correlations.radial.values}});
  }
  return json;
}

}  // namespace

std::string summary_json(const PackingReport& report, double total_seconds) {
  const Run& run = report.run;
  Json json = measured_json(report);
  json.update({{"state", name(report.packing.state)},
               {"size_scale", report.packing.size_scale},
               {"seed", run.seed},
               {"backend", name(run.backend)},
               {"processor", run.processor},
               {"processes", report.packing.processes().size()},
               {"solver", name(run.solver)},
               {"iterations", run.iterations()},
               {"inner_iterations", run.inner_iterations},
               {"seconds", {{"solve", run.solve_seconds}, {"total", total_seconds}}}});
  if (run.unbalanced_force_ratio && !json.contains("unbalanced_force_ratio")) {
    json["unbalanced_force_ratio"] = *run.unbalanced_force_ratio;
  }
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

std::string inspection_json(const PackingReport& report) {
  const Structure& structure = report.structure.value();
  const std::string order = report.packing.container.dim() == 3 ? "q6" : "psi6";
  const auto& fabric = structure.fabric;
  Json json = measured_json(report);
  json["diameters"]["mean"] = structure.mean_diameter;
  json["diameters"]["sauter"] = structure.sauter_diameter;
  json.update(
      {{"contacts", structure.contacts},
       {"overlaps", structure.overlaps},
       {"mean_overlap", structure.mean_overlap},
       {"fabric", {triple(fabric[0]), triple(fabric[1]), triple(fabric[2])}},
       {"anisotropy", structure.anisotropy},
       {order, structure.order.global},
       {"local_" + order, structure.order.local},
       {"crystalline_fraction", structure.order.crystalline_fraction},
       {"pair_correlation", profile_json(structure.pair_correlation, "r", "g")},
       {"porosity_by_height", profile_json(structure.porosity_by_height, "height", "porosity")},
       {"porosity_by_wall_distance",
        profile_json(structure.porosity_by_wall_distance, "distance", "porosity")}});
  json.update(pores_json(report.packing.container, structure));
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace grainpack
