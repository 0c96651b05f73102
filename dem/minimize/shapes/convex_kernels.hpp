// The kernels between a system of convex bodies and the step solver.
#pragma once

#include "dem/contact/convex_walls.hpp"
#include "dem/minimize/sums.hpp"
#include "dem/system/shapes/shape_tables.hpp"
#include "lm_optimizer/sparse/point_sweep.hpp"

namespace grainpack {

/// Lengths are in equivalent radii.
struct ConvexMeasures {
  double thin_radius;
  double bounding_radius;
  /// A turn about each principal axis is scaled by how far it moves the surface outward.
  Quaternion principal;
  Vec3 levers;
  /// What the limit of a turn is scaled by.
  double least_lever;
};

struct ConvexBodies {
  /// Bodies count as apart from this many thin radii on, so that no rounding, and no other search
  /// for their nearest points, finds that they overlap.
  static constexpr double clearance = 1e-7;
  /// In thin radii. With less lift, a normal takes more searches to turn. With more, it is less
  /// true where edges meet.
  static constexpr double lift = 0.06;
  /// A gap is found to this share of `depth`, or of an eighth of itself.
  static constexpr double precision = 0.02;

  /// Of the bounding spheres.
  Contacts contacts;
  View<const std::uint32_t> ids;
  View<const Quaternion> orientations;
  ConvexCore core;
  ConvexMeasures measures;
  /// By id, and the factor of those and of the padding.
  View<const double> radii;
  double size;
  /// The reach of the linear model, in thin radii.
  double near;
  /// The least overlap that matters, in the same.
  double depth;

  LM_HOST_DEVICE double thin_radius(Index i) const {
    return size * radii[ids[i]] * measures.thin_radius;
  }

  /// With its padding and its inflation.
  LM_HOST_DEVICE ConvexBody body(Index i, double more_margin = 0) const {
    return {core, orientations[i], size * radii[ids[i]],
            size * contacts.wall_clearance + contacts.inflation * thin_radius(i) + more_margin};
  }

  LM_HOST_DEVICE double weight(Index i, Index j) const {
    return 2 / (1 / contacts.scale(i) + 1 / contacts.scale(j));
  }

  LM_HOST_DEVICE ApproachLimits limits(double span, double last_gap = 0) const {
    return {near * span, precision * std::max(depth * span, std::abs(last_gap) / 8),
            lift * span / 2};
  }

  LM_HOST_DEVICE Overlaps overlap_of(double gap, double span, double stiffness) const {
    const Response spring = LinearLaw()({-gap, stiffness});
    return {spring.cost, spring.push * span, gap < (clearance - contacts.inflation) * span ? 1 : 0};
  }

  /// Calls `visit(body, touch)` for each point of body i that is near a wall.
  template <class Visit>
  LM_HOST_DEVICE void for_each_wall_touch(Index i, Visit visit) const {
    if (contacts.wall_count[i] == 0) return;
    const ConvexBody own = body(i, contacts.wall_clearance);
    const WallTouches touches(contacts.walls, contacts.grains[i].position, own,
                              own.size * (measures.bounding_radius - core.margin()) + own.margin,
                              limits(thin_radius(i)));
    for (int k = 0; k < touches.count(); ++k) visit(own, touches[k]);
  }
};

struct ConvexOverlaps : Overlaps {
  /// Over the thickness of the thinner body.
  double deepest = 0;

  LM_HOST_DEVICE void operator+=(const ConvexOverlaps& more) {
    Overlaps::operator+=(more);
    deepest = std::max(deepest, more.deepest);
  }
};

/// Brings each listed pair's contact up to date, and returns its overlap.
struct ApproachPairs {
  /// In thin radii: an earlier point is kept until its two ends have slid so far apart, or a newer
  /// one is so near.
  static constexpr double most_slide = 0.2;
  static constexpr double least_spacing = 0.2;

  ConvexBodies bodies;
  View<const ContactRecord> records;
  View<ConvexContact> contacts;
  bool only_new;

  LM_HOST_DEVICE ConvexOverlaps operator()(Index pair) const {
    const PairList& pairs = bodies.contacts.pairs;
    Index i = lm::lower_bound(pairs.earlier.start, pair + 1) - 1;
    const Neighbor neighbor{pairs.earlier.entries[pair]};
    Index j = neighbor.grain();
    ConvexContact& contact = contacts[records[i].end_row - (pairs.earlier.start[i + 1] - pair)];
    const Vec3 known = in_double(contact.normal);
    if (i == j || (only_new && dot(known, known) > 0)) return {};
    const Grain own = bodies.contacts.grains[i];
    const Grain other = bodies.contacts.grains[j];
    Vec3 apart = pairs.separation(own, other, neighbor.image());
    if (bodies.ids[i] > bodies.ids[j]) {
      const Index later = i;
      i = j;
      j = later;
      apart = -1 * apart;
    }
    const double thinner = std::min(bodies.thin_radius(i), bodies.thin_radius(j));
    const double span = bodies.thin_radius(i) + bodies.thin_radius(j);
    const Vec3 guess = dot(known, known) > 0   ? known
                       : dot(apart, apart) > 0 ? apart
                                               : unit_vector(0);
    const ConvexBody first = bodies.body(i);
    const ConvexBody second = bodies.body(j);
    ApproachLimits limits = bodies.limits(2 * thinner, contact.count > 0 ? contact.gap : 0);
    limits.far = bodies.near * span;
    Approach found = approach(first, second, apart, normalized(guess), limits);
    contact.normal = in_single(found.normal);
    contact.gap = static_cast<float>(found.gap);
    if (found.gap > limits.far) {
      contact.count = 0;
      return {};
    }
    if (first.core.kind == ShapeKind::ellipsoid) {
      // On smooth bodies the normal gives the points, and more exactly than the search does.
      found.on_first = first.support(-1 * found.normal);
      found.on_second = second.support(found.normal);
    }
    keep_points(first, second, apart, found, thinner, limits.far, contact);
    return {bodies.overlap_of(found.gap, span, bodies.weight(i, j)), -found.gap / (2 * thinner)};
  }

