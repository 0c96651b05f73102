#include "dem/measure/wind_up.hpp"

#include <numeric>
#include <utility>

#include "dem/contact/friction.hpp"
#include "dem/measure/loaded_contacts.hpp"
#include "dem/measure/local_bed.hpp"
#include "lm_optimizer/exec/for_each.hpp"

namespace grainpack {
namespace {

struct WindUpTuning {
  /// The fit ends when its errors add this much to the unbalanced force ratio.
  static constexpr double tolerance = 3e-5;
  /// Most beds take a tenth of these.
  static constexpr int most_iterations = 5000;
};

Vec3 by_axis(Vec3 a, Vec3 b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }

/// A grain's shift and its turn times its radius, or the force and torque that go with them.
struct Twist {
  Vec3 shift;
  Vec3 roll;
};

double dot(const Twist& a, const Twist& b) { return dot(a.shift, b.shift) + dot(a.roll, b.roll); }
Twist operator+(const Twist& a, const Twist& b) { return {a.shift + b.shift, a.roll + b.roll}; }
Twist operator*(double s, const Twist& a) { return {s * a.shift, s * a.roll}; }

struct TangentialSpring {
  LoadedContact contact;
  /// From the second grain to its image that is touched.
  Vec3 image;
  double stiffness;

  /// The last of `motion` has the cell's strain for its shift.
  Vec3 slip(const std::vector<Twist>& motion) const {
    const Twist own = motion[contact.first];
    const Twist other = contact.at_wall ? Twist{} : motion[contact.second];
    const Vec3 apart = own.shift - other.shift - by_axis(motion.back().shift, image);
    const Vec3 normal = contact.normal;
    return apart - dot(apart, normal) * normal - cross(own.roll + other.roll, normal);
  }

  /// On the first grain.
  Vec3 force(Vec3 slip) const {
    return capped_in_plane(-stiffness * slip, contact.normal, contact.friction * contact.push);
  }
};

std::vector<TangentialSpring> springs_of(const LocalBed& bed, const Material& material,
                                         int threads) {
  const Packing& packing = bed.packing();
  const Vec3 period = packing.container.bounds.extent();
  std::vector<TangentialSpring> springs;
  for (const LoadedContact& contact : loaded_contacts(bed, material, threads)) {
    if (contact.friction == 0) continue;
    Vec3 image = packing.grains[contact.first].position - packing.grains[contact.second].position -
                 contact.length * contact.normal;
    for (int axis = 0; axis < 3; ++axis) {
      const bool wraps = packing.container.bounds.periodic[axis] && !contact.at_wall;
      image[axis] = wraps ? period[axis] * std::round(image[axis] / period[axis]) : 0;
    }
    springs.push_back(
        {contact, image,
         tangential_stiffness(contact.push, contact.overlap, contact.stiffness_ratio)});
  }
  return springs;
}

/// Finds the motion whose springs differ from the bed's by forces that cancel on each grain. That
/// is the minimum of a convex energy, in which a spring yields at Coulomb's limit. The method is
/// Polak and Ribiere's conjugate gradients, with the step that would be exact if none yielded.
/// A spring between two processes' grains is on both, and counts in the sums of one.
class SlipFit {
 public:
  SlipFit(LocalBed& bed, std::vector<TangentialSpring> springs, int threads)
      : bed_(bed),
        springs_(std::move(springs)),
        threads_(threads),
        motion_(bed.packing().count() + 1),
        direction_(motion_.size()),
        residual_(motion_.size()),
        weights_(motion_.size()),
        start_(motion_.size()) {
    for_each_end([&](std::uint32_t grain, std::uint32_t) { ++start_[grain]; });
    std::partial_sum(start_.begin(), start_.end(), start_.begin());
    ends_.resize(start_.back());
    for_each_end([&](std::uint32_t grain, std::uint32_t end) {
      ends_[--start_[grain]] = end;
      weights_[grain] += springs_[end / 2].stiffness;
    });
    lm::Communicator& processes = bed.processes();
    const auto counts_here = [&](const TangentialSpring& spring) { return counts(spring); };
    const Index all_springs = processes.sum(std::ranges::count_if(springs_, counts_here));
    double mean_push = 0;
    for (const TangentialSpring& spring : springs_) {
      if (!counts(spring)) continue;
      weights_.back() += spring.stiffness * dot(spring.image, spring.image);
      mean_push += spring.contact.push / static_cast<double>(all_springs);
    }
    weights_.back() = processes.sum(weights_.back());
    const Index unknowns = processes.sum(bed.own_rows()) + 1;
    allowed_ = WindUpTuning::tolerance * processes.sum(mean_push) * static_cast<double>(unknowns);
    for (double& weight : weights_) weight = weight > 0 ? 1 / weight : 0;
    std::fill_n(weights_.begin(), bed.packing().fixed_rows, 0);
  }

