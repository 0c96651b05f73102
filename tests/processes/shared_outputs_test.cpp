// The files of a bed that processes share, against those that one process writes for all of it.
#include <fmt/format.h>

#include <fstream>
#include <random>

#include "dem/files/shared_file.hpp"
#include "dem/io/packing_outputs.hpp"
#include "dem/io/solvers/decks/lammps_commands.hpp"
#include "dem/io/solvers/solvers.hpp"
#include "dem/job/agreement.hpp"
#include "dem/run/commands.hpp"
#include "tests/processes/shared_files.hpp"
#include "tests/support/file_size_cap.hpp"
#include "tests/support/meshes.hpp"

namespace grainpack::test {
namespace {

using testing::HasSubstr;

class SharedOutputs : public testing::Test {
 protected:
  Settings settings_in(const Scratch& folder, const std::string& toml) {
    Settings settings = read_job_file(folder.write("job.toml", toml));
    std::filesystem::remove(folder / "job.toml");
    return settings;
  }

  PackingReport bed_of(const std::string& job) {
    const Listener listener{.warn = [](const std::string&) {}};
    PackingReport bed = run_pack({settings_in(inputs, "backend = 'serial'\n" + job)}, listener,
                                 OutputFile::optional)
                            .report;
    bed.wind_up = wind_up_of(bed);
    return bed;
  }

  static PackingReport report_for_part(const PackingReport& whole, lm::Communicator& processes) {
    PackingReport report = whole;
    report.packing = part_of(whole.packing, processes);
    const auto keep_own = [&](auto& rows) {
      if (rows.empty()) return;
      rows.erase(rows.begin(), rows.begin() + report.packing.part->first_row);
      rows.resize(report.packing.count());
    };
    keep_own(report.statistics.contacts);
    keep_own(report.statistics.rattlers);
    keep_own(report.wind_up.value().velocities);
    keep_own(report.wind_up.value().spins);
    return report;
  }

  static void write_outputs(const Settings& settings, const PackingReport& report) {
    Outputs outputs(settings, {}, report.packing.part ? &report.packing.processes() : nullptr);
    add_packing_outputs(settings, report, outputs);
    warn_of_losses(settings, report, [](const std::string&) {});
    outputs.write();
  }

  std::function<void(lm::Communicator&)> writing(const PackingReport& bed,
                                                 const std::string& outputs) {
    return [&bed, settings = settings_in(scratch, outputs)](lm::Communicator& processes) {
      write_outputs(settings, report_for_part(bed, processes));
    };
  }

  /// As one .vtp, which has all that a file says of a bed.
  std::string as_read(const std::string& name) {
    const Settings settings = settings_in(inputs, "output = 'again.vtp'");
    run_load(
        {settings, scratch / name}, [](const std::string& text) { ADD_FAILURE() << text; },
        Measure::basics);
    return inputs.read("again.vtp");
  }

  void expect_the_same_files(const PackingReport& bed) {
    const std::string outputs = fmt::format(
        "output = ['a.csv', 'b.data', 'c.{}']\nbodies = 'bodies.csv'\nsurface = 'walls.stl'\ndecks "
        "= true",
        bed.packing.has_clumps() ? "liggghts" : "xyz");
    const std::string vtk = "output = ['bed.pvtp', 'bed.vtp']\nparaview = 'view.py'";
    write_outputs(settings_in(scratch, outputs), bed);
    const FileTexts expected = texts_in(scratch);
    write_outputs(settings_in(scratch, vtk), bed);
    const std::string script = scratch.read("view.py");
    const std::string whole = as_read("bed.vtp");
    EXPECT_TRUE(as_read("bed.pvtp") == whole);
    for (const int count : {1, 2, 3, 8}) {
      SCOPED_TRACE(fmt::format("{} processes", count));
      clear();
      on_processes(count, writing(bed, outputs));
      FileTexts found = texts_in(scratch);
      EXPECT_EQ(found.size(), expected.size());
      for (const auto& [name, text] : expected) EXPECT_TRUE(found[name] == text) << name;
      on_processes(count, writing(bed, vtk));
      EXPECT_EQ(scratch.read("view.py"), script);
      EXPECT_TRUE(as_read("bed.pvtp") == whole);
      EXPECT_TRUE(as_read("bed.vtp") == whole);
    }
    clear();
  }

