// The kernels between a particle system and the sparse step solver. `Energy` is OverlapPenalty or
// Forces, and `Form` is the solver's Formulation.
#pragma once

#include "dem/contact/forces.hpp"
#include "dem/system/system_kernels.hpp"
#include "lm_optimizer/exec/halo.hpp"
#include "lm_optimizer/sparse/sweep.hpp"

namespace grainpack {

struct MeasureRow {
  Contacts contacts;
  View<std::uint32_t> size;
  /// These get no terms.
  lm::Ghosts ghosts{};

  LM_HOST_DEVICE void operator()(Index i) const {
    size[i] = ghosts.has(i) ? 0 : static_cast<std::uint32_t>(contacts.row_size(i));
  }
};

/// Fills one segment of the sparse model.
template <class Energy, class Form>
struct Linearize {
  Energy energy;
  StepBounds bounds;
  lm::OneSidedModel<Form> model;
  lm::Ghosts ghosts{};

  LM_HOST_DEVICE void operator()(Index segment) const {
    const Index i = model.rows.block_of(segment);
    const Index first = model.rows.offset_of(segment);
    const Index first_term = model.rows.first_term(segment);
    int length = 0;
    if (!ghosts.has(i))
      energy.for_each_spring(
          i, first, first + lm::RowLayout::segment_size, bounds.near, [&](const Contact& spring) {
            const Vec3& n = spring.normal;
            model.terms[first_term + lm::RowLayout::slice_size * length++] = Form::Term::make(
                spring.at_wall() ? model.rows.ground() : spring.other, single(spring.overlap),
                {single(-n.x), single(-n.y), single(-n.z)}, single(spring.weight));
          });
    model.length[segment] = static_cast<std::uint8_t>(length);
    if (segment < model.rows.blocks) set_block(i);
  }

  /// All that a block has beside its terms.
  LM_HOST_DEVICE void set_block(Index i) const {
    const Leeway leeway = energy.leeway(i, bounds(i, energy.contacts));
    model.blocks[i] = {inside(leeway.shift), single(energy.scale(i))};
    if constexpr (std::is_same_v<typename Form::Law, lm::CurvedLaw>) {
      model.law_constants[i] = {single(energy.contacts.grains[i].radius)};
    }
    if constexpr (Form::grows) {
      model.restraints[i] = {single(energy.size_stiffness(i)), inside(leeway.least_growth),
                             inside(leeway.most_growth)};
    }
    if constexpr (!std::is_same_v<Energy, OverlapPenalty>) {
      if (model.loads.size > 0) set_load(i);
    }
  }

 private:
  LM_HOST_DEVICE static float single(double number) { return static_cast<float>(number); }
  /// A little less than `bound`, as the step solver rounds to single precision.
  LM_HOST_DEVICE static float inside(double bound) { return single(0.9999 * bound); }

  /// Weights and the pull of gaps enter as loads. A gap's cost is concave, so its tangent bounds it
  /// from above.
  LM_HOST_DEVICE void set_load(Index i) const {
    if (ghosts.has(i)) {
      model.loads[i] = {};
      return;
    }
    Vec3 force = energy.weight_of(i);
    double swelling = energy.size_stiffness(i) * energy.size_shortfall(i);
    if (energy.law.reach > 0) {
      energy.contacts.for_each(i, 0, energy.contacts.row_size(i), energy.law.reach,
                               [&](const Contact& contact) {
                                 const double pull = energy.response(i, contact).pull;
                                 force = force - pull * contact.normal;
                                 swelling += pull;
                               });
    }
    static_cast<lm::Vector3<float>&>(model.loads[i]) = {single(force.x), single(force.y),
                                                        single(force.z)};
    if constexpr (Form::grows) model.loads[i].growth = single(swelling);
  }
};

}  // namespace grainpack
