// The tables of bodies and contacts, and the cell, against plain bookkeeping on the host.
#include <gmock/gmock.h>

#include <map>
#include <numeric>
#include <random>
#include <set>

#include "dem/contact/laws.hpp"
#include "dem/mesh/cavity.hpp"
#include "dem/system/particle_system.hpp"
#include "tests/support/meshes.hpp"
#include "tests/support/on_every_backend.hpp"

namespace grainpack {
namespace {

using Numbers = std::vector<std::uint32_t>;

class System : public test::OnEveryBackend {
 protected:
  std::unique_ptr<ParticleSystem> filled(const Container& container, int count,
                                         Index placed_classes = 9) {
    std::vector<double> radii(count);
    for (int k = 0; k < count; ++k) radii[k] = 0.5 - 0.3 * k / count;
    auto system = std::make_unique<ParticleSystem>(exec(), container, radii, 0, Seed{});
    while (!system->complete() && placed_classes-- > 0) system->place_next_class();
    return system;
  }

  /// Moves the grains by a common shift and a small one of their own, and returns those by id.
  std::vector<Vec3> stir(ParticleSystem& system, Vec3 common) {
    std::vector<Vec3> by_id(system.count());
    std::vector<GrainStep> steps;
    for (const std::uint32_t id : lm::to_host(exec(), system.ids())) {
      const auto any = [&] { return std::uniform_real_distribution(-0.05, 0.05)(random); };
      const Vec3 shift = by_id[id] = common + Vec3{any(), any(), any()};
      steps.push_back({shift.x, shift.y, shift.z});
    }
    const lm::Buffer<GrainStep> step(exec(), steps);
    system.move(step.view(), false);
    system.accept();
    system.build_list();
    return by_id;
  }

  struct Listed {
    std::uint32_t row;
    ContactKey key;
    /// From the second grain to the first.
    Vec3 branch;
  };

  /// Each listed pair from both its ends, with the row that the table gives it.
  std::vector<Listed> listed_pairs(ParticleSystem& system) {
    const Contacts contacts = system.contacts();
    const ContactRows remote = system.contact_table().view(system.tags());
    const auto grains = lm::to_host(exec(), contacts.grains);
    const auto ids = lm::to_host(exec(), remote.tags.ids);
    const auto records = lm::to_host(exec(), remote.records);
    const auto keys = lm::to_host(exec(), remote.keys);
    const ContactRows rows{{view_of(ids)}, view_of(records), view_of(keys)};
    std::vector<Listed> found;
    for (const NeighborRows& side : {contacts.pairs.earlier, contacts.pairs.later}) {
      const auto start = lm::to_host(exec(), side.start);
      const auto entries = lm::to_host(exec(), side.entries);
      for (Index i = 0; i < system.count(); ++i) {
        for (Index k = start[i]; k < start[i + 1]; ++k) {
          const Neighbor neighbor{entries[k]};
          const Contact contact{neighbor.grain(), neighbor.image()};
          if (contact.other == i) continue;
          const Vec3 apart =
              contacts.pairs.separation(grains[i], grains[contact.other], contact.image);
          found.push_back({rows.row(i, contact), rows.key(i, contact),
                           (ids[i] < ids[contact.other] ? 1 : -1) * apart});
        }
      }
    }
    return found;
  }

  std::vector<ContactKey> keys_of(ParticleSystem& system) {
    return lm::to_host(exec(), system.contact_table().view(system.tags()).keys);
  }

  static Numbers counting_from_one(Index count) {
    Numbers numbers(count);
    std::iota(numbers.begin(), numbers.end(), 1);
    return numbers;
  }