  void clear() {
    std::filesystem::remove_all(scratch.folder());
    std::filesystem::create_directory(scratch.folder());
  }

  /// By the order of the ranks, up to ten.
  std::vector<std::string> pieces() {
    std::vector<std::string> names;
    for (const auto& [name, text] : texts_in(scratch)) {
      if (name.starts_with("bed_pieces/")) names.push_back(name);
    }
    return names;
  }

  const std::string graded = "sizes = 'uniform:1,2'\ncount = 61\nporosity = 0.6\n";
  const std::string two_species =
      "[[species]]\nname = 'sand'\ndiameter = 1\nshare = 1\n"
      "[[species]]\nname = 'rubber'\ndiameter = 1.5\ndensity = 1100\nyoung = 1e6\nshare = 1\n";
  Scratch scratch;
  Scratch inputs;
};

TEST_F(SharedOutputs, AreThoseOfOneProcess) {
  inputs.write("can.stl", ascii_stl(cylinder(3, 0, 6, 12)));
  for (const std::string& job :
       {graded, std::string("sizes = 'classes:1=50,1.4=50'\ndim = 2\ncount = 30\nporosity = 0.4"),
        std::string("diameter = 1\nmesh = 'can.stl'\ncount = 40"),
        std::string("diameter = 1\nannulus = [8, 2, 4]\ncount = 40\nobstacle = 'sphere:1,2,0,2'"),
        std::string(
            "shape = 'rod:3'\nsizes = 'uniform:1,2'\nunit = 'mm'\ncount = 41\nporosity = 0.7"),
        "count = 50\nporosity = 0.6\n" + two_species}) {
    SCOPED_TRACE(job);
    expect_the_same_files(bed_of(job));
  }
}

TEST_F(SharedOutputs, KeepTheTangentialForces) {
  PackingReport bed = bed_of(
      "sizes = 'uniform:1,2'\nunit = 'mm'\ncount = 40\nstate = 'stressed'\nstress = 1e5\nfriction "
      "= 0.5");
  // Of eight processes, the first then has none.
  std::erase_if(bed.packing.tractions, [](const Traction& traction) { return traction.first < 5; });
  ASSERT_GT(bed.packing.tractions.size(), 20);
  expect_the_same_files(bed);
}

TEST_F(SharedOutputs, NeedNoGrainsOnSomeProcesses) {
  expect_the_same_files(bed_of("box = [9, 9, 9]\ncount = 5\n" + two_species));
  expect_the_same_files(bed_of("box = [9, 9, 9]\ncount = 1\ndiameter = 1\nshape = 'dimer:1.5'"));
}

TEST_F(SharedOutputs, KeepLongIdsOrRenumberThemAlike) {
  PackingReport bed = bed_of(graded);
  // The last is too long for LAMMPS on some processes only.
  for (const std::uint64_t first : {(1ULL << 60) + 1, (1ULL << 31) - 30}) {
    std::iota(bed.packing.ids.begin(), bed.packing.ids.end(), first);
    expect_the_same_files(bed);
    on_processes(3, writing(bed, "output = 'bed.pvtp'"));
    EXPECT_EQ(read_pvtp(scratch / "bed.pvtp").ids, bed.packing.ids);
    clear();
  }
}

TEST_F(SharedOutputs, GrowTheCellRoundGrainsAboveTheRim) {
  PackingReport bed = bed_of("sizes = 'uniform:1,2'\ncount = 30\nbox = [9, 9, 9]");
  std::mt19937 random(1);
  for (Grain& grain : bed.packing.grains)
    grain.position.z += std::uniform_real_distribution(0.0, 9.0)(random);
  write_lammps_data(inputs / "bed.data", bed);
  ASSERT_THAT(inputs.read("bed.data"), HasSubstr("zspan="));
  for (const int count : {2, 3, 8}) {
    on_processes(count, writing(bed, "output = 'bed.data'"));
    EXPECT_EQ(scratch.read("bed.data"), inputs.read("bed.data"));
  }
}

TEST_F(SharedOutputs, CountAndWarnBeyondFourBillionRows) {
  const PackingReport bed = bed_of(graded);
  const Settings settings = settings_in(scratch, "output = ['bed.data', 'bed.pvtp']");
  on_processes(2, [&](lm::Communicator& processes) {
    PackingReport report = report_for_part(bed, processes);
    report.packing.part->rows = report.packing.part->bodies = 10'000'000'000;
    std::string warnings;
    warn_of_losses(settings, report, [&](const std::string& text) { warnings += text; });
    EXPECT_THAT(warnings, HasSubstr("bed.data has ids above 2147483647"));
    write_outputs(settings, report);
  });
  EXPECT_THAT(scratch.read("bed.data"), HasSubstr("\n10000000000 atoms\n"));
  EXPECT_THAT([&] { read_pvtp(scratch / "bed.pvtp"); }, Refuses("it has 10000000000 grains"));
}

TEST_F(SharedOutputs, FindNearlyTheMostNeighborsForADeck) {
  const PackingReport bed =
      bed_of("shape = 'rod:6'\nsizes = 'uniform:1,3'\ncount = 200\nporosity = 0.7");
  const Index most = most_neighbors(scene_of(bed), bed);
  on_processes(3, [&](lm::Communicator& processes) {
    const PackingReport report = report_for_part(bed, processes);
    const Index found = most_neighbors(scene_of(report), report);
    EXPECT_LE(found, most);
    EXPECT_GT(2 * found, most);
  });
}

TEST_F(SharedOutputs, RefuseByNameWhatNeedsTheWholeBed) {
  PackingReport bed = bed_of("diameter = 1\nsphere = 6\ncount = 20");
  bed.packing.state = State::settled;
  for (const auto& [outputs, cause] : std::map<std::string, std::string>{
           {"output = 'a.png'", "the format png needs the whole bed"},
           {"output = 'a.vtu'", "write -o bed.pvtp, and give it to grainpack convert"},
           {"output = 'a.spheres'", "the format yade needs"},
           {"contacts = 'a.vtp'", "contacts a.vtp: it needs the whole bed"},
           {"bonds = 'a.csv'", "it needs the whole bed"},
           {"curves = 'a.csv'", "it needs the whole bed"},
           {"openfoam = 'case'", "it needs the whole bed"},
           {"output = 'a.data'\ndecks = true\ntest = 'triaxial'", "it needs the whole bed"},
           {"output = 'a.data'\ndecks = true", "-o bed.lmp has the LAMMPS deck alone"},
           {"output = 'a.csv'\ndecks = true", "with one of data, lammps, liggghts"},
           {"output = '-'", "name a file"},
           {"output = 'csv:/dev/null'", "name a file"},
           {"output = ['a.csv', 'a.csv']", "is named for two outputs"},
           {"output = 'none/a.pvtp'", "its folder does not exist"}}) {
    EXPECT_THAT(message_on_all<InputError>(3, writing(bed, outputs)), HasSubstr(cause)) << outputs;
  }
  EXPECT_THAT(texts_in(scratch), testing::IsEmpty());
}

TEST_F(SharedOutputs, RefuseAFolderThatAProcessDoesNotSee) {
  const std::string message = message_on_all<InputError>(3, [&](lm::Communicator& processes) {
    Outputs({}, {}, &processes)
        .check_shared((processes.rank() == 2 ? inputs : scratch) / "bed.csv");
  });
  EXPECT_THAT(message, HasSubstr("process 2 does not see the same folder"));
  EXPECT_THAT(texts_in(scratch), testing::IsEmpty());
}

TEST_F(SharedOutputs, LeaveEarlierFilesWholeWhereverTheDiskFills) {
  const PackingReport earlier = bed_of("diameter = 1\ncount = 20\nporosity = 0.7");
  const PackingReport bed = bed_of(graded);
  for (const std::string name : {"bed.csv", "bed.data", "bed.vtp", "bed.pvtp"}) {
    const auto write = writing(bed, fmt::format("output = '{}'", name));
    on_processes(3, write);
    std::size_t longest = 0;
    for (const auto& [file, text] : texts_in(scratch)) longest = std::max(longest, text.size());
    on_processes(2, writing(earlier, fmt::format("output = '{}'", name)));
    const FileTexts before = texts_in(scratch);
    for (const std::size_t room : {std::size_t{0}, longest / 2, longest - 1}) {
      std::optional<FileSizeCap> cap(std::in_place, room);
      const std::string message = message_on_all<std::runtime_error>(3, write);
      cap.reset();
      EXPECT_THAT(message, HasSubstr(name + ": File too large"));
      EXPECT_TRUE(texts_in(scratch) == before) << name << " with room for " << room;
    }
    clear();
  }
}

TEST_F(SharedOutputs, FailOnAllWhenOneProcessRunsOutOfMemory) {
  scratch.write("bed.csv", "old");
  const std::string message = message_on_all<AgreedFailure>(3, [&](lm::Communicator& processes) {
    write_together(scratch / "bed.csv", processes, [&](Sections& file) {
      file.add_parts([&](std::ostream& out) {
        if (processes.rank() == 1) throw std::bad_alloc();
        out << "new";
      });
    });
  });
  EXPECT_THAT(message, HasSubstr("bed.csv: out of memory"));
  EXPECT_EQ(texts_in(scratch), (FileTexts{{"bed.csv", "old"}}));
}

TEST_F(SharedOutputs, JoinPartsOfSeveralBlocks) {
  const std::array<std::string, 3> parts{std::string(9 << 20, 'a') + "b", "", "c"};
  on_processes(3, [&](lm::Communicator& processes) {
    write_together(scratch / "long", processes, [&](Sections& file) {
      const auto fill = [&](std::ostream& out) { out << parts[processes.rank()]; };
      file.add_parts(fill);
      file.add_parts(fill, std::ssize(parts[processes.rank()]));
    });
  });
  EXPECT_TRUE(scratch.read("long") == parts[0] + "c" + parts[0] + "c");
}

TEST_F(SharedOutputs, PutBytesBeyondFourGigabytes) {
  const std::filesystem::path sparse = scratch.write("sparse", "");
  constexpr Index far = (Index{1} << 32) + 5;
  lm::Communicator().write_at(sparse, far, "far", false);
  std::string found;
  std::ifstream(sparse).seekg(far) >> found;
  EXPECT_EQ(found, "far");
}

TEST_F(SharedOutputs, RemoveStalePiecesAndNothingElse) {
  const PackingReport bed = bed_of(graded);
  on_processes(2, writing(bed, "output = 'bed.pvtp'"));
  FileTexts expected = texts_in(scratch);
  on_processes(8, writing(bed, "output = 'bed.pvtp'"));
  ASSERT_EQ(pieces().size(), 8);
  scratch.write("bed_pieces/.grainpack-1.tmp", "of a run that was killed");
  scratch.write("bed_pieces/my_0.vtp", expected["bed_pieces/my_0.vtp"] = "the user's");
  on_processes(2, writing(bed, "output = 'bed.pvtp'"));
  EXPECT_TRUE(texts_in(scratch) == expected);
}

TEST_F(SharedOutputs, RefuseASetOfPiecesThatIsNotWhole) {
  const PackingReport other = bed_of(graded + "seed = 2");
  on_processes(3, writing(other, "output = 'bed.pvtp'"));
  const std::string foreign = scratch.read(pieces()[1]);
  const PackingReport bed = bed_of(graded);
  on_processes(3, writing(bed, "output = 'bed.pvtp'"));
  const std::vector<std::string> names = pieces();
  const auto read = [&] { read_pvtp(scratch / "bed.pvtp"); };
  const auto expect_refusal = [&](const std::string& name, const std::string& text,
                                  const char* cause) {
    const std::string whole = scratch.read(name);
    scratch.write(name, text);
    EXPECT_THAT(read, Refuses(cause));
    scratch.write(name, whole);
  };
  expect_refusal(names[1], foreign, "is a piece of another bed");
  expect_refusal(names[1], scratch.read(names[2]), "is not piece 2 of 3");
  expect_refusal(names[1], foreign.substr(0, foreign.size() / 2), "cut off");
  std::string index = scratch.read("bed.pvtp");
  expect_refusal("bed.pvtp", std::string(index).replace(index.find("format=\"1") + 8, 1, "2"),
                 "use a newer grainpack");
  const std::size_t last = index.rfind("<Piece");
  expect_refusal("bed.pvtp", index.erase(last, index.find('\n', last) - last),
                 "is not piece 1 of 2");
  EXPECT_THAT(read_vtp(scratch / names[0]).warnings,
              testing::ElementsAre(HasSubstr("is a piece of a .pvtp")));
  std::filesystem::remove(scratch / names[2]);
  EXPECT_THAT(read, Refuses("is missing"));
}

}  // namespace
}  // namespace grainpack::test
