// The program under a real launcher, over the loopback interface.
#include <gmock/gmock.h>

#include "tests/processes/shared_jobs.hpp"
#include "tests/support/mpi_launcher.hpp"
#include "tests/support/program.hpp"

namespace grainpack::test {
namespace {

class Launched : public Program {
 protected:
  void SetUp() override {
    if (!can_launch_mpi()) GTEST_SKIP() << "this build or this machine has no MPI";
  }

  /// `before` is a shell command that each process runs first, with its rank in $R.
  int launch(int count, const std::string& options, const std::string& before = ":") {
    scratch.write("rank.sh", fmt::format("R=${{OMPI_COMM_WORLD_RANK-$PMI_RANK}}\n{}\n"
                                         "exec grainpack pack --mpi --threads 1 {}\n",
                                         before, options));
    return shell(
        fmt::format("{} OMPI_MCA_btl=tcp,self OMPI_MCA_btl_tcp_if_include=lo timeout 100 mpirun -n "
                    "{} sh rank.sh",
                    lenient_mpi, count));
  }

  Packing bed(const char* name) {
    return run_load(
               {Settings(), scratch / name}, [](const std::string&) {}, Measure::basics)
        .report.packing;
  }

  int messages() const {
    int count = 0;
    for (auto at = err.find("grainpack: error"); at != std::string::npos;
         at = err.find("grainpack: error", at + 1))
      ++count;
    return count;
  }

  const std::string sand = "--sizes uniform:1,2 --count 3000 --porosity 0.38 --backend cpu ";
};

TEST_F(Launched, MakesOneBedWithTheSameBytesEachTime) {
  ASSERT_EQ(pack(sand + "-o alone.vtp"), 0) << err;
  const Packing alone = bed("alone.vtp");
  for (const int count : {2, 3}) {
    ASSERT_EQ(launch(count, sand + "-o bed.pvtp -o bed.csv -o bed.data --json bed.json"), 0) << err;
    EXPECT_EQ(out.find("Packed 3000"), out.rfind("Packed"));
    EXPECT_EQ(json("bed.json")["processes"], count);
    const Packing shared = bed("bed.pvtp");
    EXPECT_GE(least_grain_gap(shared), 0);
    EXPECT_EQ(shared.ids, alone.ids);
    EXPECT_EQ(grains_volume(shared), grains_volume(alone));
    EXPECT_NEAR(shared.container.volume() / alone.container.volume(), 1, 1e-14);
    EXPECT_EQ(bed("bed.data").count(), 3000);
    ASSERT_EQ(launch(count, sand + "-o again.csv"), 0) << err;
    EXPECT_EQ(scratch.read("again.csv"), scratch.read("bed.csv"));
  }
}

TEST_F(Launched, MakesAFrictionalBedInEquilibrium) {
  ASSERT_EQ(
      launch(2,
             "--state stressed --stress 1e5 --friction 0.5 --diameter 1mm --count 400 -o bed.pvtp"),
      0)
      << err;
  const Equilibrium found = equilibrium_of(bed("bed.pvtp"));
  EXPECT_LT(found.unbalanced, 1e-3);
  EXPECT_GT(found.most_mobilized, 0.5);
  EXPECT_NEAR(found.mean_stress, 1e5, 200);
}

TEST_F(Launched, ResumesOnAnotherNumberOfProcesses) {
  const std::string job = "--count 500 --backend cpu --checkpoint saved -o bed.pvtp ";
  ASSERT_EQ(launch(3, job + "--time-limit 1e-3"), 4) << err;
  EXPECT_EQ(messages(), 1) << err;
  ASSERT_EQ(launch(2, job), 0) << err;
  EXPECT_THAT(err, testing::HasSubstr("resuming from saved"));
  EXPECT_GE(least_grain_gap(bed("bed.pvtp")), 0);
  EXPECT_GT(share_in_contact(bed("bed.pvtp"), 1e-3), 0.9);
}

TEST_F(Launched, EndsWithOneMessageWhenOnlySomeProcessesFail) {
  scratch.write("job.toml", "count = 999");
  std::filesystem::create_directory(scratch / "elsewhere");
  EXPECT_EQ(launch(3, "job.toml -o bed.csv", "[ $R = 0 ] || cd elsewhere"), 2);
  EXPECT_EQ(messages(), 1) << err;
  EXPECT_THAT(err, testing::ContainsRegex("process 1: .*job.toml"));
}

TEST_F(Launched, KeepsAnEarlierFileIfOneProcessCannotWrite) {
  scratch.write("bed.csv", "earlier");
  // In blocks of 512 bytes. The launcher's own files stay under this, and the bed does not.
  EXPECT_EQ(launch(2, "--count 2e5 --porosity 0.5 --backend cpu -o bed.csv",
                   "[ $R = 0 ] || ulimit -f 20000"),
            1);
  EXPECT_EQ(messages(), 1) << err;
  EXPECT_THAT(err, testing::HasSubstr("bed.csv"));
  EXPECT_EQ(scratch.read("bed.csv"), "earlier");
}

TEST_F(Launched, EndsWhenAProcessIsKilled) {
  scratch.write("bed.csv", "earlier");
  const int status =
      launch(2, "--count 3e4 --backend cpu --checkpoint saved --checkpoint-every 1e-3 -o bed.csv",
             "[ $R = 0 ] || (until [ -e saved ]; do sleep 0.05; done; kill -9 $$) &");
  // 124 would be the timeout.
  EXPECT_THAT(status, testing::AllOf(testing::Ne(0), testing::Ne(124)));
  EXPECT_EQ(scratch.read("bed.csv"), "earlier");
  EXPECT_EQ(launch(2, "--count 3e4 --backend cpu --checkpoint saved --time-limit 1e-3 -o bed.csv"),
            4);
  EXPECT_THAT(err, testing::HasSubstr("resuming from saved"));
}

}  // namespace
}  // namespace grainpack::test
