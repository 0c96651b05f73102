// The kernels between a particle system and the dense step solver. A grain's unknowns are its
// coordinates and then, where gaps are closed, its radius.
#pragma once

#include "dem/contact/forces.hpp"
#include "dem/system/system_kernels.hpp"
#include "lm_optimizer/dense/dense_algebra.hpp"

namespace grainpack {

using GapForces = Forces<GapClosingLaw>;

template <class Energy>
inline constexpr bool closes_gaps = std::is_same_v<Energy, GapForces>;

/// Calls `visit(contact)` for each of grain i's rows of the Jacobian: one per overlap or gap.
template <class Energy, class Visit>
LM_HOST_DEVICE void for_each_row(const Energy& energy, Index i, Visit visit) {
  energy.contacts.for_each(i, 0, energy.contacts.own_size(i),
                           closes_gaps<Energy> ? GapClosingLaw::range : 0, visit);
}

template <class Energy>
struct CountRows {
  Energy energy;
  View<std::uint32_t> count;

  LM_HOST_DEVICE void operator()(Index i) const {
    std::uint32_t found = 0;
    for_each_row(energy, i, [&](const Contact&) { ++found; });
    count[i] = found;
  }
};

/// Marks the radii that are at a limit and pressed against it. They sit out the step.
struct FindPinnedSizes {
  GapForces forces;
  View<std::uint8_t> pinned;

  LM_HOST_DEVICE void operator()(Index i) const {
    const Contacts& contacts = forces.contacts;
    double swelling = 0;
    contacts.for_each(i, 0, contacts.row_size(i), GapClosingLaw::reach,
                      [&](const Contact& contact) {
                        const Response response = forces.response(i, contact);
                        swelling += response.pull - response.push;
                      });
    const Loading& loading = forces.loading;
    const double limit = swelling > 0 ? loading.most_radius : loading.least_radius;
    pinned[i] = std::abs(contacts.grains[i].radius - limit) <= loading.strain * limit ? 1 : 0;
  }
};

template <class Energy>
struct FillJacobian {
  Energy energy;
  View<const std::uint32_t> first_row;
  lm::MatrixView jacobian;
  View<double> values;
  View<double> scale;
  View<const std::uint8_t> pinned;

  LM_HOST_DEVICE void operator()(Index i) const {
    const int dim = energy.contacts.walls.box.dim;
    const int unknowns = dim + (closes_gaps<Energy> ? 1 : 0);
    Index next = first_row[i];
    for_each_row(energy, i, [&](const Contact& contact) {
      // The count came from another kernel, which may have rounded a grazing contact otherwise.
      if (next == first_row[i + 1]) return;
      const Index row = next++;
      const double root = weigh_row(i, contact, values[row]);
      const auto add_grain = [&](Index grain, double sign) {
        for (int axis = 0; axis < dim; ++axis)
          jacobian(row, unknowns * grain + axis) = sign * root * contact.normal[axis];
        if (unknowns > dim && pinned[grain] == 0) jacobian(row, unknowns * grain + dim) = root;
      };
      add_grain(i, -1);
      if (!contact.at_wall()) add_grain(contact.other, 1);
    });
    for (int k = 0; k < unknowns; ++k) scale[unknowns * i + k] = energy.contacts.scale(i);
  }

 private:
  /// Sets a row's residual, and returns the root of its weight. A gap's row is weighted so that its
  /// gradient is that of its cost, as in iteratively reweighted least squares.
  LM_HOST_DEVICE double weigh_row(Index i, const Contact& contact, double& value) const {
    if constexpr (closes_gaps<Energy>) {
      const auto [push, pull, stiffness, cost] = energy.response(i, contact);
      const double weight =
          contact.overlap > 0 ? stiffness : pull / (pull / stiffness - contact.overlap);
      if (weight > 0) value = (push - pull) / std::sqrt(weight);
      return weight > 0 ? std::sqrt(weight) : 0;
    } else {
      value = std::sqrt(contact.weight) * contact.overlap;
      return std::sqrt(contact.weight);
    }
  }
};

/// Shortens each grain's step to its leeway.
template <class Energy>
struct BoundStep {
  Energy energy;
  StepBounds bounds;
  View<double> unknowns;
  View<GrainStep> step;

  LM_HOST_DEVICE void operator()(Index i) const {
    const int dim = energy.contacts.walls.box.dim;
    const int count = dim + (closes_gaps<Energy> ? 1 : 0);
    const View<double> own = unknowns.slice(count * i, count);
    const Leeway leeway = energy.leeway(i, bounds(i, energy.contacts));
    Vec3 shift;
    for (int axis = 0; axis < dim; ++axis) shift[axis] = own[axis];
    if (norm(shift) > leeway.shift) shift = leeway.shift / norm(shift) * shift;
    for (int axis = 0; axis < dim; ++axis) own[axis] = shift[axis];
    if (count > dim) own[dim] = std::clamp(own[dim], leeway.least_growth, leeway.most_growth);
    step[i] = GrainStep{shift.x, shift.y, shift.z, count > dim ? own[dim] : 0};
  }
};

}  // namespace grainpack
