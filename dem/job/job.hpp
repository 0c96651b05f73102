#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "dem/geometry/container.hpp"
#include "dem/job/mixture.hpp"
#include "dem/job/packing.hpp"
#include "dem/model/grain.hpp"
#include "dem/model/size_distribution.hpp"
#include "dem/model/state.hpp"
#include "dem/model/units.hpp"
#include "dem/shape/grain_shape.hpp"
#include "lm_optimizer/exec/backend.hpp"

namespace grainpack {

/// Receives what the user should know, but which does not stop the job.
using Warn = std::function<void(const std::string&)>;

/// Which of the container's lengths follow from the count and the fraction.
enum class Fit { none, last_length, all_lengths };

enum class Solver { sparse, dense };

constexpr std::string_view name(Solver solver) {
  return solver == Solver::sparse ? "sparse" : "dense";
}

/// The bed that a job starts from.
struct StartBed {
  Packing bed;
  /// What its grains fill, in the frame of the job's container. They are stretched from this.
  Domain cell;
  /// For each body.
  std::vector<std::uint32_t> batches;
};

/// What to pack. All lengths are in `unit`.
struct Job {
  Unit unit;
  SizeDistribution sizes{{{.low = 1, .high = 1, .share = 1}}, Basis::number, 3};
  /// If not empty, these are the grains, in the order of their ids.
  std::vector<double> diameters;
  /// Null for spheres. Sizes are then those of the spheres of equal volume.
  SharedShape shape;
  /// If there is one, `sizes`, `shape` and `material` only stand for it in estimates: they are its
  /// joint sizes, its most slender shape, its highest modulus, and its mean density and friction.
  Mixture mixture;

  /// The lengths that `fit` names are placeholders.
  Container container{.bounds = {.high = {1, 1, 1}, .periodic = {true, true, true}}};
  Fit fit = Fit::all_lengths;
  /// The bed is made in `container`, and the two are then moved by this.
  Vec3 origin;

  /// Null if there are none. Both are as their files have them. The container has the fixed grains
  /// too, and they count in neither `count` nor `solid_fraction`, whose volume leaves them out.
  std::shared_ptr<const StartBed> start;
  std::shared_ptr<const Packing> fixed;

  std::optional<Index> count;
  std::optional<double> solid_fraction;
  /// From 0 for the loosest bed with the job's friction, to 1 for the frictionless one, by void
  /// ratio.
  std::optional<double> relative_density;
  /// Whether the user gave the density as a void ratio, and so wants advice in that.
  bool gives_void_ratio = false;
  /// Lets all sizes take one factor, however far from 1, where the container is fixed.
  bool allow_scale = false;

  /// If empty, it follows from the amount: see `state_of`.
  std::optional<State> state;
  Material material;
  /// The mean normal stress, in Pa, or in N/m in 2D.
  std::optional<double> stress;
  /// Its parts along the axes, if those were given.
  std::optional<Vec3> axis_stresses;
  /// The least clearance between grains, and to the walls.
  double gap = 0;

  std::uint64_t seed = 1;
  /// If empty, the GPU where there is one, and else all threads.
  std::optional<lm::Backend> backend;
  /// 0 means all.
  int threads = 0;
  /// Those that make the bed together, each with a part of it. Null without `--mpi`.
  lm::Communicator* processes = nullptr;
  Solver solver = Solver::sparse;
  std::optional<double> time_limit;
};

inline State state_of(const Job& job) {
  const bool has_fraction = job.solid_fraction || job.mixture.has_layer_densities() ||
                            (job.count && job.fit == Fit::none);
  return job.state.value_or(has_fraction ? State::free : State::jammed);
}

/// For the work outside the solver. 0 means all.
inline int host_threads(const Job& job) {
  return job.backend == lm::Backend::serial ? 1 : job.threads;
}

inline lm::Communicator& processes_of(const Job& job) { return lm::or_alone(job.processes); }

inline Index start_count(const Job& job) { return job.start ? job.start->bed.body_count() : 0; }
/// Whether the job only moves the grains of a bed.
inline bool only_moves(const Job& job) { return job.start && job.count == start_count(job); }

/// Whether the bed is made with friction.
inline bool has_friction(const Job& job) {
  return traits(state_of(job)).bears_load && friction_of(job.material, state_of(job)).any();
}

}  // namespace grainpack
