#include "lm_optimizer/exec/threads.hpp"

#include <algorithm>
#include <atomic>
#include <future>
#include <random>
#include <thread>

#include "lm_optimizer/exec/for_each.hpp"
#include "tests/support/scratch.hpp"

namespace lm {
namespace {

/// Runs loops of random lengths back to back, so that helpers come late to many of them.
bool visits_each_item_once(int threads, int seed) {
  std::mt19937 random(seed);
  for (int loop = 0; loop < 2000; ++loop) {
    std::vector<int> visits(random() % 70);
    const auto visit = [&](Index, Index first, Index last) {
      for (Index i = first; i < last; ++i) ++visits[i];
    };
    for_each_chunk(threads, std::ssize(visits), visit, static_cast<Index>(1 + random() % 5));
    if (std::ranges::count(visits, 1) != std::ssize(visits)) return false;
  }
  return true;
}

TEST(Threads, RunEachChunkOnceHoweverManyTheyAre) {
  for (const int threads : {1, 2, 3, 17}) EXPECT_TRUE(visits_each_item_once(threads, threads));
}

TEST(Threads, ServeSeveralCallersAtOnce) {
  auto other = std::async(std::launch::async, visits_each_item_once, 3, 1);
  EXPECT_TRUE(visits_each_item_once(2, 2));
  EXPECT_TRUE(other.get());
}

TEST(Threads, RunALoopWithinALoop) {
  std::atomic<Index> sum = 0;
  const auto inner = [&](Index chunk, Index, Index) { sum += chunk; };
  for_each_chunk(3, 20, [&](Index, Index, Index) { for_each_chunk(3, 10, inner, 1); }, 1);
  EXPECT_EQ(sum, 20 * 45);
}

// The first chunk waits for all the others, so this ends only if a helper does the caller's share.
TEST(Threads, TakeOverTheChunksOfOneThatIsHeldUp) {
  constexpr Index chunks = 40;
  std::atomic<Index> done = 0;
  const auto work = [&](Index chunk, Index, Index) {
    while (chunk == 0 && done < chunks - 1) std::this_thread::yield();
    ++done;
  };
  for_each_chunk(2, chunks, work, 1);
  EXPECT_EQ(done, chunks);
}

class CpuQuota : public testing::Test {
 protected:
  void write(const std::string& name, std::string_view text) {
    std::filesystem::create_directories((root_ / name).parent_path());
    root_.write(name, text);
  }
  std::optional<double> quota() const { return cpu_quota(root_.folder()); }

 private:
  grainpack::test::Scratch root_;
};

TEST_F(CpuQuota, IsTheLeastOfTheGroupAndItsParents) {
  EXPECT_EQ(quota(), std::nullopt);
  write("proc/self/cgroup", "0::/jobs/mine\n");
  write("sys/fs/cgroup/jobs/mine/cpu.max", "max 100000\n");
  EXPECT_EQ(quota(), std::nullopt);
  write("sys/fs/cgroup/jobs/cpu.max", "250000 100000\n");
  EXPECT_EQ(quota(), 2.5);
  write("sys/fs/cgroup/jobs/mine/cpu.max", "25000 50000\n");
  EXPECT_EQ(quota(), 0.5);
}

TEST_F(CpuQuota, IsReadFromVersion1AndInAContainer) {
  write("proc/self/cgroup", "5:cpuset:/other\n4:cpu,cpuacct:/docker/absent\n");
  write("sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n");
  write("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n");
  EXPECT_EQ(quota(), std::nullopt);
  write("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "300000\n");
  EXPECT_EQ(quota(), 3);
}

}  // namespace
}  // namespace lm
