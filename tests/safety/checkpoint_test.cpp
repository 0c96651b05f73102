// --checkpoint, as a user meets it.
#include "tests/safety/memory_store.hpp"
#include "tests/support/program.hpp"

namespace grainpack {
namespace {

using testing::HasSubstr;

class CheckpointOption : public test::Program {
 protected:
  void expect_refused(const std::string& options, const std::string& cause) {
    const std::string before = scratch.read("run.ckpt");
    EXPECT_EQ(pack(options + " --checkpoint run.ckpt -o bed.csv"), 2) << options;
    EXPECT_THAT(err, HasSubstr(cause));
    EXPECT_TRUE(scratch.read("run.ckpt") == before);
    EXPECT_FALSE(exists(scratch / "bed.csv"));
  }

  const std::string job = "--count 300 --sizes uniform:1,2 --porosity 0.38 --backend cpu ";
  const std::string one_step = "--checkpoint run.ckpt --time-limit 1e-9 -o bed.csv ";
};

TEST_F(CheckpointOption, TheSameCommandEndsWithTheBytesOfAnUnbrokenRun) {
  const std::string outputs = "-o bed.vtp -o bed.data --json bed.json ";
  ASSERT_EQ(pack(job + outputs + "-o bed.csv && mkdir whole && mv bed.* whole"), 0) << err;
  for (const char* threads : {"1", "2", "3"}) {
    ASSERT_EQ(pack(job + outputs + one_step + "--threads " + threads), 4) << err;
    EXPECT_THAT(err, HasSubstr("saved run.ckpt"));
    EXPECT_EQ(files(), 2);
  }
  ASSERT_EQ(pack(job + outputs + "-o bed.csv --checkpoint run.ckpt"), 0) << err;
  EXPECT_THAT(err, HasSubstr("resuming from run.ckpt, after 3 iterations"));
  for (const std::string name : {"bed.vtp", "bed.data", "bed.csv"}) {
    EXPECT_TRUE(scratch.read(name) == scratch.read("whole/" + name)) << name;
  }
  EXPECT_EQ(json("bed.json")["inner_iterations"], json("whole/bed.json")["inner_iterations"]);
  EXPECT_FALSE(exists(scratch / "run.ckpt"));
}

TEST_F(CheckpointOption, ASignalSavesAndThenEndsTheProgram) {
  // The job takes minutes. Its first checkpoint shows that it is under way.
  const std::string long_job =
      "--count 5000 --state stressed --stress 1 --backend serial -o bed.csv --checkpoint run.ckpt ";
  for (const auto& [name, number] : {std::pair{"INT", 2}, {"TERM", 15}}) {
    EXPECT_EQ(shell(fmt::format("env --default-signal grainpack pack {} --checkpoint-every 1e-9 & "
                                "while [ ! -e run.ckpt ] && kill -0 $!; do sleep 0.01; done; "
                                "kill -{} $!; wait $!",
                                long_job, name)),
              128 + number);
    EXPECT_THAT(err, HasSubstr("saved run.ckpt"));
    EXPECT_EQ(files(), 1);
    EXPECT_EQ(pack(long_job + "--time-limit 1e-9"), 4);
    EXPECT_THAT(err, HasSubstr("resuming from run.ckpt"));
    remove(scratch / "run.ckpt");
  }
}

TEST_F(CheckpointOption, AnotherJobsFileIsRefusedAndLeftAlone) {
  ASSERT_EQ(pack(job + one_step), 4) << err;
  expect_refused(job + "--seed 2", "its seed is 1, and this job's is 2");
  expect_refused(job + "--gap 0.01", "its gap is not given");
  expect_refused(job + "--box 9,9,auto", "its container is none");
  expect_refused(job + "--by mass", "its size distribution");
  expect_refused("--count 301 --sizes uniform:1,2 --porosity 0.38 --backend cpu", "its count");
  expect_refused("--count 300 --sizes uniform:1,2 --porosity 0.38 --backend serial", "back end");
  EXPECT_EQ(pack("--count 3e2 --sizes uniform:100cm,2 --solid-fraction 0.62 --backend cpu "
                 "--checkpoint run.ckpt -o other.vtp"),
            0);
  EXPECT_THAT(err, HasSubstr("resuming"));
}

TEST_F(CheckpointOption, ADamagedFileIsRefusedAndLeftAlone) {
  ASSERT_EQ(pack(job + one_step), 4) << err;
  const std::string whole = scratch.read("run.ckpt");
  ASSERT_THAT(whole, testing::StartsWith("grainpack checkpoint 2\n{"));
  const std::vector<std::pair<std::string, std::string>> cases{
      {"", "not a grainpack checkpoint"},
      {"my notes\n", "not a grainpack checkpoint"},
      {whole.substr(0, whole.size() / 2), "shorter than its header says"},
      {std::string(whole).replace(whole.size() / 2, 8, "changed!"), "checksum does not match"},
      {std::string(whole).replace(21, 1, "3"), "it was made with --mpi"},
      {std::string(whole).replace(21, 1, "4"), "needs a newer grainpack"}};
  for (const auto& [bytes, cause] : cases) {
    scratch.write("run.ckpt", bytes);
    expect_refused(job, cause);
  }
}

TEST_F(CheckpointOption, ItMayNotNameAnInputOrAnOutput) {
  scratch.write("run.ckpt", "1\n2\n");
  expect_refused("--diameters run.ckpt", "is an input");
  expect_refused(job + "--json run.ckpt", "named for two outputs");
  expect_refused(job + "--series bed.pvd", "cannot be resumed");
}

TEST_F(CheckpointOption, AFullDiskKeepsTheEarlierCheckpointAndDoesNotStopTheRun) {
  ASSERT_EQ(pack(job + one_step), 4) << err;
  const std::string earlier = scratch.read("run.ckpt");
  const std::string cramped = "ulimit -f 16; grainpack pack " + job;
  EXPECT_EQ(shell(cramped + one_step), 1);
  EXPECT_THAT(err, HasSubstr("it keeps an earlier checkpoint"));
  EXPECT_TRUE(scratch.read("run.ckpt") == earlier);

  EXPECT_EQ(shell(cramped + "--checkpoint run.ckpt -o bed.csv"), 1);
  EXPECT_TRUE(scratch.read("run.ckpt") == earlier) << "the packing is not written yet";

  EXPECT_EQ(shell(cramped + "--checkpoint run.ckpt --checkpoint-every 1e-9 --json bed.json"), 0);
  EXPECT_THAT(err, HasSubstr("cannot write run.ckpt"));
  EXPECT_EQ(files(), 1);
}

TEST(CheckpointBytes, EveryChangedByteAndEveryCutIsNoticed) {
  test::MemoryStore store;
  const auto exec = lm::make_executor(lm::Backend::serial);
  ASSERT_FALSE(test::go_on({.count = 6}, *exec, store, 20));
  const std::string whole = store.bytes;
  for (std::size_t at = 0; at < whole.size(); ++at) {
    store.bytes = whole;
    store.bytes[at] = static_cast<char>(whole[at] ^ (1 << at % 8));
    EXPECT_THROW(store.take(), InputError) << at;
    store.bytes = at > 0 ? whole.substr(0, at) : whole + '\0';
    EXPECT_THROW(store.take(), InputError) << at;
  }
}

}  // namespace
}  // namespace grainpack
