// What the minimiser lowers: the energy of the contacts under some law, and of the loads on single
// grains. Forces are in the units of the contacts' weights.
#pragma once

#include "dem/contact/contacts.hpp"
#include "dem/contact/facet_shares.hpp"
#include "dem/contact/laws.hpp"

namespace grainpack {

/// How far a grain may move and grow in one step.
struct Leeway {
  double shift;
  double least_growth = 0;
  double most_growth = 0;
};

/// The squared overlaps alone, whose minimum is a free bed. It offers what `Forces` does.
struct OverlapPenalty {
  Contacts contacts;

  LM_HOST_DEVICE double scale(Index i) const { return contacts.scale(i); }
  LM_HOST_DEVICE static Leeway leeway(Index /*i*/, double bound) { return {bound}; }
  /// As `Contacts::for_each`, with each contact as a linear spring of its force and its stiffness.
  template <class Visit>
  LM_HOST_DEVICE void for_each_spring(Index i, Index first, Index last, double near,
                                      Visit visit) const {
    contacts.for_each(i, first, last, near, visit);
  }
};

/// Checkpoints hold these numbers.
enum class LawKind { linear = 0, hertz = 1, gap_closing = 2 };

/// The loads of a stage. All that is zero is switched off.
struct Loading {
  LawKind law = LawKind::linear;
  /// The overlap of a typical contact, over its span.
  double strain = 0;
  /// Whether the strain follows from the job's stress, which is then met closely.
  bool holds_stress = false;
  /// Whether the side walls spare a grain that is a little too wide for them.
  bool spares_sides = false;
  /// A grain's weight, over its radius cubed.
  Vec3 gravity;
  /// A light grain falls slowly, in sweeps. Smaller ones are made heavy enough to keep up with
  /// this.
  double pace_radius = 0;
  /// If set, only the clumps that were falling move, each with a weight that strains it this much.
  double loose_strain = 0;
  /// As `BatchTable::stiffen` takes it.
  double overload = 1;

  /// Radii are unknowns between these, if the second is set.
  double least_radius = 0;
  double most_radius = 0;
  /// A spring, this many times as stiff as a contact, draws each radius to `size_target` times
  /// the radius of its rank.
  double size_stiffness = 0;
  double size_target = 0;

  constexpr bool sizes_are_free() const { return most_radius > 0; }

  constexpr Vec3 weight_of(double radius) const {
    const double pace = std::max(radius, pace_radius);
    return radius * pace * pace * gravity;
  }
};

template <class Law>
struct Forces {
  Contacts contacts;
  Law law;
  Loading loading;
  /// The grains before a step. Stiffnesses go by their radii, so that a step changes none.
  View<const Grain> before;
  /// The radii that the grains were given, by id.
  View<const double> radii;
  View<const std::uint32_t> ids;

  /// The stiffness of a typical contact of grain i.
  LM_HOST_DEVICE double scale(Index i) const {
    const double usual = contacts.scale(i) * law.relative_stiffness();
    return std::is_base_of_v<HertzLaw, Law> ? usual / contacts.material(i, i).strain : usual;
  }

  LM_HOST_DEVICE Response response(Index i, const Contact& contact) const {
    const bool wall = contact.at_wall();
    // A rigid wall is twice as stiff as the contact's weight makes it.
    double weight = (wall ? 2 : 1) * contact.weight;
    if (loading.sizes_are_free()) {
      const double own = before[i].radius;
      const double other = wall ? 0 : before[contact.other].radius;
      weight = 2 * contacts.weight_per_radius * (wall ? own : own * other / (own + other));
    }
    const Indentation at{contact.overlap, weight, weight / (2 * contacts.weight_per_radius), wall};
    if constexpr (std::is_base_of_v<HertzLaw, Law>) {
      const BatchPair shares = contacts.material(i, contact.other, contact.wall);
      return HertzLaw{shares.modulus * law.modulus, shares.strain * law.strain}(at);
    }
    return law(at);
  }

