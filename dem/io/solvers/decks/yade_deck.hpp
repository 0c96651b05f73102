// The parts of the YADE deck that its tests share.
#pragma once

#include "dem/io/solvers/decks/scene.hpp"

namespace grainpack {

/// The constants, the materials and the grains. `material_class` is that of the grains, with any
/// arguments of its own.
std::string yade_grains(const Scene& scene, const PackingReport& report, const std::string& file,
                        std::string_view material_class = "wrapper.FrictMat");

/// Goes on from there to a bed that is ready to run, with its walls and its tangential forces.
std::string yade_contacts(const Scene& scene, const PackingReport& report);

/// The same from the first line on, for cubes and convex meshes.
std::string yade_polyhedra(const Scene& scene, const PackingReport& report,
                           const std::string& file);

/// Empty without a periodic axis.
std::string yade_cell(const Scene& scene);
std::vector<Triangle> yade_tube(const Scene& scene);
/// They are of the material FACET.
std::string yade_facets(const Scene& scene, const std::vector<Triangle>& triangles);

}  // namespace grainpack