  std::vector<Twist> solve() && {
    double progress = 1;
    for (int iteration = 0; iteration < WindUpTuning::most_iterations; ++iteration) {
      const Sums now = find_residual();
      if (now.sizes <= allowed_) break;
      const double memory =
          std::max((now.squares - now.products) / std::exchange(progress, now.squares), 0.0);
      const double slope = sum(std::ssize(motion_), [&](Index i) {
        motion_[i] = motion_[i] + step_ * direction_[i];
        direction_[i] = weights_[i] * residual_[i] + memory * direction_[i];
        return counts(i) ? dot(direction_[i], residual_[i]) : 0;
      });
      bed_.update_ghost_rows(direction_);
      const double curvature = sum(std::ssize(springs_), [&](Index k) {
        changes_[k] = springs_[k].slip(direction_);
        return counts(springs_[k]) ? springs_[k].stiffness * dot(changes_[k], changes_[k]) : 0;
      });
      step_ = curvature > 0 ? slope / curvature : 0;
    }
    for (std::size_t i = 0; i < motion_.size(); ++i)
      motion_[i] = motion_[i] + step_ * direction_[i];
    return std::move(motion_);
  }

 private:
  /// Of the residuals: their sizes, and with the weights, their squares and their products with the
  /// last ones.
  struct Sums {
    double sizes = 0;
    double squares = 0;
    double products = 0;

    Sums operator+(const Sums& more) const {
      return {sizes + more.sizes, squares + more.squares, products + more.products};
    }
  };

  bool counts(const TangentialSpring& spring) const {
    return bed_.counts_contact(spring.contact.first, spring.contact.second);
  }
  /// Every process moves the cell, and the first counts it.
  bool counts(Index unknown) const {
    return unknown < bed_.own_rows() ||
           (unknown + 1 == std::ssize(motion_) && bed_.processes().rank() == 0);
  }

  /// An end is twice its spring's place, and one more at the second grain.
  template <class Visit>
  void for_each_end(Visit visit) const {
    for (std::uint32_t k = 0; k < springs_.size(); ++k) {
      visit(springs_[k].contact.first, 2 * k);
      if (!springs_[k].contact.at_wall) visit(springs_[k].contact.second, 2 * k + 1);
    }
  }

  /// Over all processes. The result does not depend on the number of threads.
  template <class Term>
  std::invoke_result_t<Term, Index> sum(Index count, const Term& term) const {
    using Value = std::invoke_result_t<Term, Index>;
    std::vector<Value> partials(lm::divide_up(count, lm::host_chunk));
    lm::for_each_chunk(threads_, count, [&](Index chunk, Index first, Index last) {
      Value partial{};
      for (Index i = first; i < last; ++i) partial = partial + term(i);
      partials[chunk] = partial;
    });
    Value total = std::accumulate(partials.begin(), partials.end(), Value{});
    bed_.processes().join_each(std::span(&total, 1), std::plus());
    return total;
  }

