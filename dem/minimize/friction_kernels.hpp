// The kernels between a particle system with friction and the step solver. The solver's lengths,
// and the slips, are in units of the largest radius.
#pragma once

#include "dem/contact/friction.hpp"
#include "dem/minimize/sums.hpp"
#include "dem/system/contact_table.hpp"
#include "dem/system/system_kernels.hpp"
#include "lm_optimizer/exec/halo.hpp"
#include "lm_optimizer/sparse/coulomb_sweep.hpp"

namespace grainpack {

/// What a contact remembers. Checkpoints hold these bytes.
struct alignas(16) StoredSlip {
  lm::Vector3<float> slip;
  /// Times 127, towards the grain whose slip this is. It tells the two ends of a contact apart, and
  /// the contacts of one grain with a mesh.
  std::array<std::int8_t, 4> normal{};

  LM_HOST_DEVICE double likeness(Vec3 other) const {
    return (normal[0] * other.x + normal[1] * other.y + normal[2] * other.z) / 127;
  }
};

struct FrictionalContact : Contact {
  /// The normal force is this times the overlap to the power of 1.5.
  double modulus = 0;
  double push = 0;
  /// Of this grain's surface, against the other's. It lies in the contact's plane, and within
  /// Coulomb's limit.
  Vec3 slip;
  /// The tangential force on this grain.
  Vec3 hold;
  /// Among the rows that this grain owns, the one that is to keep the slip.
  std::uint16_t slot = lm::CoulombTerm::no_slot;
  /// Of the other grain, which may be a fixed one.
  int kind = 0;
};

template <bool WithMesh>
struct FrictionalContacts {
  /// A grain that slides from facet to facet keeps its slip, unless the wall turns by more than
  /// about 25 degrees.
  static constexpr double least_likeness = 0.9;

  Forces<HertzLaw> forces;
  ContactRows rows;
  View<const std::uint32_t> later_rows;
  View<const StoredSlip> slips;
  double stiffness_ratio;
  double friction;
  double wall_friction;

  /// Calls `visit(contact)` for each contact of grain i whose gap is under `near` times its span.
  template <class Visit>
  LM_HOST_DEVICE void for_each(Index i, double near, Visit visit) const {
    const Contacts& contacts = forces.contacts;
    const ContactRecord record = rows.records[i];
    const Index later_from = contacts.own_size(i);
    if constexpr (WithMesh) {
      if (contacts.wall_count[i] > 0) for_each_facet(i, visit);
    }
    contacts.template for_each<false>(
        i, 0, contacts.row_size(i), near, [&](const Contact& contact) {
          const bool is_own = contact.place < later_from;
          const Index row =
              contact.at_wall() ? rows.row(i, contact)
              : is_own ? record.end_row - (later_from - contact.place)
                       : later_rows[contacts.pairs.later.start[i] + contact.place - later_from];
          const bool has_row = row != Table::no_row;
          visit(loaded(i, contact, 1, has_row && contact.overlap > 0 ? slips[row] : StoredSlip{},
                       is_own && has_row ? row - record.first_row : lm::CoulombTerm::no_slot));
        });
  }

 private:
  LM_HOST_DEVICE FrictionalContact loaded(Index i, const Contact& contact, double share,
                                          const StoredSlip& stored, Index slot) const {
    const double unit = 1 / forces.contacts.weight_per_radius;
    const bool wall = contact.at_wall();
    const double reduced_radius = (wall ? 1 : 0.5) * contact.weight * unit;
    double ratio = stiffness_ratio;
    double grip = wall ? wall_friction : friction;
    const BatchPair pair = forces.contacts.material(i, contact.other, contact.wall);
    if (const BatchView& batches = forces.contacts.batches; batches.any()) {
      share *= pair.modulus;
      ratio = batches.grips[pair.place].stiffness_ratio;
      grip = (pair.kind == 0 ? wall_friction : friction) * batches.grips[pair.place].friction;
    }
    FrictionalContact found{contact, share * forces.law.factor(reduced_radius, wall)};
    found.kind = pair.kind;
    found.slot = static_cast<std::uint16_t>(std::min(slot, Index{lm::CoulombTerm::no_slot}));
    if (contact.overlap <= 0) return found;
    const double secant = found.modulus * std::sqrt(contact.overlap);
    found.push = secant * contact.overlap;
    const double length = stored.likeness(contact.normal) < 0 ? -unit : unit;
    found.slip = capped_in_plane(length * Vec3{stored.slip.x, stored.slip.y, stored.slip.z},
                                 contact.normal, most_slip(contact.overlap, grip, ratio));
    found.hold = -tangential_stiffness(secant, 1, ratio) * found.slip;
    return found;
  }

