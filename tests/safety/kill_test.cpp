// Wherever a signal strikes, every file is whole, and the run can be finished.
#include <fstream>

#include "dem/io/checkpoint/encoding.hpp"
#include "lm_optimizer/trace/stopwatch.hpp"
#include "tests/safety/trials.hpp"
#include "tests/support/program.hpp"

namespace grainpack {
namespace {

class Kills : public test::Program {
 protected:
  /// Each output is the earlier file, or that of the unbroken run.
  void check_files(bool finished, bool tidy) {
    for (const auto& entry : std::filesystem::directory_iterator(scratch.folder())) {
      const std::string name = entry.path().filename();
      if (name == "run.ckpt") {
        std::ifstream file(entry.path(), std::ios::binary);
        EXPECT_NO_THROW(read_checkpoint(file, entry.file_size()));
      } else if (name.starts_with("bed.")) {
        const std::string bytes = scratch.read(name);
        EXPECT_TRUE(bytes == scratch.read("whole/" + name) || (!finished && bytes == "old"))
            << name;
      } else if (name != "whole") {
        EXPECT_FALSE(tidy) << name;
        remove(entry.path());
      }
    }
  }

  /// Starts one command again and again, and strikes it until `wanted` signals have hit.
  void strike(const std::string& job, int wanted) {
    const std::string command = fmt::format(
        "grainpack pack {} --backend cpu --quiet -o bed.csv -o bed.vtp -o bed.data -o bed.vtk "
        "--checkpoint run.ckpt --checkpoint-every 0.002",
        job);
    const lm::Stopwatch clock;
    ASSERT_EQ(shell(command + " && mkdir whole && cp bed.* whole"), 0) << err;
    const double seconds = clock.seconds();
    test::Dice dice(1);
    for (int hits = 0; hits < wanted;) {
      const std::string signal = dice.one_of({"KILL", "KILL", "TERM", "INT"});
      const int status =
          shell(fmt::format("for f in bed.*; do printf old >$f; done; timeout --foreground "
                            "--preserve-status -s {} {:.4f} env --default-signal {}",
                            signal, dice.between(0.001, seconds), command));
      ASSERT_TRUE(status == 0 || status > 128) << err;
      hits += status > 128 ? 1 : 0;
      check_files(status == 0, signal != "KILL");
    }
    ASSERT_EQ(shell(command), 0) << err;
    check_files(true, true);
  }

  const int kills = test::trials("GRAINPACK_KILLS", 6);
};

TEST_F(Kills, OfARunThatMostlySolves) { strike("--count 400 --sizes uniform:1,2", kills); }

TEST_F(Kills, OfARunThatMostlyWrites) { strike("--count 40000 --solid-fraction 0.1", kills); }

}  // namespace
}  // namespace grainpack
