// What the compressed states share: jammed, dense and stressed.
//
// The bed is kept under a constant mean stress. After each LM step, the controller makes the Newton
// step of one more unknown: the common size factor, or the container's last length if that is
// `auto`. Contacts follow Hertz's law if the job has a stress, and are linear springs if not.
#pragma once

#include "dem/protocols/growth.hpp"
#include "dem/protocols/protocol.hpp"

namespace grainpack {

struct CompressionTuning {
  /// Grains this soft slip past each other, and forget their random start.
  static constexpr double soft_strain = 3e-2;
  /// Stout clumps must turn too, and jam 0.001 denser from this.
  static constexpr double soft_clump_strain = 6e-2;
  /// From here down, the bed's density changes by a few thousandths at most.
  static constexpr double firm_strain = 1e-3;
  /// A bed that a job starts from is dense above this share of the jammed solid fraction.
  static constexpr double dense_start = 0.9;
  /// The steps at the soft strain. Between the rounds, a bed that cannot jam is given up.
  static constexpr int shaking_rounds = 8;
  static constexpr int shaking_steps = 10;
  /// One step's change of the sizes stays small against the pair list's skin.
  static constexpr double most_swelling = 0.02;
  /// The ends of a clump move farther, and more slender ones than this swell more slowly.
  static constexpr double stout = 2;
  /// The stress must be met to 0.1% in the end, and only roughly on the way.
  static constexpr double final_stress_error = 1e-3;
  static constexpr double passing_stress_error = 0.1;
  /// A bed is opened by its deepest overlap, and that by at most this much. All contacts that bore
  /// a load then stay within the usual contact gap of 1e-3. Shrinking need not part two clumps,
  /// so their spheres are inflated by this much instead, until the end.
  static constexpr double most_opening = 6e-4;
  /// A jammed bed bears no load in the end, and needs its balance only to choose its contacts.
  static constexpr double jammed_tolerance = 3e-3;
  static constexpr int most_resting_rounds = 10;
  /// An overlap that outlasts the first of these strains may be that of a wedged grain, and one
  /// that outlasts the second is.
  static constexpr double suspect_strain = 1e-5;
  static constexpr double least_strain = 1e-8;
  /// A bed in which less of the mass is held is an arch, and not a packing.
  static constexpr double least_held_share = 0.25;
  /// Nor is one in which the contacts along the `auto` length bear less of the load.
  static constexpr double least_axial_share = 0.01;
  /// Rattlers are a few percent of the mass, unless there are many fines.
  static constexpr double usual_held_share = 0.85;
  /// How far the sizes' factor may be from 1 in a fixed container, without --allow-scale.
  static constexpr double most_unasked_scale = 5e-3;
  /// The starts for finding a count, beyond those for bad luck.
  static constexpr int counting_starts = 4;
  /// Where the walls hide the sizes' factor, it is taken as this, which adds a tenth to the count.
  static constexpr double scale_of_too_few = 1.035;
  /// In a narrow container, soft grains get into places where hard ones wedge. So each start after
  /// a failure has grains so many times as hard, until they are firm from the start.
  static constexpr double hardening = 3;
  static constexpr int most_failures = 5;
};

/// What the bounds of a step's strain are multiplied by, for slender clumps.
double stride_share(const Job& job);
LoadControl stress_controller(bool moves_lid);
/// The strain that the job's stress gives.
double final_strain(PackingTrial& trial);

/// Applies the load, and shakes the soft grains into a dense bed.
struct Compress {
  int rounds = CompressionTuning::shaking_rounds;
  int round = 0;

  bool advance(PackingTrial& trial);
  void exchange(const Archive& archive) { archive("stage.round", round); }
};

/// The target of an `Ease`, at which the bed has nearly its final density.
double firm_strain(PackingTrial& trial);
/// Whether the count is to be found from how densely the grains pack.
bool count_follows_bed(const Job& job);
/// Where the count follows from the container, starts afresh with a better one if that is needed.
void correct_count(PackingTrial& trial);

/// Lowers the load until the deepest overlap is slight, and the forces balance.
struct Unload {
  Rest rest;

  bool advance(PackingTrial& trial);
  void exchange(const Archive& archive) { rest.exchange(archive); }
};

/// The stages from a random start to a jammed bed, and then `last`, which ends the trial.
std::vector<Stage> jamming_stages(void (*last)(PackingTrial&));

/// The factor of the sample's sizes at which an unloaded bed has no overlap.
double opened_size(PackingTrial& trial);
/// Puts grains that just fit between two walls, and that their neighbours have pushed into one of
/// them, back in the middle.
void centre_tight_fits(Packing& packing);

/// Ends the trial: with the bed, whose sizes are those of the sample times `scale`, if it is held
/// and suits its container.
void finish_compressed(PackingTrial& trial, double scale);
/// These end the trial. The first shrinks the grains by their deepest overlap, and the second
/// keeps them under their load.
void open_contacts(PackingTrial& trial);
void keep_load(PackingTrial& trial);

}  // namespace grainpack
