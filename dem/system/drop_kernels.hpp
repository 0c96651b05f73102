// Loose grains fall and roll until they are supported, as in Visscher and Bolsterli's deposition
// (1972). Their paths are found by geometry, so the time does not depend on how light they are.
#pragma once

#include "dem/contact/laws.hpp"
#include "dem/contact/slide.hpp"
#include "dem/neighbors/decomposition.hpp"
#include "dem/system/drop.hpp"

namespace grainpack {

/// Finds the fall of a grain that is not supported, with all others where they are.
struct DropAndRoll {
  /// The share of its weight that a grain's contacts need not bear. Those of a grain that has
  /// landed leave far less.
  static constexpr double spare_weight = 0.02;
  static constexpr double landed_slope = 1e-3;
  /// A grain is a part of a force chain if its contacts push this many times as hard as its weight
  /// and its net force together. Its weight then has no say in where it stays.
  static constexpr double chain_ratio = 10;
  /// In radii. Barriers are flat only nearby, and are sought somewhat beyond a step.
  static constexpr double longest_step = 0.5;
  static constexpr double sight = 0.75;
  /// In radii. Such a grain goes in steps of this, and stops once it has gone as far, which keeps
  /// it within the pair list's skin.
  static constexpr double blind_step = 0.18;
  /// Each step among the final supports squares the error of the place.
  static constexpr int landing_steps = 3;
  /// Bounds a kernel's time. A grain that has farther to go goes on in the next round.
  static constexpr int most_steps = 1000;

  Contacts contacts;
  GrainGrid grid;
  /// A grain's weight, over its radius cubed.
  Vec3 gravity;
  View<const std::uint8_t> held;
  View<GrainStep> fall;
  /// A grain stops when it has left this, and its next owner lets it go on.
  Subdomain known;
  /// A grain above this radius knows only the others that it is paired with.
  double usual_radius;

  LM_HOST_DEVICE Drops operator()(Index i) const {
    fall[i] = {};
    if ((held.size > 0 && held[i] != 0) || is_supported(i)) return {};
    const Vec3 way = way_down(i);
    fall[i] = {way.x, way.y, way.z};
    return {1, dot(way, way) > 0 ? 1 : 0};
  }

 private:
  LM_HOST_DEVICE HertzLaw law() const { return {contacts.weight_per_radius}; }
  LM_HOST_DEVICE double weight_of(Index i) const {
    const double radius = contacts.grains[i].radius;
    return contacts.batches.weight(i) * norm(gravity) * radius * radius * radius;
  }
  /// A softer pair is as stiff as a sharper one, so its reduced radius takes this factor.
  LM_HOST_DEVICE double softness(Index i, Index other, int wall = WallId::none) const {
    const double modulus = contacts.material(i, other, wall).modulus;
    return modulus * modulus;
  }

  LM_HOST_DEVICE bool is_supported(Index i) const {
    const Grain own = contacts.grains[i];
    Vec3 net = weight_of(i) * normalized(gravity);
    double pushes = 0;
    contacts.for_each(i, 0, contacts.row_size(i), 0, [&](const Contact& contact) {
      const double reduced_radius =
          contact.at_wall() ? own.radius : own.radius * (1 - own.radius / contact.span);
      const double push =
          law().force(contact.overlap, softness(i, contact.other, contact.wall) * reduced_radius,
                      contact.at_wall());
      net = net + push * contact.normal;
      pushes += push;
    });
    if (pushes > chain_ratio * (weight_of(i) + norm(net))) return true;
    return can_bear(normalized(gravity), spare_weight, [&](auto visit) {
      contacts.for_each<false>(i, 0, contacts.row_size(i), 0, [&](const Contact& contact) {
        if (!contact.at_wall()) visit(Barrier{contact.normal});
      });
      if (contacts.wall_count[i] == 0) return;
      for_each_wall_barrier(contacts.walls, own, 0,
                            [&](const Barrier& wall) { visit(Barrier{wall.normal}); });
    });
  }

