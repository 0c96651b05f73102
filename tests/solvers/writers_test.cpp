#include <random>

#include "dem/model/limits.hpp"
#include "dem/options/outputs.hpp"
#include "tests/solvers/format_named.hpp"
#include "tests/support/scratch.hpp"

namespace grainpack::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// Any shape, place, size and unit, with numbers that use all their digits.
PackingReport random_document(unsigned seed) {
  std::mt19937_64 random(seed);
  const auto share = [&] { return std::uniform_real_distribution<double>(0.01, 0.99)(random); };
  const auto one_of = [&](int choices) { return static_cast<int>(random() % choices); };
  const double scale = std::pow(10.0, 12 * share() - 6);
  PackingReport report{.material = {.density = 1e4 * share()}};
  Packing& packing = report.packing;
  packing.unit = *find_unit(std::array{"m", "cm", "mm", "um", "nm", "in"}[one_of(6)]);
  Container& container = packing.container;
  Domain& bounds = container.bounds;
  container.kind = &container_kinds()[one_of(4)];
  bounds.dim = container.kind->name == "cylinder" ? 3 : 2 + one_of(2);
  container.up = one_of(bounds.dim);
  if (one_of(2) == 0) container.fill_height = scale * share();
  const bool from_origin = one_of(2) == 0;
  for (int axis = 0; axis < bounds.dim; ++axis) {
    bounds.low[axis] = from_origin ? 0 : -scale * share();
    bounds.high[axis] = scale * share();
    bounds.periodic[axis] = axis >= container.round_axes() && one_of(4) > 0;
  }
  if (container.kind->has_core) container.core_diameter = share() * bounds.extent().x;
  for (int i = one_of(20); i >= 0; --i) {
    Grain grain{.radius = scale * share() / 10};
    for (int axis = 0; axis < bounds.dim; ++axis) {
      grain.position[axis] = bounds.low[axis] + share() * bounds.extent()[axis];
    }
    packing.grains.push_back(grain);
    packing.ids.push_back(100 * i + 1 + one_of(100));
  }
  return report;
}

class Writer : public testing::Test {
 protected:
  std::string text(std::string_view format) {
    format_named(format).write(scratch / "bed", report);
    return scratch.read("bed");
  }

  ParsedFile round_trip(std::string_view format) {
    text(format);
    return format_named(format).read(scratch / "bed");
  }

  Outputs decks(std::string_view format, std::string_view file) {
    Outputs outputs{Settings{}};
    format_named(format).add_deck(scratch / file, report, outputs);
    return outputs;
  }

  void flatten() {
    report.packing.container = {.bounds = {2, {}, {4, 8, 0}}, .up = 1};
    for (Grain& grain : report.packing.grains) grain.position.z = 0;
  }

  Scratch scratch;
  PackingReport report{.packing = {.container = {.bounds = {3, {0, 0, -2}, {4, 8, 2}}},
                                   .grains = {{{1, 2, -1}, 0.5}, {{3, 6, 1.5}, 0.25}},
                                   .ids = {7, 3}}};
};

