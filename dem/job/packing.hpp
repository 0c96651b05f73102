#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "dem/geometry/container.hpp"
#include "dem/model/grain.hpp"
#include "dem/model/state.hpp"
#include "dem/model/units.hpp"
#include "dem/shape/grain_shape.hpp"
#include "lm_optimizer/exec/communicator.hpp"

namespace grainpack {

/// The tangential force of a contact. It is kept as a share of the normal force, so that it holds
/// in any unit.
struct Traction {
  /// Places in the packing; `first` is never the later one. At a wall, both are the grain's.
  std::uint32_t first;
  std::uint32_t second;
  /// Towards the first. It tells a pair's periodic images apart, and a grain's walls.
  std::array<float, 3> normal;
  /// On the first.
  std::array<float, 3> share;

  std::uint64_t grains() const { return std::uint64_t{first} << 32 | second; }
  bool operator==(const Traction&) const = default;
};

inline Vec3 widened(const std::array<float, 3>& v) { return {v[0], v[1], v[2]}; }
inline std::array<float, 3> narrowed(Vec3 v) {
  return {static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z)};
}

/// As a `Traction`, between rows of a bed that several processes share.
struct SharedTraction {
  Index first;
  Index second;
  std::array<float, 3> normal;
  std::array<float, 3> share;

  bool operator==(const SharedTraction&) const = default;
};

/// Where one process's grains stand in a bed that several share. Each has a run of whole bodies in
/// the order of their ids, with their rows, wherever they lie. A run may be empty.
struct BedPart {
  lm::Communicator* processes;
  /// Those of the processes before it.
  Index first_row = 0;
  Index first_body = 0;
  /// Of all processes.
  Index rows = 0;
  Index bodies = 0;
  /// In place of the packing's own: those whose first row is here, in rising order.
  std::vector<SharedTraction> tractions;
};

/// A grain that is not a single sphere. Its position is its centroid, and its radius that of the
/// sphere of equal volume.
struct Body : Grain {
  /// From its shape's frame to the world's.
  Quaternion orientation;
  std::uint64_t id = 0;
  /// A place among the packing's shapes.
  std::uint32_t shape = 0;

  bool operator==(const Body&) const = default;
};

/// Grains in a container. All lengths are in `unit`.
struct Packing {
  Container container;
  Unit unit;
  /// The rows of a table. A clump has one for each sphere, and a convex body has its sphere of
  /// equal volume.
  std::vector<Grain> grains;
  /// One per grain. Generated grains are numbered from 1.
  std::vector<std::uint64_t> ids;
  State state = State::free;
  /// The factor that all sizes took, over those asked for.
  double size_scale = 1;
  /// Counted from 1. Empty if all grains are of species 1.
  std::vector<std::uint32_t> species;
  /// In kg/m^3. Empty if all grains have the material's density.
  std::vector<double> densities;
  /// Whether grains reach above the fill height. It is then no lid, and only what lies below it
  /// is measured.
  bool is_cut = false;
  /// Whether friction holds the grains. The tractions that are not zero are then listed, in rising
  /// order of their grains.
  bool has_friction = false;
  std::vector<Traction> tractions;
  /// These three are empty for single spheres. The shapes are all clumps, or one convex shape.
  std::vector<SharedShape> shapes;
  std::vector<Body> bodies;
  /// For each row, the place of its body.
  std::vector<std::uint32_t> body_of;
  /// Of each species, if the job named them. They then replace the bed's material, but for gravity.
  std::vector<NamedMaterial> materials;
  /// The first so many rows are held where they are, by forces from outside.
  Index fixed_rows = 0;
  /// If set, the grains are one process's part of the bed, and whatever measures or writes it is
  /// collective.
  std::optional<BedPart> part;

  lm::Communicator& processes() const { return lm::or_alone(part ? part->processes : nullptr); }

  /// Of rows.
  Index count() const { return static_cast<Index>(grains.size()); }
  Index body_count() const { return bodies.empty() ? count() : std::ssize(bodies); }
  bool has_clumps() const { return !shapes.empty() && shapes.front()->is_clump(); }
  bool is_convex() const { return !shapes.empty() && !has_clumps(); }
  const GrainShape& shape_of(const Body& body) const { return *shapes[body.shape]; }
  /// A single sphere counts as a body of its own.
  Index body_place(Index row) const { return bodies.empty() ? row : body_of[row]; }
  const Grain& whole(Index body) const { return bodies.empty() ? grains[body] : bodies[body]; }

  std::uint32_t species_of(Index grain) const { return species.empty() ? 1 : species[grain]; }
  /// The highest number. A lower one may have no grains.
  std::uint32_t species_count() const { return species.empty() ? 1 : std::ranges::max(species); }
  const Material& material_of(Index grain, const Material& material) const {
    // NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): no caller passes a temporary.
    return materials.empty() ? material : materials[species_of(grain) - 1].material;
  }
  double density_of(Index grain, const Material& material) const {
    return densities.empty() ? material.density : densities[grain];
  }

  bool has_lid() const { return traits(state).has_lid && !is_cut; }
  /// Whether a point counts in the measures.
  bool is_measured(Vec3 point) const {
    return !is_cut || point[container.up] <= container.filled_bounds().high[container.up];
  }

  /// The container, with a fill height only if that is a wall.
  Container vessel() const {
    Container walls = container;
    if (!has_lid()) walls.fill_height.reset();
    return walls;
  }
};

}  // namespace grainpack