  std::mt19937 random{3};
};
RUN_ON_EVERY_BACKEND(System);

TEST_P(System, AColumnFollowsItsBodiesThroughSortsGrowthAndACheckpoint) {
  const Container box{.bounds = {.high = {6, 6, 6}, .periodic = {true, false, true}}};
  const auto system = filled(box, 200, 1);
  const Index first_class = system->count();
  ASSERT_LT(first_class, 200);
  Numbers marks = lm::to_host(exec(), system->ids());
  for (auto& mark : marks) mark += 1000;
  lm::Buffer<std::uint32_t> column(exec(), marks);
  system->bodies().attach("marks", column);
  const auto expect_marks = [&](const ParticleSystem& marked, const Numbers& found) {
    Numbers expected = lm::to_host(exec(), marked.ids());
    for (auto& id : expected) id = id < first_class ? id + 1000 : 0;
    EXPECT_EQ(found, expected);
  };
  system->place_next_class();
  stir(*system, {2, 0, 1});
  ASSERT_EQ(column.size(), 200);
  expect_marks(*system, column.to_host());

  Checkpoint checkpoint;
  lm::Buffer<std::uint32_t> ids(exec(), 200);
  lm::Buffer<std::uint32_t> restored(exec(), 200);
  system->bodies().exchange({checkpoint, true});
  Table other(exec(), "bodies");
  other.resize(200);
  other.attach("marks", restored);
  other.exchange({checkpoint, false});
  expect_marks(*system, restored.to_host());
  EXPECT_THROW(other.attach("marks", ids), std::logic_error);
}

TEST_P(System, APairKeepsItsRowThroughNewListsAndAcrossPeriodicFaces) {
  // So narrow that a pair can touch through two faces at once.
  const auto system = filled({.bounds = {.high = {1.3, 4, 5}, .periodic = {true, true, true}}}, 70);
  ContactTable& table = system->contact_table();
  lm::Buffer<std::uint32_t> marks(exec(), table.rows());
  table.attach("marks", marks);
  int kept = 0;
  int fresh = 0;
  for (int round = 0; round < 6; ++round) {
    marks.assign(counting_from_one(table.rows()));
    const std::vector<Listed> before = listed_pairs(*system);
    const std::vector<Vec3> shifts = stir(*system, {0.45, -0.9, 1.7});
    const Numbers after = marks.to_host();
    for (const Listed& now : listed_pairs(*system)) {
      // The same pair is the one whose branch has changed by just what its grains have moved.
      const Vec3 branch = now.branch - (shifts[now.key.first] - shifts[now.key.second]);
      const auto same = std::ranges::find_if(before, [&](const Listed& then) {
        return then.key.first == now.key.first && then.key.second == now.key.second &&
               norm(then.branch - branch) < 1e-9;
      });
      ASSERT_EQ(after.at(now.row), same != before.end() ? same->row + 1 : 0);
      ++(same != before.end() ? kept : fresh);
    }
  }
  EXPECT_GT(kept, 1000);
  EXPECT_GT(fresh, 50);
}

TEST_P(System, EachWallHasRowsOfItsOwn) {
  Container mesh{.kind = find_container_kind("mesh")};
  mesh.cavity = std::make_shared<Cavity>(find_cavity(test::box({}, {4, 4, 4}), {}));
  mesh.bounds = mesh.cavity->bounds;
  const Container can{find_container_kind("cylinder"), {3, {-2, -2, 0}, {2, 2, 4}}};
  const std::vector<std::pair<Container, std::size_t>> cases{
      {{.bounds = {.high = {4, 4, 4}}}, 6}, {can, 3}, {mesh, Walls::most_facet_contacts}};
  for (const auto& [container, walls] : cases) {
    const auto system = filled(container, 150);
    ContactTable& table = system->contact_table();
    lm::Buffer<std::uint32_t> marks(exec(), counting_from_one(table.rows()));
    table.attach("marks", marks);
    std::map<std::pair<std::uint32_t, int>, std::uint32_t> before;
    std::set<int> met;
    std::uint32_t mark = 0;
    for (const ContactKey& key : keys_of(*system)) {
      ++mark;
      if (key.wall == WallId::none) continue;
      EXPECT_TRUE(before.emplace(std::pair(key.first, key.wall), mark).second);
      met.insert(key.wall);
    }
    EXPECT_EQ(met.size(), walls);
    stir(*system, {});
    const Numbers after = marks.to_host();
    std::size_t row = 0;
    for (const ContactKey& key : keys_of(*system)) {
      if (key.wall != WallId::none) EXPECT_EQ(after[row], (before[{key.first, key.wall}]));
      ++row;
    }
  }
}

TEST_P(System, TheCellStretchesAlongEachAxis) {
  const auto system = filled({.bounds = {3, {1, 2, 3}, {6, 7, 8}, {true, false, true}}}, 150);
  const std::vector<Grain> before = system->to_host();
  system->scale({1.001, {0.9, 1.2, 1.05}});
  EXPECT_LT(norm(system->cell().high - Vec3{5.5, 8, 8.25}), 1e-14);
  EXPECT_EQ(system->contacts().walls.box, system->cell());
  EXPECT_TRUE(system->list_is_due()) << "the gaps along x have closed by a tenth";
  system->build_list();
  const std::vector<Grain> after = system->to_host();
  for (std::size_t i = 0; i < before.size(); ++i) {
    const auto [x, y, z] = before[i].position;
    EXPECT_LT(
        norm(after[i].position - Vec3{1 + 0.9 * (x - 1), 2 + 1.2 * (y - 2), 3 + 1.05 * (z - 3)}),
        1e-14);
    EXPECT_EQ(after[i].radius, 1.001 * before[i].radius);
  }
  const auto can = filled({find_container_kind("cylinder"), {3, {-2, -2, 0}, {2, 2, 4}}}, 20);
  EXPECT_THROW(can->scale({1, {1.1, 1, 1}}), std::logic_error);
}

template <class Law>
void expect_force_is_the_slope_of_the_cost(const Law& law) {
  for (const bool wall : {false, true}) {
    for (double overlap = -0.2013; overlap < 0.1; overlap += 0.007) {
      const auto at = [&](double change) { return law({overlap + change, 1.7, 0.3, wall}); };
      EXPECT_NEAR(at(0).push - at(0).pull, (at(1e-7).cost - at(-1e-7).cost) / 2e-7, 1e-7)
          << overlap;
      if (overlap > 0.01)
        EXPECT_NEAR(at(0).stiffness, (at(1e-7).push - at(-1e-7).push) / 2e-7, 1e-6) << overlap;
    }
  }
}

TEST(ContactLaws, ForcesAndStiffnessesAreTheSlopesOfTheCost) {
  expect_force_is_the_slope_of_the_cost(LinearLaw{});
  expect_force_is_the_slope_of_the_cost(HertzLaw{2.5, 1e-3});
  expect_force_is_the_slope_of_the_cost(GapClosingLaw{5e-3});
}

}  // namespace
}  // namespace grainpack
