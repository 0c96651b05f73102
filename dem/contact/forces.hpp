// What the minimiser lowers: the energy of the contacts under some law, and of the loads on single
// grains. Forces are in the units of the contacts' weights.
#pragma once

#include "dem/contact/contacts.hpp"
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
  /// The contact as a linear spring with its force and its stiffness.
  LM_HOST_DEVICE static Contact as_spring(Index /*i*/, const Contact& contact) { return contact; }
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
  /// A grain's weight, over its radius cubed.
  Vec3 gravity;
  /// A light grain falls slowly, in sweeps. Smaller ones are made heavy enough to keep up with
  /// this.
  double pace_radius = 0;

  /// Radii are unknowns between these, if the second is set.
  double least_radius = 0;
  double most_radius = 0;
  /// A spring, this many times as stiff as a contact, draws each radius to `size_target` times
  /// the radius of its rank.
  double size_stiffness = 0;
  double size_target = 0;

  constexpr bool sizes_are_free() const { return most_radius > 0; }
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
    return contacts.scale(i) * law.relative_stiffness();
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
    return law({contact.overlap, weight, weight / (2 * contacts.weight_per_radius), wall});
  }

  LM_HOST_DEVICE Contact as_spring(Index i, Contact contact) const {
    const Response now = response(i, contact);
    if (contact.overlap > 0) contact.overlap = now.push / now.stiffness;
    contact.weight = now.stiffness;
    return contact;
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
    const double radius = contacts.grains[i].radius;
    const double pace = std::max(radius, loading.pace_radius);
    return radius * pace * pace * loading.gravity;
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
};

}  // namespace grainpack