TEST_F(Writer, RoundTripsAreExact) {
  int periodic_cells = 0;
  for (unsigned seed = 0; seed < 200; ++seed) {
    SCOPED_TRACE(seed);
    report = random_document(seed);
    const Packing& packing = report.packing;
    const Container& container = packing.container;
    for (const char* format : {"data", "xyz"}) {
      const ParsedFile stored = round_trip(format);
      ASSERT_EQ(stored.grains, packing.grains) << format;
      ASSERT_EQ(stored.ids, packing.ids);
      ASSERT_EQ(stored.unit, packing.unit);
      ASSERT_TRUE(stored.periodic_known);
      ASSERT_EQ(stored.container.value().bounds, container.bounds) << format;
      ASSERT_EQ(stored.container->kind, container.kind);
      ASSERT_EQ(stored.container->up, container.up);
      ASSERT_EQ(stored.container->fill_height, container.fill_height);
    }
    ASSERT_EQ(round_trip("data").density, report.material.density);
    ASSERT_EQ(round_trip("xyzd").grains, packing.grains);

    // These two are in metres, in which the least length is a limit too.
    const double least = std::ranges::min(packing.grains, {}, &Grain::radius).radius;
    for (const char* format : {"mfix", "lethe"}) {
      if (2 * least * packing.unit.metres() < limits::least_length) {
        ASSERT_THAT([&] { round_trip(format); }, Refuses("the diameter is"));
        continue;
      }
      const ParsedFile stored = round_trip(format);
      ASSERT_EQ(stored.unit, Unit{});
      ASSERT_EQ(stored.grains.size(), packing.grains.size());
      ASSERT_THAT(stored.losses, testing::IsEmpty());
      const double metres = packing.unit.metres();
      for (Index i = 0; i < packing.count(); ++i) {
        const auto& [centre, radius] = packing.grains[i];
        ASSERT_DOUBLE_EQ(stored.grains[i].radius, metres * radius);
        ASSERT_LT(norm(stored.grains[i].position - metres * centre), 1e-15 * metres * norm(centre));
      }
    }

    // YADE's cell starts at the origin, and other cells come back as their image there.
    const ParsedFile stored = round_trip("yade");
    ASSERT_EQ(stored.container.has_value(),
              (container.bounds.periodic == std::array{true, true, true}));
    if (stored.container && container.bounds.low != Vec3{}) continue;
    ASSERT_EQ(stored.grains, packing.grains);
    if (!stored.container) continue;
    ASSERT_EQ(stored.container->bounds, container.bounds);
    ++periodic_cells;
  }
  EXPECT_GT(periodic_cells, 0);
}

TEST_F(Writer, RemarksOfANewerFormatAreRefused) {
  for (const char* format : {"data", "xyz"}) {
    std::string newer = text(format);
    newer.replace(newer.find("grainpack=1"), 11, "grainpack=5");
    EXPECT_THAT([&] { format_named(format).read(scratch.write("newer", newer)); },
                Refuses("newer line 2: grainpack=\"5\": this version reads only formats 1 to 4"));
  }
}

TEST_F(Writer, AMeshLeavesNoContainer) {
  report.packing.container.kind = find_container_kind("mesh");
  EXPECT_FALSE(round_trip("data").container);
  EXPECT_FALSE(round_trip("xyz").container);
}

TEST_F(Writer, DataKeepsACentreOffAFixedUpperFace) {
  report.packing.grains[1].position.x = 4;
  EXPECT_THAT(text("data"), HasSubstr("\n0 4.25 xlo xhi\n"));
  EXPECT_EQ(round_trip("data").container.value().bounds, report.packing.container.bounds);
}

TEST_F(Writer, DataRenumbersIdsThatLammpsCannotHold) {
  for (const std::uint64_t id : {std::uint64_t{0}, ~std::uint64_t{0}}) {
    report.packing.ids[1] = id;
    EXPECT_THAT(round_trip("data").ids, ElementsAre(1, 2));
    EXPECT_THAT(round_trip("xyz").ids, ElementsAre(7, id));
  }
}

TEST_F(Writer, MercuryLayouts) {
  EXPECT_EQ(text("mercury"),
            "2 0 0 0 -2 4 8 2\n1 2 -1 0 0 0 0.5 0 0 0 0 0 0 0\n3 6 1.5 0 0 0 0.25 0 0 0 0 0 0 0\n");
  report.packing.species = {3, 1};
  EXPECT_THAT(text("mercury"), HasSubstr("\n1 2 -1 0 0 0 0.5 0 0 0 0 0 0 2\n"));
  flatten();
  EXPECT_EQ(text("mercury"), "2 0 0 0 4 8\n1 2 0 0 0.5 0 0 2\n3 6 0 0 0.25 0 0 0\n");
}

