// The model part of Kratos's DEM application: one node and one element for each grain.
#include "dem/io/formats/write_rows.hpp"
#include "dem/io/solvers/solvers.hpp"
#include "lm_optimizer/platform/files.hpp"

namespace grainpack {

void write_kratos(const std::filesystem::path& path, const PackingReport& report) {
  const Packing& packing = report.packing;
  const Material& material = report.material;
  const std::vector<std::uint64_t> ids = positive_int_ids(packing);
  lm::write_stream(path, [&](std::ostream& out) {
    out << fmt::format(
        "// grainpack: lengths in {}, material in SI units\n\nBegin Properties 1\n"
        "PARTICLE_DENSITY {}\nYOUNG_MODULUS {}\nPOISSON_RATIO {}\nEnd Properties\n\nBegin Nodes\n",
        packing.unit.name, material.density, material.young, material.poisson);
    for (Index i = 0; i < packing.count(); ++i) {
      const Vec3& centre = packing.grains[i].position;
      write_row(out, FMT_COMPILE("{} {} {} {}\n"), ids[i], centre.x, centre.y, centre.z);
    }
    out << "End Nodes\n\nBegin Elements "
        << (packing.container.dim() == 3 ? "SphericParticle3D\n" : "CylinderParticle2D\n");
    for (const std::uint64_t id : ids) write_row(out, FMT_COMPILE("{} 1 {}\n"), id, id);
    out << "End Elements\n\nBegin NodalData RADIUS\n";
    for (Index i = 0; i < packing.count(); ++i) {
      // The 0 says that the value is not a fixed degree of freedom.
      write_row(out, FMT_COMPILE("{} 0 {}\n"), ids[i], packing.grains[i].radius);
    }
    out << "End NodalData\n\nBegin SubModelPart DEMParts_grains\n";
    for (const std::string_view list : {"SubModelPartNodes", "SubModelPartElements"}) {
      out << "Begin " << list << '\n';
      for (const std::uint64_t id : ids) write_row(out, FMT_COMPILE("{}\n"), id);
      out << "End " << list << '\n';
    }
    out << "End SubModelPart\n";
  });
}

}  // namespace grainpack