  /// Makes the step in the slips, and finds the net of the forces that they have in excess.
  Sums find_residual() {
    const Vec3 on_cell = sum(std::ssize(springs_), [&](Index k) {
      slips_[k] = slips_[k] + step_ * changes_[k];
      changes_[k] = springs_[k].force(slips_[k]) - springs_[k].contact.tangential;
      return counts(springs_[k]) ? -1 * by_axis(changes_[k], springs_[k].image) : Vec3{};
    });
    return sum(std::ssize(motion_), [&](Index i) {
      const bool is_cell = i + 1 == std::ssize(motion_);
      Twist net{is_cell ? on_cell : Vec3{}};
      for (Index place = start_[i]; !is_cell && place < start_[i + 1]; ++place) {
        const Vec3 excess = changes_[ends_[place] / 2];
        const Vec3 normal = springs_[ends_[place] / 2].contact.normal;
        net = net + Twist{(ends_[place] % 2 == 0 ? 1 : -1) * excess, cross(excess, normal)};
      }
      const Twist last = std::exchange(residual_[i], net);
      if (!counts(i)) return Sums{};
      return Sums{is_cell || weights_[i] == 0 ? 0 : std::sqrt(dot(net, net)),
                  weights_[i] * dot(net, net), weights_[i] * dot(net, last)};
    });
  }

  LocalBed& bed_;
  std::vector<TangentialSpring> springs_;
  int threads_;
  /// For each grain, and then the cell. The motion is still to take the step along the direction.
  std::vector<Twist> motion_;
  std::vector<Twist> direction_;
  std::vector<Twist> residual_;
  std::vector<double> weights_;
  double step_ = 0;
  /// Each grain's ends of springs.
  std::vector<std::uint32_t> start_;
  std::vector<std::uint32_t> ends_;
  std::vector<Vec3> slips_ = std::vector<Vec3>(springs_.size());
  /// In turn: of the slips along the direction, and of the forces from the bed's.
  std::vector<Vec3> changes_ = slips_;
  /// The sum of the residuals' sizes at which the fit ends.
  double allowed_ = 0;
};

}  // namespace

WindUp fit_wind_up(const Packing& packing, const Material& material, int threads) {
  const int team = lm::make_executor(lm::Backend::cpu, threads)->threads();
  LocalBed bed(packing, 0, MeasureNeeds::loads);
  std::vector<Twist> motion = SlipFit(bed, springs_of(bed, material, threads), team).solve();
  WindUp wind_up{.strain_rate = (1 / WindUp::seconds) * motion.back().shift};
  motion = bed.for_given_rows(std::move(motion));
  for (Index i = 0; i < packing.count(); ++i) {
    wind_up.velocities.push_back(packing.unit.metres() / WindUp::seconds * motion[i].shift);
    wind_up.spins.push_back(1 / (packing.grains[i].radius * WindUp::seconds) * motion[i].roll);
  }
  return wind_up;
}

std::vector<Traction> tractions_after(const WindUp& wind_up, const Packing& packing,
                                      const Material& material, int threads) {
  LM_EXPECT(!packing.part);
  const LocalBed bed(packing, 0, MeasureNeeds::loads);
  std::vector<Twist> motion;
  motion.reserve(packing.grains.size() + 1);
  for (Index i = 0; i < packing.count(); ++i) {
    motion.push_back({WindUp::seconds / packing.unit.metres() * wind_up.velocities[i],
                      WindUp::seconds * packing.grains[i].radius * wind_up.spins[i]});
  }
  motion.push_back({WindUp::seconds * wind_up.strain_rate});
  std::vector<Traction> tractions;
  for (const TangentialSpring& spring : springs_of(bed, material, threads)) {
    const LoadedContact& contact = spring.contact;
    tractions.push_back({contact.first, contact.second, narrowed(contact.normal),
                         narrowed(1 / contact.push * spring.force(spring.slip(motion)))});
  }
  std::ranges::stable_sort(tractions, {}, &Traction::grains);
  return tractions;
}

}  // namespace grainpack