TEST_F(Writer, KratosLayouts) {
  for (const char* block : {"Begin Properties 1\nPARTICLE_DENSITY 2650\n",
                            "Begin Nodes\n7 1 2 -1\n3 3 6 1.5\nEnd Nodes\n",
                            "Begin Elements SphericParticle3D\n7 1 7\n3 1 3\nEnd Elements\n",
                            "Begin NodalData RADIUS\n7 0 0.5\n3 0 0.25\nEnd NodalData\n",
                            "Begin SubModelPartNodes\n7\n3\nEnd SubModelPartNodes\n"}) {
    EXPECT_THAT(text("kratos"), HasSubstr(block));
  }
  flatten();
  EXPECT_THAT(text("kratos"), HasSubstr("Begin Elements CylinderParticle2D\n"));
}

TEST_F(Writer, KratosGetsAMaterialForEachSpeciesAndDensity) {
  report.packing.species = {2, 2};
  report.packing.densities = {7800, 950};
  for (const char* block :
       {"Begin Properties 1\nPARTICLE_DENSITY 950\n", "Begin Properties 2\nPARTICLE_DENSITY 7800\n",
        "\n7 2 7\n3 1 3\n", "DEMParts_species_2\nBegin SubModelPartNodes\n3\nEnd",
        "DEMParts_species_2_2\nBegin SubModelPartNodes\n7\nEnd"}) {
    EXPECT_THAT(text("kratos"), HasSubstr(block));
  }
  const Outputs outputs = decks("kratos", "bed.mdpa");
  EXPECT_THAT(outputs.names(),
              ElementsAre(scratch / "bed.kratos.py", scratch / "bed.materials.json"));
  outputs.write();
  EXPECT_THAT(scratch.read("bed.materials.json"),
              testing::AllOf(HasSubstr("\"SpheresPart.DEMParts_species_2_2\""),
                             HasSubstr("\"PARTICLE_DENSITY\": 7800.0")));

  for (int i = 0; i < 99; ++i) {
    report.packing.grains.push_back({{1, 1, 1}, 0.1});
    report.packing.species.push_back(1);
    report.packing.densities.push_back(2000 + i);
  }
  EXPECT_THAT([&] { outputs.write(); },
              testing::ThrowsMessage<std::runtime_error>(HasSubstr("each of the 101 pairs")));
}

TEST_F(Writer, APlainDataFileGetsDecksForBothPrograms) {
  EXPECT_THAT(decks("data", "a.b.data").names(),
              ElementsAre(scratch / "a.b.lammps.in", scratch / "a.b.liggghts.in",
                          scratch / "a.b.liggghts.stl"));
}

TEST_F(Writer, DecksQuoteANameOrRefuseIt) {
  decks("lammps", "a\"b.data").write();
  EXPECT_THAT(scratch.read("a\"b.lammps.in"), HasSubstr("\nread_data 'a\"b.data'\n"));
  decks("yade", "a\"\n'b.txt").write();
  EXPECT_THAT(scratch.read("a\"\n'b.yade.py"), HasSubstr(R"(grains.load("a\"\n'b.txt"))"));
  EXPECT_THAT([&] { decks("lammps", "a\nb.data"); }, Refuses("control character"));
  EXPECT_THAT([&] { decks("liggghts", "a\"'b.data"); }, Refuses("both kinds of quote"));
  EXPECT_THAT([&] { decks("lammps", "b\u00e9d.data"); }, Refuses("only ASCII"));
  EXPECT_THAT([&] { decks("lammps", "bed.gz"); }, Refuses("compressed"));
}

TEST_F(Writer, TheLidOfADeckClearsAHeapedBed) {
  report.packing.container.fill_height = 3;
  decks("lammps", "low.data").write();
  EXPECT_THAT(scratch.read("low.lammps.in"), HasSubstr("zplane -2 2\n"));
  report.packing.grains[1].position.z = 1.875;
  decks("lammps", "heaped.data").write();
  EXPECT_THAT(scratch.read("heaped.lammps.in"), HasSubstr("zplane -2 2.125\n"));
}

}  // namespace
}  // namespace grainpack::test