  /// The facets that bear a load take the grain's rows for the mesh in turn.
  template <class Visit>
  LM_HOST_DEVICE void for_each_facet(Index i, Visit& visit) const {
    const Contacts& contacts = forces.contacts;
    const Grain own = contacts.grains[i];
    const Index first = rows.row(i, {.wall = WallId::facet(0)});
    if (first == Table::no_row) return;
    const Index first_slot = first - rows.records[i].first_row;
    const FacetShares<HertzLaw> facets(contacts.walls.mesh, own.position,
                                       contacts.wall_reach(own, 0));
    for (int count = 0; count < facets.count(); ++count) {
      const FacetTouch& touch = facets.touch(count);
      StoredSlip likest;
      for (int k = 0; k < Walls::most_facet_contacts; ++k) {
        const StoredSlip stored = slips[first + k];
        if (stored.likeness(touch.normal) >
            std::max(likest.likeness(touch.normal), double{least_likeness}))
          likest = stored;
      }
      Contact contact = contacts.at_wall(own, {WallId::facet(touch.triangle), 0, touch.normal, 0});
      contact.overlap = touch.overlap;
      visit(loaded(i, contact, facets.share(count), likest, first_slot + count));
    }
  }
};

/// Fills a grain's row of the step solver's model, and sums its forces.
template <bool WithMesh>
struct LinearizeFriction {
  FrictionalContacts<WithMesh> frictional;
  StepBounds bounds;
  lm::CoulombModel model;
  int up;
  /// Receives 1 for each grain that its contacts hold still.
  View<std::uint8_t> still;
  ClumpArms arms;

  LM_HOST_DEVICE FrictionBalance operator()(Index i) const {
    const Forces<HertzLaw>& forces = frictional.forces;
    const Contacts& contacts = forces.contacts;
    const Grain own = contacts.grains[i];
    const int dim = contacts.walls.box.dim;
    const double per_unit = contacts.weight_per_radius;
    const double root_unit = 1 / std::sqrt(per_unit);
    const Vec3 weight = forces.weight_of(i);
    FrictionBalance sum;
    Vec3 net = weight;
    Vec3 torque;
    bool presses = false;
    bool twin_is_due = false;
    frictional.for_each(i, bounds.near, [&](const FrictionalContact& contact) {
      const Index place = sum.terms++;
      lm::CoulombTerm term = term_of(contact, per_unit, root_unit);
      // Friction would wedge a clump that is dropped, with the force of its borrowed weight.
      if (arms.loose.size > 0 &&
          (arms.is_loose(i) || (!contact.at_wall() && arms.is_loose(contact.other))))
        term.modulus = -term.modulus;
      model.term(model.rows.segment_of(i, place), place) = term;
      if (contact.overlap <= 0) return;
      net = net + contact.push * contact.normal + contact.hold;
      torque =
          torque + lever_arm(own.radius, contact.overlap) * cross(contact.hold, contact.normal);
      add_contact(contact, arms.any() ? arms.excess(i, contact) : Vec3{}, dim, sum);
      presses = presses ||
                (!contact.at_wall() &&
                 contact.overlap > least_pressing_share * forces.loading.strain * contact.span);
    });
    if (contacts.wall_count[i] > 0 && (WithMesh || contacts.walls.round_axes == 2)) {
      forces.template for_each_side_spring<WithMesh>(i, bounds.near, [&](const Contact& spring) {
        // A spring without its twin would push.
        if (sum.terms + (spring.overlap == 0 && !twin_is_due ? 2 : 1) > contacts.row_size(i))
          return;
        twin_is_due = spring.overlap == 0 && !twin_is_due;
        const Index place = sum.terms++;
        model.term(model.rows.segment_of(i, place), place) =
            term_of(as_hertz(spring), per_unit, root_unit);
      });
    }
    for (Index place = 0; place == 0 || place < contacts.row_size(i);
         place += lm::RowLayout::segment_size) {
      model.length[model.rows.segment_of(i, place)] = static_cast<std::uint8_t>(
          std::clamp(sum.terms - place, Index{0}, Index{lm::RowLayout::segment_size}));
    }
    model.blocks[i] = {
        {static_cast<float>(0.9999 * per_unit * bounds(i, contacts)),
         static_cast<float>(forces.scale(i))},
        static_cast<float>(per_unit * own.radius),
        in_single(per_unit * weight),
        contacts.batches.any() ? static_cast<float>(contacts.batches.kind_of(i)) : 0};

    if (arms.any()) {
      arms.loads[i] = {net, torque, 2 * sum.pushes, presses};
      return sum;
    }
    sum.cost += forces.own_cost(i);
    sum.unit_virial = 4 * dim * contacts.scale(i) * own.radius * own.radius;
    sum.net_forces = norm(net);
    sum.net_torques = norm(torque) / own.radius;
    sum.solids = grain_volume(2 * own.radius, dim);
    sum.held_solids = presses ? sum.solids : 0;
    sum.height = own.position[up] + own.radius - contacts.walls.box.low[up];
    sum.moment = sum.solids * (sum.height - own.radius);
    if (still.size > 0) {
      sum.weight = -weight[up];
      sum.unborne = -net[up];
      still[i] = is_still(sum.net_forces + sum.net_torques, sum.weight, sum.pushes) ? 1 : 0;
      sum.falling = 1 - still[i];
    }
    return sum;
  }

