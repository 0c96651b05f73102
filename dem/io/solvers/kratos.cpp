// The model part of Kratos's DEM application: one node and one element for each grain.
#include "dem/io/formats/write_rows.hpp"
#include "dem/io/solvers/grain_materials.hpp"
#include "dem/io/solvers/solvers.hpp"
#include "lm_optimizer/platform/files.hpp"

namespace grainpack {
namespace {

void write_kratos_part(std::ostream& out, std::string_view name,
                       const std::vector<std::uint64_t>& ids) {
  out << "\nBegin SubModelPart " << name << '\n';
  for (const std::string_view list : {"SubModelPartNodes", "SubModelPartElements"}) {
    out << "Begin " << list << '\n';
    for (const std::uint64_t id : ids) write_row(out, FMT_COMPILE("{}\n"), id);
    out << "End " << list << '\n';
  }
  out << "End SubModelPart\n";
}

}  // namespace

std::vector<std::string> kratos_part_names(const GrainMaterials& materials) {
  if (materials.size() == 1 && materials.begin()->first.species == 1) return {"DEMParts_grains"};
  std::vector<std::string> names;
  std::map<std::uint32_t, int> densities_so_far;
  for (const auto& [material, grains] : materials) {
    const int number = ++densities_so_far[material.species];
    names.push_back(fmt::format("DEMParts_species_{}{}", material.species,
                                number == 1 ? "" : fmt::format("_{}", number)));
  }
  return names;
}

void write_kratos(const std::filesystem::path& path, const PackingReport& report) {
  const Packing& packing = report.packing;
  const std::vector<std::uint64_t> ids = positive_int_ids(packing.ids, packing.processes());
  const GrainMaterials materials = grain_materials(report);
  lm::write_stream(path, [&](std::ostream& out) {
    out << fmt::format("// grainpack: lengths in {}, material in SI units\n\n", packing.unit.name);
    std::vector<std::uint32_t> properties(ids.size());
    std::uint32_t number = 0;
    for (const auto& [material, grains] : materials) {
      const Material& own = packing.material_of(grains.front(), report.material);
      out << fmt::format(
          "Begin Properties {}\nPARTICLE_DENSITY {}\nYOUNG_MODULUS {}\nPOISSON_RATIO {}\n"
          "End Properties\n\n",
          ++number, material.density, own.young, own.poisson);
      for (const Index i : grains) properties[i] = number;
    }
    out << "Begin Nodes\n";
    for (Index i = 0; i < packing.count(); ++i) {
      const Vec3& centre = packing.grains[i].position;
      write_row(out, FMT_COMPILE("{} {} {} {}\n"), ids[i], centre.x, centre.y, centre.z);
    }
    out << "End Nodes\n\nBegin Elements "
        << (packing.container.dim() == 3 ? "SphericParticle3D\n" : "CylinderParticle2D\n");
    for (Index i = 0; i < packing.count(); ++i) {
      write_row(out, FMT_COMPILE("{} {} {}\n"), ids[i], properties[i], ids[i]);
    }
    out << "End Elements\n\nBegin NodalData RADIUS\n";
    for (Index i = 0; i < packing.count(); ++i) {
      // The 0 says that the value is not a fixed degree of freedom.
      write_row(out, FMT_COMPILE("{} 0 {}\n"), ids[i], packing.grains[i].radius);
    }
    out << "End NodalData\n";

    const std::vector<std::string> names = kratos_part_names(materials);
    auto name = names.begin();
    for (const auto& [material, grains] : materials) {
      std::vector<std::uint64_t> members(grains.size());
      std::ranges::transform(grains, members.begin(), [&](Index i) { return ids[i]; });
      write_kratos_part(out, *name++, members);
    }
  });
}

}  // namespace grainpack