 private:
  /// With one point, flat faces would rock from corner to corner.
  LM_HOST_DEVICE static void keep_points(const ConvexBody& first, const ConvexBody& second,
                                         Vec3 apart, const Approach& found, double thinner,
                                         double far, ConvexContact& contact) {
    const auto earlier = contact.points;
    const int earlier_count = first.core.kind == ShapeKind::ellipsoid ? 0 : contact.count;
    contact.points[0] = {in_single((1 / first.size) * first.local(found.on_first)),
                         in_single((1 / second.size) * second.local(found.on_second))};
    std::array<Vec3, ConvexContact::most_points> kept{found.on_first};
    int count = 1;
    for (int k = 0; k < earlier_count && count < ConvexContact::most_points; ++k) {
      const Vec3 own = first.place(in_double(earlier[k][0]));
      const Vec3 between = apart + own - second.place(in_double(earlier[k][1]));
      bool is_kept = dot(between, found.normal) - first.margin - second.margin < far &&
                     norm(cross(between, found.normal)) < most_slide * thinner;
      for (int newer = 0; newer < count; ++newer)
        is_kept = is_kept && norm(cross(own - kept[newer], found.normal)) > least_spacing * thinner;
      if (!is_kept) continue;
      kept[count] = own;
      contact.points[count++] = earlier[k];
    }
    contact.count = count;
  }
};

struct SumWallOverlaps {
  ConvexBodies bodies;

  LM_HOST_DEVICE ConvexOverlaps operator()(Index i) const {
    ConvexOverlaps sum;
    bodies.for_each_wall_touch(i, [&](const ConvexBody& /*own*/, const WallTouch& touch) {
      const double span = bodies.thin_radius(i);
      sum +=
          {bodies.overlap_of(touch.gap, span, bodies.contacts.scale(i)), -touch.gap / (2 * span)};
    });
    return sum;
  }
};

struct ConvexRows {
  PairList pairs;
  View<const ContactRecord> records;
  View<const std::uint32_t> later_rows;
  View<const ConvexContact> contacts;

  /// Calls `visit(neighbor, contact)` for the pairs of body i that are near.
  template <class Visit>
  LM_HOST_DEVICE void for_each(Index i, Visit visit) const {
    const Index earlier = pairs.earlier.size(i);
    for (Index k = 0; k < earlier + pairs.later.size(i); ++k) {
      const ConvexContact& contact =
          contacts[k < earlier ? records[i].end_row - earlier + k
                               : later_rows[pairs.later.start[i] + k - earlier]];
      if (contact.count > 0)
        visit(k < earlier ? pairs.earlier.at(i, k) : pairs.later.at(i, k - earlier), contact);
    }
  }
};

struct CountPoints {
  ConvexRows rows;
  View<const std::uint8_t> wall_count;
  View<std::uint32_t> capacity;

  LM_HOST_DEVICE void operator()(Index i) const {
    std::uint32_t points = wall_count[i] > 0 ? WallTouches::capacity : 0;
    rows.for_each(i, [&](Neighbor, const ConvexContact& contact) { points += contact.count; });
    capacity[i] = points;
  }
};

/// For bodies that touch at one point, from the contacts as they were last found.
struct SumConvexForces {
  ConvexBodies bodies;
  ConvexRows rows;
  /// Of a typical contact.
  double strain;

