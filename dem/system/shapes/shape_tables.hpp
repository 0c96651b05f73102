// What a particle system keeps of grains that are not spheres.
#pragma once

#include "dem/shape/convex_body.hpp"
#include "dem/system/contact_table.hpp"
#include "dem/system/shapes/clump_view.hpp"

namespace grainpack {

/// The system's rows are the clumps' spheres. The clumps keep the order that they had when they
/// were made, in which neighbours are near each other.
struct ClumpTable {
  ClumpTable(lm::Executor& exec, std::vector<SharedShape> of_batches, Index count, bool has_batches)
      : templates(std::move(of_batches)),
        ids_each(std::ranges::max(templates, {}, &GrainShape::rows)->rows()),
        spheres(exec),
        clumps(exec, "clumps"),
        links(exec, "members"),
        trial_poses(exec, count),
        trial_members(exec, count * ids_each) {
    std::vector<Grain> all;
    for (const SharedShape& clump : templates) {
      std::ranges::copy(clump->spheres, std::back_inserter(all));
      all.resize(all.size() + ids_each - clump->rows());
    }
    spheres.assign(all);
    if (has_batches) clumps.attach("batches", batches);
    if (templates.size() > 1) clumps.attach("sizes", sizes);
    clumps.attach("poses", poses);
    clumps.attach("ranks", ranks);
    clumps.attach("loose", loose);
    clumps.resize(count);
    links.attach("arms", members);
    links.resize(trial_members.size());
  }

  /// Before any scaling.
  ClumpView view(bool after_step = false) const {
    return {spheres.view(),
            ids_each,
            batches.view(),
            sizes.view(),
            (after_step ? trial_poses : poses).view(),
            (after_step ? trial_members : members).view()};
  }

  /// One for all, or one for each batch.
  std::vector<SharedShape> templates;
  /// The most spheres of any. Each template has so many places in `spheres`, and each clump so many
  /// ids.
  std::uint32_t ids_each;
  lm::Buffer<Grain> spheres;
  Table clumps;
  Table links;
  lm::Buffer<Pose> poses{clumps.exec()};
  /// The ids that the bounding spheres had.
  lm::Buffer<std::uint32_t> ranks{clumps.exec()};
  /// Empty if the system has no batches, and if there is one template.
  lm::Buffer<std::uint32_t> batches{clumps.exec()};
  lm::Buffer<std::uint32_t> sizes{clumps.exec()};
  /// 1 for those that are falling.
  lm::Buffer<std::uint32_t> loose{clumps.exec()};
  lm::Buffer<lm::Member> members{clumps.exec()};
  /// After the step last tried.
  lm::Buffer<Pose> trial_poses;
  lm::Buffer<lm::Member> trial_members;
};

/// What a pair of convex bodies remembers. Its first body is the one with the lower id. Checkpoints
/// hold these bytes.
struct alignas(16) ConvexContact {
  static constexpr int most_points = 4;

  /// Towards the first body. Zero for a pair that is new to the list.
  lm::Vector3<float> normal;
  /// Of the inflated bodies.
  float gap = 0;
  /// 0 if they are far apart.
  int count = 0;
  /// Points of the two shapes, in their own frames: the nearest ones, and some that were before.
  std::array<std::array<lm::Vector3<float>, 2>, most_points> points{};
};

/// The system's rows are the bodies' bounding spheres.
struct ConvexTable {
  ConvexTable(const GrainShape& convex, std::span<const double> equivalent_radii, Table& bodies,
              ContactTable& contact_table)
      : corners(bodies.exec(), convex.corners),
        radii(bodies.exec(), equivalent_radii),
        orientations(bodies.exec(), bodies.rows()),
        trial_orientations(bodies.exec(), bodies.rows()),
        contacts(bodies.exec()) {
    bodies.attach("orientations", orientations, &trial_orientations);
    contact_table.attach("convex", contacts);
  }

  lm::Buffer<Vec3> corners;
  /// By id, and before any scaling.
  lm::Buffer<double> radii;
  lm::Buffer<Quaternion> orientations;
  /// After the step last tried.
  lm::Buffer<Quaternion> trial_orientations;
  lm::Buffer<ConvexContact> contacts;
};

}  // namespace grainpack
