// DEM-Engine's table of clumps. A type is the template at one size, in its principal frame.
#include <map>

#include "dem/io/formats/write_rows.hpp"
#include "dem/io/solvers/clump_masses.hpp"
#include "dem/io/solvers/solvers.hpp"
#include "dem/job/bodies.hpp"
#include "dem/model/errors.hpp"
#include "dem/options/outputs.hpp"
#include "dem/sieve/clump_file.hpp"
#include "lm_optimizer/platform/files.hpp"

namespace grainpack {
namespace {

/// Numbers the pairs of size and density that occur, and tells each body's.
struct ClumpTypes {
  explicit ClumpTypes(const PackingReport& report) {
    const std::vector<double> densities = body_densities(report);
    std::map<std::pair<float, double>, std::size_t> places;
    for (Index b = 0; b < report.packing.body_count(); ++b) {
      // Bodies that were read differ in their last digits.
      const auto size = static_cast<float>(report.packing.whole(b).radius);
      const auto [place, is_new] = places.try_emplace({size, densities[b]}, examples.size());
      if (is_new) examples.emplace_back(report.packing.whole(b).radius, densities[b]);
      of_body.push_back(place->second);
    }
  }

  /// The equivalent radius and the density of each.
  std::vector<std::pair<double, double>> examples;
  std::vector<std::size_t> of_body;
};

SharedShape template_of(const Packing& packing) {
  return packing.shapes.empty() ? make_shape({"clump", {0, 0, 0, 1}}, 3) : packing.shapes.front();
}

std::string template_text(const Packing& packing) {
  const SharedShape shape = template_of(packing);
  std::vector<Grain> spheres = shape->spheres;
  for (Grain& sphere : spheres)
    sphere = {0.5 * rotate(inverse(shape->principal), sphere.position), sphere.radius / 2};
  return clump_file_text(spheres);
}

std::string types_text(const PackingReport& report) {
  const Vec3 gyration = template_of(report.packing)->gyration;
  std::string text = "clump_type,scale,mass,Ixx,Iyy,Izz\n";
  std::size_t type = 0;
  for (const auto& [given, density] : ClumpTypes(report).examples) {
    const double radius = given * report.packing.unit.metres();
    const double mass = density * grain_volume(2 * radius, 3);
    const Vec3 inertia = mass * radius * radius * gyration;
    text += fmt::format("{:04},{},{},{},{},{}\n", type++, 2 * radius, mass, inertia.x, inertia.y,
                        inertia.z);
  }
  return text;
}

}  // namespace

void write_dem_engine(const std::filesystem::path& path, const PackingReport& report) {
  const Packing& packing = report.packing;
  const ClumpTypes types(report);
  lm::write_stream(path, [&](std::ostream& out) {
    out << "X,Y,Z,Qw,Qx,Qy,Qz,clump_type\n";
    for (Index b = 0; b < packing.body_count() && out; ++b) {
      const Vec3 centre = packing.unit.metres() * packing.whole(b).position;
      write_row(out, FMT_COMPILE("{},{},{}"), centre.x, centre.y, centre.z);
      write_quaternion(out, packing.bodies.empty() ? Quaternion{}
                                                   : packing.bodies[b].orientation *
                                                         packing.shapes.front()->principal);
      write_row(out, FMT_COMPILE(",{:04}\n"), types.of_body[b]);
    }
  });
}

void add_dem_engine_types(const std::filesystem::path& path, const PackingReport& report,
                          Outputs& outputs) {
  if (report.packing.shapes.size() > 1) {
    throw InputError(fmt::format("{} can hold clumps of one shape, and this bed has {}",
                                 path.string(), report.packing.shapes.size()));
  }
  if (path == "-" || lm::is_standard_output(path))
    throw InputError("dem-engine writes three files, so it needs a name, and not -");
  outputs.add(std::filesystem::path(path).replace_extension(".template.csv"),
              [&report](const std::filesystem::path& file) {
                lm::write_text(file, template_text(report.packing));
              });
  outputs.add(
      std::filesystem::path(path).replace_extension(".types.csv"),
      [&report](const std::filesystem::path& file) { lm::write_text(file, types_text(report)); });
}

}  // namespace grainpack