  LM_HOST_DEVICE FrictionBalance operator()(Index i) const {
    const Contacts& contacts = bodies.contacts;
    const ConvexBody own = bodies.body(i);
    FrictionBalance sum;
    Vec3 net;
    Vec3 torque;
    // `branch` leads to the centroid, from the other's or from the wall.
    const auto add = [&](double gap, double span, double weight, Vec3 normal, Vec3 arm, Vec3 branch,
                         double share) {
      if (gap >= 0) return;
      const double push = -weight * gap;
      net = net + push * normal;
      torque = torque + push * cross(arm, normal);
      sum.virial += share * push * dot(branch, normal);
      sum.stiffness += share * weight * dot(branch, normal) * dot(branch, normal);
      sum.axial_virial += share * push * branch.z * normal.z;
      sum.axial_stiffness += share * weight * branch.z * branch.z;
      sum.most_strain = std::max(sum.most_strain, -gap / span);
      sum.pushes += share * push;
      sum.contacts += share;
    };
    bodies.for_each_wall_touch(i, [&](const ConvexBody& /*own*/, const WallTouch& touch) {
      add(touch.gap, bodies.thin_radius(i), contacts.scale(i), touch.normal, touch.arm,
          -1 * touch.arm, 1);
    });
    sum.solids = grain_volume(2 * own.size, 3);
    rows.for_each(i, [&](Neighbor neighbor, const ConvexContact& contact) {
      const Index j = neighbor.grain();
      const int side = bodies.ids[i] < bodies.ids[j] ? 0 : 1;
      const double span = bodies.thin_radius(i) + bodies.thin_radius(j);
      add(contact.gap, span, bodies.weight(i, j), (1 - 2 * side) * in_double(contact.normal),
          own.place(in_double(contact.points[0][side])),
          rows.pairs.separation(contacts.grains[i], contacts.grains[j], neighbor.image()), 0.5);
      if (-contact.gap > least_pressing_share * strain * span) sum.held_solids = sum.solids;
    });
    // Ten contacts, each shared, with a strain of 1 and a branch of about a diameter.
    sum.unit_virial = 20 * contacts.scale(i) * bodies.thin_radius(i) * own.size;
    sum.net_forces = norm(net);
    sum.net_torques = norm(torque) / own.size;
    return sum;
  }
};

struct LinearizeConvex {
  ConvexBodies bodies;
  ConvexRows rows;
  StepBounds bounds;
  /// In radians.
  double most_turn;
  lm::PointModel model;

  LM_HOST_DEVICE void operator()(Index i) const {
    const Contacts& contacts = bodies.contacts;
    std::uint32_t length = 0;
    bodies.for_each_wall_touch(i, [&](const ConvexBody& own, const WallTouch& touch) {
      model.term(i, length++) = {static_cast<std::uint32_t>(model.rows.ground()),
                                 static_cast<float>(-touch.gap),
                                 static_cast<float>(contacts.scale(i)), in_single(touch.normal),
                                 slope(own, touch.arm, touch.normal)};
    });
    const ConvexBody own = bodies.body(i);
    rows.for_each(i, [&](Neighbor neighbor, const ConvexContact& contact) {
      const Index j = neighbor.grain();
      const ConvexBody other = bodies.body(j);
      const Vec3 apart =
          rows.pairs.separation(contacts.grains[i], contacts.grains[j], neighbor.image());
      const int side = bodies.ids[i] < bodies.ids[j] ? 0 : 1;
      const Vec3 normal = (1 - 2 * side) * in_double(contact.normal);
      const auto weight = static_cast<float>(bodies.weight(i, j));
      for (int k = 0; k < contact.count; ++k) {
        const Vec3 own_arm = own.place(in_double(contact.points[k][side]));
        const Vec3 other_arm = other.place(in_double(contact.points[k][1 - side]));
        const Vec3 between = apart + own_arm - other_arm;
        const double gap = k == 0 ? contact.gap : dot(between, normal) - own.margin - other.margin;
        // One line of action for both, or the contact would exert a torque on the pair. An
        // ellipsoid's own point is exact, and one that is nearly a sphere would spin by any error.
        const Vec3 half_way = (own.core.kind == ShapeKind::ellipsoid ? 0 : 0.5) * between;
        model.term(i, length++) = {static_cast<std::uint32_t>(j),
                                   static_cast<float>(-gap),
                                   k == 0 ? weight : -weight,
                                   in_single(normal),
                                   slope(own, own_arm - half_way, normal),
                                   slope(other, other_arm + half_way, normal)};
      }
    });
    model.length[i] = length;
    const double lever = own.size * bodies.measures.least_lever;
    model.blocks[i] = {static_cast<float>(0.9999 * bounds(i, contacts)),
                       static_cast<float>(contacts.scale(i)), static_cast<float>(lever),
                       static_cast<float>(most_turn * lever)};
  }

 private:
  LM_HOST_DEVICE lm::Vector3<float> slope(const ConvexBody& body, Vec3 arm, Vec3 normal) const {
    const Vec3 moment = rotate(inverse(bodies.measures.principal), body.local(cross(arm, normal)));
    const Vec3 levers = body.size * bodies.measures.levers;
    return in_single({moment.x / levers.x, moment.y / levers.y, moment.z / levers.z});
  }
};

struct TurnConvexBodies {
  ConvexBodies bodies;
  View<const lm::Twist> step;
  View<Quaternion> turned;

  LM_HOST_DEVICE void operator()(Index i) const {
    const Vec3 turn = in_double(step[i].turn);
    const Vec3 levers = bodies.size * bodies.radii[bodies.ids[i]] * bodies.measures.levers;
    const Vec3 angle = rotate(bodies.measures.principal,
                              {turn.x / levers.x, turn.y / levers.y, turn.z / levers.z});
    turned[i] = unit_quaternion(bodies.orientations[i] * Quaternion{1, 0.5 * angle});
  }
};

}  // namespace grainpack