  /// Zero if the grain is too tightly pinched to move.
  LM_HOST_DEVICE Vec3 way_down(Index i) const {
    const Grain start = contacts.grains[i];
    // Far below the overlap that a grain's own weight gives, and above the padding of the radii.
    const double tolerance = 1e-10 * start.radius + 8 * contacts.wall_clearance;
    const bool is_blind = start.radius > usual_radius;
    const double longest = (is_blind ? blind_step : longest_step) * start.radius;
    double length = longest;
    Vec3 way;
    Vec3 last;
    bool is_late = false;
    for (int step = 0, calm = 0; step < most_steps; ++step) {
      const Grain here{grid.domain.wrap(start.position + way), start.radius};
      // The last steps only take the grain out of any concave wall.
      is_late = is_late || step >= most_steps - landing_steps - 1 ||
                (step > 0 && !known.holds(here.position)) || (is_blind && norm(way) > longest);
      const Slide slide((is_late ? 0 : length) * normalized(gravity), tolerance,
                        [&](auto visit) { for_each_barrier(i, here, visit); });
      if (slide.is_squeezed()) break;
      const Vec3 shift = slide.shift();
      way = way + (norm(shift) > longest ? longest / norm(shift) : 1) * shift;
      calm = norm(shift) < landed_slope * length ? calm + 1 : 0;
      if (calm == landing_steps) return way + sinking(slide, weight_of(i) / length);
      // In a bowl, too long a step swings from side to side.
      const bool swings = calm == 0 && dot(shift, last) < 0;
      length = std::min((swings ? 0.5 : 1.1) * length, longest);
      last = shift;
    }
    return {};
  }

  /// Into the supports, until they bear the grain.
  LM_HOST_DEVICE Vec3 sinking(const Slide& slide, double force_per_push) const {
    Vec3 overlaps;
    for (int k = 0; k < slide.count(); ++k) {
      const Barrier& support = slide.support(k);
      overlaps[k] =
          law().overlap(force_per_push * slide.push(k), support.reduced_radius, support.is_wall);
    }
    return slide.sunk_by(overlaps);
  }

  template <class Visit>
  LM_HOST_DEVICE void for_each_barrier(Index i, const Grain& own, Visit visit) const {
    const double most_gap = sight * own.radius;
    for_each_wall_barrier(contacts.walls, own, most_gap, [&](Barrier wall) {
      wall.reduced_radius *= softness(i, -1, wall.wall);
      visit(wall);
    });
    const auto scan = [&](Index begin, Index end, Image image) {
      const Vec3 centre = own.position - image.shift(grid.domain.extent());
      for (Index j = begin; j < end; ++j) {
        const Grain other = contacts.grains[j];
        const Vec3 apart = centre - other.position;
        const double span = own.radius + other.radius;
        if (j == i || dot(apart, apart) > (span + most_gap) * (span + most_gap)) continue;
        visit(Barrier{normalized(apart), norm(apart) - span,
                      softness(i, j) * (own.radius * other.radius / span)});
      }
    };
    for (int c = 0; c < grid.classes.size; ++c) {
      grid.for_each_run(c, own.position, own.radius + most_gap + grid.classes[c].largest_radius,
                        scan);
    }
  }
};

/// Of grains that have landed in each other, all but the lowest go back. Their old places are free,
/// as the others went round them. Counts those that have fallen for good.
struct YieldPlace {
  /// In radii. A grain that gets less far only stirs in its seat.
  static constexpr double least_fall = 0.01;

  Contacts contacts;
  Vec3 gravity;
  View<const GrainStep> fall;
  View<GrainStep> back;

  LM_HOST_DEVICE Index operator()(Index i) const {
    back[i] = {};
    if (!has_fallen(i)) return 0;
    contacts.for_each<false>(i, 0, contacts.row_size(i), 0, [&](const Contact& contact) {
      if (contact.at_wall() || !has_fallen(contact.other)) return;
      const double lower_by = -dot(contact.normal, gravity);
      if (lower_by > 0 || (lower_by == 0 && contact.other < i))
        back[i] = {-fall[i].x, -fall[i].y, -fall[i].z};
    });
    const Vec3 way{fall[i].x + back[i].x, fall[i].y + back[i].y, fall[i].z + back[i].z};
    return dot(way, normalized(gravity)) > least_fall * contacts.grains[i].radius ? 1 : 0;
  }

 private:
  LM_HOST_DEVICE bool has_fallen(Index i) const {
    return fall[i].x != 0 || fall[i].y != 0 || fall[i].z != 0;
  }
};

}  // namespace grainpack
