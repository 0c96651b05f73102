// The sums by which a step is judged, and a stage steered.
#pragma once

#include "dem/contact/forces.hpp"

namespace grainpack {

/// The overlaps in sum.
struct Overlaps {
  double cost = 0;
  /// The cost's derivative with respect to the inflation.
  double virial = 0;
  /// Overlaps of the true grains.
  Index violations = 0;

  LM_HOST_DEVICE void operator+=(const Overlaps& more) {
    cost += more.cost;
    virial += more.virial;
    violations += more.violations;
  }
};

struct SumOverlaps {
  Contacts contacts;

  LM_HOST_DEVICE Overlaps operator()(Index i) const {
    Overlaps sum;
    contacts.for_each_overlap(i, [&](const Contact& contact) {
      const Response spring = LinearLaw()({contact.overlap, contact.weight});
      sum += Overlaps{spring.cost, spring.push * contact.span, contact.violated ? 1 : 0};
    });
    return sum;
  }
};

/// The forces of a bed, in sum.
struct Balance {
  double cost = 0;
  /// Pushes times their lengths, and the derivative of that in the logarithm of all sizes.
  double virial = 0;
  double stiffness = 0;
  /// The parts of these two that act along the last axis.
  double axial_virial = 0;
  double axial_stiffness = 0;
  /// The virial if every grain had 2 * dim contacts of strain 1 with its like.
  double unit_virial = 0;
  /// Of overlap over span.
  double most_strain = 0;
  double pushes = 0;
  double contacts = 0;

  /// These four need whole rows. The sizes of the grains' net forces:
  double net_forces = 0;
  /// The volume of all grains, and of those that press on another.
  double solids = 0;
  double held_solids = 0;
  /// Grains that are falling or rolling under their weight. Light ones hardly show in any mean.
  Index falling = 0;

  LM_HOST_DEVICE void operator+=(const Balance& more) {
    cost += more.cost;
    virial += more.virial;
    stiffness += more.stiffness;
    axial_virial += more.axial_virial;
    axial_stiffness += more.axial_stiffness;
    unit_virial += more.unit_virial;
    most_strain = std::max(most_strain, more.most_strain);
    pushes += more.pushes;
    contacts += more.contacts;
    net_forces += more.net_forces;
    solids += more.solids;
    held_solids += more.held_solids;
    falling += more.falling;
  }
};

template <class Law>
struct SumForces {
  /// A loose grain is falling if so much of its weight is not carried.
  static constexpr double falling_share = 0.3;
  /// An overlap under this share of a typical one may be what is left of a collision.
  static constexpr double least_pressing_share = 0.01;

  Forces<Law> forces;
  /// Meeting each pair from both ends takes twice as long.
  bool whole_rows;

  LM_HOST_DEVICE Balance operator()(Index i) const {
    const Contacts& contacts = forces.contacts;
    const int dim = contacts.walls.box.dim;
    const double radius = contacts.grains[i].radius;
    Balance sum{.cost = forces.own_cost(i),
                .unit_virial = 4 * dim * contacts.scale(i) * radius * radius};
    Vec3 net = forces.weight_of(i);
    int touching = 0;
    bool presses = false;
    const Index last = whole_rows ? contacts.row_size(i) : contacts.own_size(i);
    forces.for_each_force(i, last, [&](const Contact& contact, const Response& response) {
      const double share = whole_rows && !contact.at_wall() ? 0.5 : 1;
      sum.cost += share * response.cost;
      net = net + (response.push - response.pull) * contact.normal;
      if (contact.overlap <= 0) return;
      const double virial = share * response.push * (contact.span - contact.overlap);
      const double stiffness = share * response.stiffness * contact.span * contact.span;
      const double axial = dim == 3 ? contact.normal.z : contact.normal.y;
      sum.virial += virial;
      sum.stiffness += stiffness;
      sum.axial_virial += virial * axial * axial;
      sum.axial_stiffness += stiffness * axial * axial;
      sum.most_strain = std::max(sum.most_strain, contact.overlap / contact.span);
      sum.pushes += share * response.push;
      sum.contacts += share;
      ++touching;
      presses = presses ||
                (!contact.at_wall() &&
                 contact.overlap > least_pressing_share * forces.loading.strain * contact.span);
    });
    if (whole_rows) {
      sum.net_forces = norm(net);
      sum.solids = grain_volume(2 * radius, dim);
      sum.held_solids = presses ? sum.solids : 0;
      const double weight = norm(forces.weight_of(i));
      sum.falling = touching < dim && weight > 0 && sum.net_forces > falling_share * weight ? 1 : 0;
    }
    return sum;
  }
};

}  // namespace grainpack