 private:
  /// It is smooth, and has the spring's stiffness at a typical overlap. Twins start from that.
  LM_HOST_DEVICE FrictionalContact as_hertz(Contact spring) const {
    const double typical = frictional.forces.loading.strain * spring.span;
    if (spring.overlap == 0) spring.overlap = typical;
    return {spring, -spring.weight / (1.5 * std::sqrt(typical))};
  }

  LM_HOST_DEVICE lm::CoulombTerm term_of(const FrictionalContact& contact, double per_unit,
                                         double root_unit) const {
    const lm::Vector3<float> normal = in_single(lm::CoulombTerm::direction_scale * contact.normal);
    return {static_cast<std::uint32_t>(contact.at_wall() ? model.rows.ground() + contact.kind
                                                         : contact.other),
            static_cast<float>(per_unit * contact.overlap),
            {static_cast<std::int16_t>(lm::rounded(normal.x)),
             static_cast<std::int16_t>(lm::rounded(normal.y)),
             static_cast<std::int16_t>(lm::rounded(normal.z))},
            contact.slot,
            in_single(per_unit * contact.slip),
            static_cast<float>(root_unit * contact.modulus)};
  }

  /// A pair is met from both ends. `excess` is as in `ClumpArms`.
  LM_HOST_DEVICE static void add_contact(const FrictionalContact& contact, Vec3 excess, int dim,
                                         FrictionBalance& sum) {
    const double share = contact.at_wall() ? 1 : 0.5;
    const Vec3 branch = share * (contact.span - contact.overlap) * contact.normal + share * excess;
    const double length = contact.span + dot(excess, contact.normal);
    const Vec3 force = contact.push * contact.normal + contact.hold;
    const Vec3 virials{force.x * branch.x, force.y * branch.y, force.z * branch.z};
    const double stiffness = share * 1.5 * contact.push / contact.overlap * length * length;
    const double axial = contact.normal[dim - 1];
    sum.cost +=
        share * (0.4 * contact.push * contact.overlap - dot(contact.hold, contact.slip) / 2);
    sum.most_push = std::max(sum.most_push, contact.push);
    sum.virials = sum.virials + virials;
    sum.virial += virials.x + virials.y + virials.z;
    sum.axial_virial += virials[dim - 1];
    sum.stiffness += stiffness;
    sum.axial_stiffness += stiffness * axial * axial;
    sum.pushes += share * contact.push;
    sum.contacts += share;
  }
};

/// After the sweeps, keeps the slips of the contacts that a grain owns. One that has opened forgets
/// its slip.
struct CommitSlips {
  lm::CoulombModelAtStep at;
  View<const ContactRecord> records;
  View<StoredSlip> slips;
  float factor;

  LM_HOST_DEVICE void operator()(Index i) const {
    const ContactRecord record = records[i];
    for (Index row = record.first_row; row < record.end_row; ++row) slips[row] = {};
    const lm::Ball own = at.step[i];
    const View<const std::uint32_t> further = at.model.rows.further_start;
    for (Index part = 0; part <= further[i + 1] - further[i]; ++part) {
      const Index segment = at.model.rows.segment_of(i, part * lm::RowLayout::segment_size);
      for (Index place = 0; place < at.model.length[segment]; ++place) {
        const lm::CoulombTerm term = at.model.term(segment, place);
        if (term.slot == lm::CoulombTerm::no_slot) continue;
        lm::ContactOf<float> contact = lm::CoulombModelAtStep::unpack(term);
        at.law.follow(own, at.step[term.other], contact);
        if (contact.overlap <= 0) continue;
        StoredSlip stored{
            {factor * contact.slip.x, factor * contact.slip.y, factor * contact.slip.z}};
        for (int axis = 0; axis < 3; ++axis)
          stored.normal[axis] = static_cast<std::int8_t>(term.scaled_normal[axis] / 258);
        slips[record.first_row + term.slot] = stored;
      }
    }
  }
};

/// A tangential force on the grain with the id `first`, in the system's units.
struct ListedForce {
  std::uint32_t first;
  /// The same as `first` at a wall.
  std::uint32_t second;
  /// Towards the first.
  lm::Vector3<float> normal;
  /// As a share of the normal force.
  lm::Vector3<float> share;
  /// The place of the fixed grain that the wall is, or -1.
  int fixed_grain;
};

/// Writes a force for each row of the contact table that has one.
template <bool WithMesh>
struct ListTangentialForces {
  FrictionalContacts<WithMesh> frictional;
  View<ListedForce> listed;
  lm::Ghosts ghosts;

  LM_HOST_DEVICE void operator()(Index i) const {
    if (ghosts.has(i)) return;
    const ContactRows& rows = frictional.rows;
    frictional.for_each(i, 0, [&](const FrictionalContact& contact) {
      if (contact.slot == lm::CoulombTerm::no_slot || !(contact.push > 0)) return;
      const ObstacleNode* fixed = frictional.forces.contacts.walls.fixed_grain(contact.wall);
      listed[rows.records[i].first_row + contact.slot] = {
          rows.tags.ids[i], rows.tags.ids[contact.at_wall() ? i : contact.other],
          in_single(contact.normal), in_single((1 / contact.push) * contact.hold),
          fixed != nullptr ? fixed->grain : -1};
    });
  }
};

}  // namespace grainpack
