// The measures of a bed that processes share, against those of the whole bed.
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <random>

#include "dem/job/bodies.hpp"
#include "dem/measure/local_bed.hpp"
#include "dem/report/species_report.hpp"
#include "dem/report/summary.hpp"
#include "tests/mixtures/mixed_beds.hpp"
#include "tests/support/meshes.hpp"
#include "tests/support/thread_processes.hpp"

namespace grainpack::test {
namespace {

constexpr std::array measuring_processes{1, 2, 3, 8};

/// As `pack` does between the solve and the files. The report gives the rest.
PackingReport measured_anew(PackingReport report, Packing packing, lm::Backend backend) {
  const auto exec = lm::make_executor(backend, 1);
  report.statistics = measure(packing, *exec, report.statistics.contact_gap);
  std::vector<double> tops(report.layers.size());
  std::ranges::transform(report.layers, tops.begin(), &LayerContent::top);
  if (!tops.empty()) report.layers = layer_contents(packing, tops);
  if (report.mechanics) report.mechanics = measure_mechanics(packing, report.material, 1);
  report.packing = std::move(packing);
  report.species = species_contents(report);
  return report;
}

template <class T>
std::vector<T> rows_in_part(const std::vector<T>& all, const Packing& part) {
  const auto first = all.begin() + part.part->first_row;
  return {first, first + part.count()};
}

void expect_same_summary(const std::string& found, const std::string& wanted, int processes) {
  const nlohmann::json fields = nlohmann::json::parse(found).flatten();
  nlohmann::json others = nlohmann::json::parse(wanted).flatten();
  EXPECT_EQ(std::exchange(others.at("/processes"), processes), 1);
  EXPECT_EQ(fields.size(), others.size());
  for (const auto& [key, value] : others.items()) {
    if (!value.is_number_float() || key.starts_with("/diameters")) {
      EXPECT_EQ(fields.at(key), value) << key;
      continue;
    }
    const double scale = key.starts_with("/stress") ? others["/mean_stress"] : value;
    EXPECT_NEAR(fields.at(key), value, 1e-9 * std::abs(scale) + 1e-10) << key;
  }
}

void expect_same_measures(const PackingReport& given, lm::Backend backend = lm::Backend::serial) {
  const PackingReport whole = measured_anew(given, given.packing, backend);
  for (const int count : measuring_processes) {
    SCOPED_TRACE(count);
    std::vector<std::string> summaries(count);
    on_processes(count, [&](lm::Communicator& processes) {
      const PackingReport report = measured_anew(given, part_of(given.packing, processes), backend);
      const Packing& part = report.packing;
      EXPECT_EQ(report.statistics.contacts, rows_in_part(whole.statistics.contacts, part));
      EXPECT_EQ(report.statistics.rattlers, rows_in_part(whole.statistics.rattlers, part));
      EXPECT_NEAR(solid_volume(part) / solid_volume(whole.packing), 1, 1e-12);
      summaries[processes.rank()] = summary_json(report, 0);
      // A collective call by one process alone would fail the test.
      if (processes.rank() + 1 < count) return;
      EXPECT_EQ(summary_json(report, 0), summaries.back());
      EXPECT_THAT(summary_text(report),
                  testing::AllOf(testing::StartsWith("Packed " + count_text(whole.packing)),
                                 testing::HasSubstr(fmt::format("on {} process", count))));
    });
    EXPECT_THAT(summaries, testing::Each(summaries.front()));
    expect_same_summary(summaries.front(), summary_json(whole, 0), count);
  }
}

/// The fit ends at a tolerance, so it is judged by the balance that it leaves.
void expect_wind_up_that_holds(const PackingReport& report) {
  const auto unbalance_after = [&](const WindUp& wind_up) {
    Packing wound = report.packing;
    wound.tractions = tractions_after(wind_up, wound, report.material, 1);
    const Mechanics mechanics = measure_mechanics(wound, report.material, 1);
    return mechanics.unbalanced_force_ratio + mechanics.unbalanced_torque_ratio;
  };
  const double wanted = unbalance_after(fit_wind_up(report.packing, report.material, 1));
  for (const int count : measuring_processes) {
    std::vector<WindUp> parts(count);
    on_processes(count, [&](lm::Communicator& processes) {
      parts[processes.rank()] = fit_wind_up(part_of(report.packing, processes), report.material, 1);
    });
    WindUp joined{.strain_rate = parts.front().strain_rate};
    for (const WindUp& part : parts) {
      EXPECT_EQ(part.strain_rate, joined.strain_rate);
      std::ranges::copy(part.velocities, std::back_inserter(joined.velocities));
      std::ranges::copy(part.spins, std::back_inserter(joined.spins));
    }
    ASSERT_EQ(joined.velocities.size(), report.packing.grains.size());
    EXPECT_NEAR(unbalance_after(joined), wanted, 3e-5) << count;
  }
}

class SharedMeasures : public testing::TestWithParam<std::string>, public JobFiles {};

TEST_P(SharedMeasures, AreThoseOfTheWholeBed) {
  files.write("tube.stl", ascii_stl(cylinder(3, 0, 8, 12)));
  const PackingReport report = pack_job(GetParam());
  expect_same_measures(report);
  if (report.packing.has_friction) expect_wind_up_that_holds(report);
}

const std::string under_load = "state = 'stressed';stress = 1e5;unit = 'mm';";
const std::string under_weight = "state = 'settled';young = 1e7;unit = 'mm';";

INSTANTIATE_TEST_SUITE_P(
    Beds, SharedMeasures,
    testing::Values(
        "count = 1500;porosity = 0.42;sizes = 'uniform:1,4';contact-gap = 0.1",
        "count = 200;sizes = 'uniform:1,1.3'", "count = 300;dim = 2;sizes = 'uniform:1,1.4'",
        "count = 30;diameter = 1;cylinder = [1.7, 'auto']",
        "mesh = 'tube.stl';diameter = 1;porosity = 0.5;contact-gap = 0.1",
        "box = [14, 6, 6];periodic = 'xyz';obstacle = 'sphere:4,0.5,3,3';diameter = 1"
        ";porosity = 0.45;contact-gap = 0.1",
        under_load + "count = 200;sizes = 'uniform:1,2'",
        under_load + "count = 5;sizes = 'uniform:1,1.2';friction = 0.5",
        under_load + "count = 150" + rough_and_smooth,
        "state = 'stressed';stress = 100;unit = 'mm';dim = 2;count = 200;sizes = 'uniform:1,2'"
        ";friction = 0.4",
        under_weight + "count = 100;diameter = 1;cylinder = [5, 'auto'];friction = 0.5",
        under_weight + "count = 4;diameter = 1;box = [5, 5, 5];friction = 0.5",
        "box = [8, 8, 10];origin = [100, -50, 7];periodic = 'xy'"
        ";[[species]];name = 'fine';diameter = 1;[[species]];name = 'coarse';diameter = 2"
        ";[[layers]];height = 4;species = 'fine';porosity = 0.5"
        ";[[layers]];height = 6;species = 'coarse';porosity = 0.6",
        "shape = 'rod:3';count = 500;porosity = 0.5;contact-gap = 0.15",
        "shape = 'dimer:1.5';count = 3;porosity = 0.7;contact-gap = 0.5",
        under_load + "shape = 'dimer:1.4';count = 60;diameter = 1;friction = 0.5",
        "box = [24, 7, 7];periodic = 'x';porosity = 0.55;contact-gap = 0.2"
        ";[[species]];name = 'rods';shape = 'rod:4';diameter = 2;share = 1"
        ";[[species]];name = 'beads';diameter = 1;share = 1"),
    [](const auto& bed) { return std::to_string(bed.index); });

class SharedClumps : public testing::Test, public JobFiles {};

TEST_F(SharedClumps, CountOnlyBelowTheFillHeight) {
  PackingReport report =
      pack_job("shape = 'dimer:1.5';diameter = 1;box = [6, 6, 8];porosity = 0.5;contact-gap = 0.1");
  report.packing.container.fill_height = 5;
  report.packing.is_cut = true;
  expect_same_measures(report);
}

/// They overlap at random. The number of each size falls as its cube.
Packing scattered_spheres(std::mt19937& random, const Domain& cell, int count, double ratio) {
  std::uniform_real_distribution<double> unit;
  Packing packing{.container = {.bounds = cell}};
  for (int i = 0; i < count; ++i) {
    Grain& grain = packing.grains.emplace_back();
    for (int axis = 0; axis < cell.dim; ++axis)
      grain.position[axis] = cell.low[axis] + unit(random) * cell.extent()[axis];
    grain.radius = i == 0 ? ratio / 2 : std::min(std::cbrt(1 / unit(random)), ratio) / 2;
    packing.ids.push_back(i + 1);
  }
  return packing;
}

class SharedSpheres : public OnEveryBackend {};

TEST_P(SharedSpheres, HaveTheWholeBedsContactsInAnyCell) {
  for (unsigned seed = 0; seed < 12; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    const auto one_of = [&](const auto& values) { return values[random() % values.size()]; };
    Domain cell{.dim = seed % 4 == 0 ? 2 : 3, .low = {-3, 2, 0}};
    double volume = 1;
    double narrowest = infinity;
    for (int axis = 0; axis < cell.dim; ++axis) {
      const double length = one_of(std::array{1.1, 2.5, 9.0, 20.0, 40.0});
      cell.high[axis] = cell.low[axis] + length;
      cell.periodic[axis] = random() % 4 > 0;
      volume *= length;
      narrowest = std::min(narrowest, length);
    }
    const int count = static_cast<int>(std::clamp(0.4 * volume, 2.0, 2000.0));
    PackingReport report{.packing = scattered_spheres(random, cell, count, narrowest / 1.1)};
    report.statistics.contact_gap = one_of(std::array{0.0, 0.1, 0.5});
    if (!cell.periodic[cell.dim - 1] && count > 20) {
      report.packing.container.up = cell.dim - 1;
      report.packing.container.fill_height = 0.7 * cell.extent()[cell.dim - 1];
      report.packing.is_cut = true;
    }
    expect_same_measures(report, GetParam());
  }
}

RUN_ON_EVERY_BACKEND(SharedSpheres);

TEST(SharedCheck, FindsAnOverlapAcrossAnyCutOrFace) {
  // A ring of grains round the period, each of which is in turn pushed into the next.
  constexpr int count = 24;
  Packing ring{.container = {.bounds = {.high = {count, 3, 3}, .periodic = {true, false, true}}}};
  for (int i = 0; i < count; ++i) {
    ring.grains.push_back({{i + 0.5, 1.5, 1.5}, 0.49});
    ring.ids.push_back(i + 1);
  }
  for (const int size : measuring_processes) {
    on_processes(size, [&](lm::Communicator& processes) {
      const auto exec = lm::make_executor(lm::Backend::serial);
      EXPECT_EQ(measure_and_check(part_of(ring, processes), *exec).max_overlap, 0);
      for (int i = 0; i < count; ++i) {
        Packing faulty = ring;
        faulty.grains[i].position.x += 0.02 + 1e-9;
        EXPECT_THROW(measure_and_check(part_of(faulty, processes), *exec), std::logic_error) << i;
      }
    });
  }
}

TEST(LocalBed, HasFewGhostsAndASmallSearchBesideAHugeGrain) {
  std::mt19937 random(1);
  const Domain cell{.dim = 2, .high = {200, 200, 0}, .periodic = {true, true, false}};
  Packing bed = scattered_spheres(random, cell, 20000, 1);
  on_processes(8, [&](lm::Communicator& processes) {
    const Packing part = part_of(bed, processes);
    const Vec3 searched = LocalBed(part, 0, MeasureNeeds::geometry).searched_domain().extent();
    EXPECT_LT(searched.x * searched.y, 1.2 * 200 * 200 / 8);
  });
  const Grain boulder{{90, 90, 0}, 40};
  std::erase_if(bed.grains, [&](const Grain& grain) {
    return norm(grain.position - boulder.position) < boulder.radius;
  });
  bed.grains.push_back(boulder);
  on_processes(8, [&](lm::Communicator& processes) {
    const Packing part = part_of(bed, processes);
    const LocalBed local(part, 0, MeasureNeeds::geometry);
    EXPECT_LT(local.packing().count(), 1.2 * bed.count() / 8);
  });
}

}  // namespace
}  // namespace grainpack::test