  /// Calls `visit(contact, response)` for the first `last` places of grain i's row.
  template <class Visit>
  LM_HOST_DEVICE void for_each_force(Index i, Index last, Visit visit) const {
    contacts.for_each<!shares_facets<Law>>(i, 0, last, Law::reach, [&](const Contact& contact) {
      visit(contact, response(i, contact));
    });
    if constexpr (shares_facets<Law>) {
      if (contacts.wall_count[i] == 0) return;
      const FacetShares<Law> facets = facets_of(i);
      for (int k = 0; k < facets.count(); ++k) {
        Contact contact = at_facet(i, facets.touch(k));
        const Response alone = response(i, contact);
        const double share = facets.share(k);
        // So that the deepest overlap is met, whichever facets bear it.
        if (k == 0) contact.overlap = facets.deepest();
        visit(contact,
              Response{share * alone.push, 0, share * alone.stiffness, share * alone.cost});
      }
    }
  }

  template <class Visit>
  LM_HOST_DEVICE void for_each_spring(Index i, Index first, Index last, double near,
                                      Visit visit) const {
    contacts.for_each<!shares_facets<Law>>(i, first, last, near, [&](const Contact& contact) {
      visit(as_spring(i, contact));
      if (contact.wall == WallId::round) for_each_tube_spring(i, contact, visit);
    });
    if constexpr (shares_facets<Law>) {
      if (first == 0 && contacts.wall_count[i] > 0) for_each_facet_spring(i, near, visit);
    }
  }

  /// A model that takes each contact with a wall as flat misses the stiffness across a crease, and
  /// round a narrow tube. These springs have that, and no force: one with no gap has a twin that
  /// faces it.
  template <bool WithMesh, class Visit>
  LM_HOST_DEVICE void for_each_side_spring(Index i, double near, Visit visit) const {
    if constexpr (!WithMesh) {
      contacts.for_each<false>(i, 0, contacts.wall_count[i], near, [&](const Contact& contact) {
        if (contact.wall == WallId::round) for_each_tube_spring(i, contact, visit);
      });
    } else {
      double depth = 0;
      const auto visit_sides = [&](Contact spring) {
        // The first that presses is the deepest facet's own.
        if (depth == 0 && spring.overlap > 0) {
          depth = spring.overlap;
          return;
        }
        // A crease is narrower than the overlap is deep, and a step would jump it.
        if (spring.overlap < -depth) return visit(spring);
        spring.overlap = 0;
        visit(spring);
        spring.normal = -1 * spring.normal;
        visit(spring);
      };
      for_each_facet_spring(i, near, visit_sides);
    }
  }

  /// Growth closes gaps as a shift does, and so takes a part of the step's bound.
  LM_HOST_DEVICE Leeway leeway(Index i, double bound) const {
    if (!loading.sizes_are_free()) return {bound};
    const double radius = contacts.grains[i].radius;
    const double most = bound / 4;
    return {bound - most, std::clamp(loading.least_radius - radius, -most, most),
            std::clamp(loading.most_radius - radius, -most, most)};
  }

  LM_HOST_DEVICE Vec3 weight_of(Index i) const {
    return contacts.batches.weight(i) * loading.weight_of(contacts.grains[i].radius);
  }

  LM_HOST_DEVICE double size_stiffness(Index i) const {
    if (loading.size_stiffness == 0) return 0;
    return loading.size_stiffness * contacts.weight_per_radius * radii[ids[i]];
  }

  /// The residual of the size spring.
  LM_HOST_DEVICE double size_shortfall(Index i) const {
    if (loading.size_stiffness == 0) return 0;
    return loading.size_target * radii[ids[i]] - contacts.grains[i].radius;
  }

  /// Of the weight and the size spring.
  LM_HOST_DEVICE double own_cost(Index i) const {
    const double shortfall = size_shortfall(i);
    return size_stiffness(i) * shortfall * shortfall / 2 -
           dot(weight_of(i), contacts.grains[i].position - contacts.walls.box.low);
  }

