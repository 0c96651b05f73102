// Packs a bed, and runs its deck in the real LAMMPS, LIGGGHTS or YADE.
#pragma once

#include <algorithm>
#include <iterator>
#include <sstream>

#include "tests/states/loaded_files.hpp"

namespace grainpack::test {

using Table = std::vector<std::vector<double>>;

class PackedFiles : public LoadedFiles {
 protected:
  void pack(const std::string& job) {
    ASSERT_TRUE(succeeds("grainpack pack --unit mm --json bed.json " + job)) << scratch.read("log");
  }

  /// The rows under a header, which must be this one.
  Table table(const char* file, const std::string& header) const {
    std::string text = scratch.read(file);
    EXPECT_THAT(text, testing::StartsWith(header + "\n"));
    std::ranges::replace(text, ',', ' ');
    std::istringstream lines(text.substr(text.find('\n') + 1));
    Table rows;
    for (std::string line; std::getline(lines, line);) {
      std::istringstream words(line);
      rows.emplace_back(std::istream_iterator<double>(words), std::istream_iterator<double>());
    }
    return rows;
  }
};

class InProgram : public PackedFiles, public testing::WithParamInterface<std::string> {
 protected:
  void SetUp() override {
    const bool found =
        is_yade() ? succeeds("ls /usr/lib/*/yade-double/py") : succeeds("command -v " + program());
    if (!found) GTEST_SKIP() << GetParam() << " is not installed";
  }

  static bool is_yade() { return GetParam() == "yade"; }
  static std::string program() {
    const char* other = std::getenv("GRAINPACK_LMP");
    return GetParam() != "lammps" ? GetParam() : other != nullptr ? other : "lmp";
  }

  /// Runs the deck of a job, and then more of the program's own language.
  void run(const std::string& job, const std::string& more = "") {
    pack(job + (is_yade() ? " -o bed.spheres --decks" : " -o bed.data --decks"));
    run_deck(more);
  }

  void run_deck(const std::string& more) {
    // YADE is imported as a library, because its launcher listens on two ports.
    scratch.write(
        "input",
        is_yade()
            ? "import sys\nsys.argv = ['deck', '0']\nexec(open('bed.yade.py').read())\n" + more
            : fmt::format("include bed.{}.in\n{}", GetParam(), more));
    ASSERT_TRUE(succeeds(is_yade()
                             ? "PYTHONPATH=$(echo /usr/lib/*/yade-double/py) /usr/bin/python3 input"
                             : program() + " -in input -var steps 0"))
        << scratch.read("log");
  }

  /// The least and the most share that any axis keeps of its stress.
  std::pair<double, double> stress_kept(const std::string& job, int steps) {
    run(job, is_yade() ? fmt::format(R"(sim.step()
first = utils.getStress(1).diagonal()
sim.run({}, True)
last = utils.getStress(1).diagonal()
print("x,y,z", ",".join(str(last[a] / first[a]) for a in range(3)), sep="\n", file=open("kept.csv", "w"), flush=True)
)",
                                     steps)
                       : fmt::format(R"deck(compute p all pressure thermo_temp pair
thermo_style custom step c_p[1] c_p[2] c_p[3]
run 0
variable x equal c_p[1]/$(c_p[1])
variable y equal c_p[2]/$(c_p[2])
variable z equal c_p[3]/$(c_p[3])
run {}
print "x,y,z" file kept.csv
print "${{x}},${{y}},${{z}}" append kept.csv
)deck",
                                     steps));
    const auto [least, most] = std::ranges::minmax(table("kept.csv", "x,y,z").at(0));
    return {least, most};
  }
};

}  // namespace grainpack::test
