// Runs a job on processes that threads play, and joins their parts.
#pragma once

#include "dem/protocols/generate.hpp"
#include "dem/run/read_given.hpp"
#include "tests/mixtures/mixed_beds.hpp"
#include "tests/support/brute_bodies.hpp"
#include "tests/support/brute_forces.hpp"
#include "tests/support/meshes.hpp"
#include "tests/support/thread_processes.hpp"

namespace grainpack::test {

inline Packing joined_parts(const std::vector<Packing>& parts) {
  Packing whole = parts.front();
  whole.part.reset();
  for (const Packing& part : parts) {
    for (const auto& [first, second, normal, share] : part.part->tractions) {
      whole.tractions.push_back(
          {static_cast<std::uint32_t>(first), static_cast<std::uint32_t>(second), normal, share});
    }
    if (&part == parts.data()) continue;
    EXPECT_EQ(part.container.bounds, whole.container.bounds);
    EXPECT_EQ(part.part->first_row, whole.count());
    EXPECT_EQ(part.part->first_body, whole.body_count());
    const auto add = [&](auto Packing::* column) {
      std::ranges::copy(part.*column, std::back_inserter(whole.*column));
    };
    for (const std::uint32_t body : part.body_of)
      whole.body_of.push_back(body + whole.bodies.size());
    add(&Packing::grains);
    add(&Packing::ids);
    add(&Packing::species);
    add(&Packing::densities);
    add(&Packing::bodies);
  }
  EXPECT_EQ(parts.back().part->rows, whole.count());
  return whole;
}

inline void expect_sound_bed(const Job& job, const Packing& bed) {
  if (!traits(bed.state).bears_load) {
    EXPECT_GE(job.shape ? least_body_gap(bed) : least_grain_gap(bed), job.gap);
    if (job.shape) EXPECT_GE(least_body_wall_gap(bed), 0);
    if (!job.shape && !bed.container.cavity) EXPECT_GE(least_wall_gap(bed), 0);
    if (bed.state == State::jammed) EXPECT_GT(share_in_contact(bed, 1e-3), 0.6);
    return;
  }
  // The brute force knows only one material.
  if (!bed.materials.empty()) {
    EXPECT_LT(measure_mechanics(bed, job.material).unbalanced_force_ratio, 1.1e-3);
    return;
  }
  const Equilibrium found = equilibrium_of(bed, job.material);
  EXPECT_LT(found.unbalanced, 1.1e-3);
  EXPECT_LT(found.unbalanced_torque, 1.1e-3);
  EXPECT_LE(found.most_mobilized, 1 + 1e-5);
  if (job.stress) EXPECT_NEAR(found.mean_stress / *job.stress, 1, 2e-3);
  if (!job.stress && !job.shape && !bed.has_friction) EXPECT_EQ(found.unsupported, 0);
}

class SharedJobs : public JobFiles {
 protected:
  Job job_of(const std::string& text) {
    files.write("tube.stl", ascii_stl(cylinder(3, 0, 12, 12)));
    return read_job_with_beds(settings_of(text), [](const std::string&) {});
  }

  /// `feedback_of` gives that of a rank.
  static Packing pack_on(
      int count, const Job& job, lm::Backend backend = lm::Backend::serial,
      const std::function<Feedback(int)>& feedback_of = [](int) { return Feedback(); }) {
    std::vector<Packing> parts(count);
    on_processes(count, [&](lm::Communicator& processes) {
      Job shared = job;
      shared.processes = &processes;
      const auto exec = lm::make_executor(backend, 2);
      parts[processes.rank()] = generate(shared, *exec, feedback_of(processes.rank())).packing;
    });
    return joined_parts(parts);
  }

  static Packing pack_alone(const Job& job) {
    return generate(job, *lm::make_executor(lm::Backend::serial)).packing;
  }
};

/// A job, and a name for its test.
struct NamedJob {
  const char* name;
  std::string text;
};

using JobOnBackend = std::tuple<NamedJob, lm::Backend>;

inline std::string name_of_job(const testing::TestParamInfo<JobOnBackend>& test) {
  return fmt::format("{}_{}", std::get<0>(test.param).name, lm::name(std::get<1>(test.param)));
}

class SharedJobOnBackend : public testing::TestWithParam<JobOnBackend>, public SharedJobs {
 protected:
  void SetUp() override {
    try {
      lm::make_executor(backend);
    } catch (const lm::BackendUnavailable& error) {
      GTEST_SKIP() << error.what();
    }
  }

  const lm::Backend backend = std::get<1>(GetParam());
  const Job job = job_of(std::get<0>(GetParam()).text);
};

inline const std::string pressed = "state = 'stressed';stress = 1e5;unit = 'mm';";
inline const std::string poured = "state = 'settled';young = 1e7;unit = 'mm';";
inline const std::string rods_and_beads =
    ";[[species]];name = 'rods';shape = 'rod:3';diameter = 1.5;share = 1"
    ";[[species]];name = 'beads';diameter = 1;share = 1";
inline const std::string hard_and_soft =
    ";[[species]];name = 'hard';diameter = 1;share = 1;friction = 0.5"
    ";[[species]];name = 'soft';sizes = 'uniform:1,1.6';share = 1;young = 3e7;friction = 0.2";

}  // namespace grainpack::test