 private:
  /// In the grain's diameters. In a wider tube, the wall is flatter than the grain's neighbours.
  static constexpr double widest_tube = 3;

  LM_HOST_DEVICE Contact as_spring(Index i, Contact contact) const {
    const Response now = response(i, contact);
    if (contact.overlap > 0) contact.overlap = now.push / now.stiffness;
    contact.weight = now.stiffness;
    return contact;
  }

  /// In a narrow tube, a grain that slides round the wall soon runs into it. A model that took the
  /// wall as flat would have step after step rejected. So it gets a spring to each side.
  template <class Visit>
  LM_HOST_DEVICE void for_each_tube_spring(Index i, const Contact& wall, Visit& visit) const {
    const Walls& walls = contacts.walls;
    if (walls.round_axes != 2 || walls.radius > widest_tube * wall.span) return;
    // From the axis: to where the centre is, and to where the grain would just touch.
    const double play = std::max(walls.radius - (1 + contacts.inflation) * wall.span, 0.0);
    const double out = play + wall.overlap;
    Contact side = as_spring(i, wall);
    if (wall.overlap > 0) {
      side.weight *= side.overlap / out;
      side.overlap = 0;
    } else if (play > 0) {
      const double chord = std::sqrt(std::max(play * play - out * out, 0.0));
      side.weight *= (chord / play) * (chord / play);
      side.overlap = -chord;
    }
    for (const double sense : {-1.0, 1.0}) {
      side.normal = sense * Vec3{-wall.normal.y, wall.normal.x, 0};
      visit(side);
    }
  }

  LM_HOST_DEVICE FacetShares<Law> facets_of(Index i) const {
    static_assert(FacetShares<Law>::capacity <= Walls::most_facet_contacts);
    const Grain own = contacts.grains[i];
    return {contacts.walls.mesh, own.position, contacts.wall_reach(own, 0)};
  }

  LM_HOST_DEVICE Contact at_facet(Index i, const FacetTouch& touch) const {
    Contact contact =
        contacts.at_wall(contacts.grains[i], {WallId::facet(touch.triangle), 0, touch.normal, 0});
    contact.overlap = touch.overlap;
    return contact;
  }

  /// A spring for each term of the facets' energy, and for the walls that the grain may run into.
  template <class Visit>
  LM_HOST_DEVICE void for_each_facet_spring(Index i, double near, Visit& visit) const {
    using Term = typename FacetShares<Law>::Term;
    const FacetShares<Law> facets = facets_of(i);
    int room = Walls::most_facet_contacts;
    // The facet's own spring, turned along the term's slope and scaled to its force.
    const auto visit_term = [&](const FacetTouch& touch, const Term& term) {
      Contact spring = as_spring(i, at_facet(i, touch));
      const double steepness = norm(term.slope) / Law::root_energy_slope(touch.overlap);
      // A term this flat has no force to speak of.
      if (!(steepness > 1e-6) || room-- <= 0) return;
      spring.overlap *= term.value / (Law::root_energy(touch.overlap) * steepness);
      spring.weight *= steepness * steepness;
      spring.normal = normalized(term.slope);
      visit(spring);
    };
    for (int k = 0; k < facets.count(); ++k) {
      const Term term = facets.term(k);
      // A spring only pushes, and the square of a term does not depend on its sign.
      visit_term(facets.touch(k), term.value < 0 ? Term{-term.value, -1 * term.slope} : term);
    }
    const Grain own = contacts.grains[i];
    contacts.walls.for_each_facet(own.position, contacts.wall_reach(own, near),
                                  [&](const WallContact& wall) {
                                    const Contact contact = contacts.at_wall(own, wall);
                                    if (contact.overlap <= 0) {
                                      if (room-- > 0) visit(as_spring(i, contact));
                                      return;
                                    }
                                    const FacetTouch touch{0, contact.overlap, contact.normal};
                                    if (!facets.bears_from(touch.normal))
                                      visit_term(touch, facets.term_of_idle(touch));
                                  });
  }
};

}  // namespace grainpack
