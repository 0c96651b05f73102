#include <fmt/format.h>

#include "dem/files/mesh_file.hpp"
#include "dem/io/flow/flow_files.hpp"
#include "dem/io/flow/flow_limits.hpp"
#include "lm_optimizer/platform/files.hpp"

namespace grainpack {
namespace {

constexpr int grains_stl_format = 1;

using StlVector = std::array<float, 3>;

/// Calls `visit` with the corners of each triangle, as the file has them. Where rounding merges
/// two, the edge between them has collapsed, and the surface is closed without its triangles.
template <class Visit>
void for_each_stl_facet(const Shell& shell, double scale, const Visit& visit) {
  for (const Shell::Face& face : shell.faces) {
    const auto corner = [&](int k) { return narrowed(scale * shell.vertices[face[k]]); };
    const std::array corners{corner(0), corner(1), corner(2)};
    if (corners[0] != corners[1] && corners[1] != corners[2] && corners[2] != corners[0])
      visit(corners);
  }
}

}  // namespace

void write_grains_stl(const std::filesystem::path& path, const PackingReport& report,
                      const SurfaceOptions& options, PeriodicFaces faces, Unit unit) {
  const BedSurface surface(report.packing, options, report.threads);
  const double scale = convert(1, report.packing.unit, unit);
  // The count comes first, and a pipe cannot go back to it.
  std::uint32_t count = 0;
  surface.for_each_shell(faces, [&](const Shell& shell) {
    for_each_stl_facet(shell, scale, [&](const auto& /*corners*/) { ++count; });
  });
  lm::write_stream(path, [&](std::ostream& out) {
    out << fmt::format("{:<80}",
                       fmt::format("grainpack format={} unit={} shrink={:g} bridge={:g}",
                                   grains_stl_format, unit.name, options.shrink, options.bridge));
    out.write(reinterpret_cast<const char*>(&count), sizeof count);
    std::string bytes;
    surface.for_each_shell(faces, [&](const Shell& shell) {
      bytes.clear();
      for_each_stl_facet(shell, scale, [&](const std::array<StlVector, 3>& corners) {
        const auto& [a, b, c] = corners;
        const Vec3 normal = normalized(area_vector({widened(a), widened(b), widened(c)}));
        const std::array facet{narrowed(normal), a, b, c};
        bytes.append(reinterpret_cast<const char*>(facet.data()), sizeof facet).append(2, '\0');
      });
      out << bytes;
    });
  });
}

void write_patches_stl(const std::filesystem::path& path, std::span<const Patch> patches,
                       double scale) {
  lm::write_stream(path, [&](std::ostream& out) {
    for (const Patch& patch : patches) {
      std::vector<Triangle> triangles = patch.triangles;
      for (auto& [a, b, c] : triangles)
        std::tie(a, b, c) = std::tuple(scale * a, scale * b, scale * c);
      out << fmt::format("solid {0}\n{1}endsolid {0}\n", patch.name, stl_facets(triangles));
    }
  });
}

Outputs::Write stl_writer(const Settings& settings, const PackingReport& report) {
  read_surface_options(settings, report.packing);
  return [settings, &report](const std::filesystem::path& path) {
    write_grains_stl(path, report, read_surface_options(settings, report.packing),
                     PeriodicFaces::cut, report.packing.unit);
  };
}

}  // namespace grainpack
