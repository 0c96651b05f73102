#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <random>

#include "lm_optimizer/exec/buffer.hpp"
#include "lm_optimizer/exec/offsets.hpp"
#include "tests/support/on_every_backend.hpp"

namespace lm {
namespace {

using Words = std::vector<std::uint32_t>;
class Exec : public grainpack::test::OnEveryBackend {};
RUN_ON_EVERY_BACKEND(Exec);

Words random_words(Index count, Index limit) {
  std::mt19937_64 random(count);
  Words words(count);
  for (auto& word : words) word = random() % limit;
  return words;
}

TEST_P(Exec, SortsStably) {
  for (const Index count : {0, 1, 33, 70001}) {
    for (const Index limit : {Index{1}, Index{2}, Index{1000}, Index{1} << 14, Index{1} << 32}) {
      const Words keys = random_words(count, limit);
      Words places(count);
      std::iota(places.begin(), places.end(), 0);
      Buffer<std::uint32_t> sorted_keys(exec(), keys);
      Buffer<std::uint32_t> sorted_places(exec(), places);
      exec().sort_by_key(sorted_keys.view(), sorted_places.view(), limit);

      std::stable_sort(places.begin(), places.end(),
                       [&](auto a, auto b) { return keys[a] < keys[b]; });
      ASSERT_EQ(sorted_places.to_host(), places) << count << " keys below " << limit;
      ASSERT_TRUE(std::ranges::is_sorted(sorted_keys.to_host()));
    }
  }
}

TEST_P(Exec, TurnsLengthsIntoStarts) {
  for (const Index rows : {0, 1, 511, 513, 300001}) {
    Words lengths = random_words(rows + 1, 40);
    Buffer<std::uint32_t> starts(exec(), lengths);
    const Index total = lengths_to_starts(exec(), starts.view());
    std::exclusive_scan(lengths.begin(), lengths.end(), lengths.begin(), 0U);
    EXPECT_EQ(starts.to_host(), lengths);
    EXPECT_EQ(total, lengths.back());
  }
}

TEST_P(Exec, RefusesAListPast32Bits) {
  Buffer<std::uint32_t> lengths(exec(), Words(4, 2'000'000'000));
  EXPECT_THROW(lengths_to_starts(exec(), lengths.view()), std::length_error);
}

TEST_P(Exec, FindsWhereEachKeyStarts) {
  // Some keys lie beyond those that are asked for.
  for (const Index asked : {301, 1024, 1500}) {
    for (const Index count : {0, 1, 2, 700, 9000}) {
      Words keys = random_words(count, 1400);
      std::ranges::sort(keys);
      Buffer<std::uint32_t> starts(exec(), asked);
      starts_of_keys(exec(), Buffer<std::uint32_t>(exec(), keys).view(), starts.view());
      const Words found = starts.to_host();
      for (std::uint32_t key = 0; key < asked; ++key) {
        ASSERT_EQ(found[key], std::ranges::lower_bound(keys, key) - keys.begin());
      }
    }
  }
}

TEST_P(Exec, CopiesAndClearsLongArrays) {
  Words words = random_words(1'500'001, Index{1} << 32);
  Buffer<std::uint32_t> buffer(exec(), words);
  exec().zero(buffer.data() + 3, 1'000'001 * sizeof(std::uint32_t));
  std::fill_n(words.begin() + 3, 1'000'001, 0);
  EXPECT_TRUE(buffer.to_host() == words);
}

TEST_P(Exec, KeepsEachBufferWhileOthersComeAndGo) {
  std::mt19937 random(1);
  std::vector<Words> contents(5);
  std::vector<Buffer<std::uint32_t>> buffers;
  buffers.reserve(contents.size());
  for (const Words& words : contents) buffers.emplace_back(exec(), words);
  for (std::uint32_t round = 0; round < 40; ++round) {
    const std::size_t k = random() % buffers.size();
    // Up to four huge pages: exactly, or with a little more.
    contents[k].resize((random() % 5 << 19) + random() % 2 * (random() % 5000));
    std::iota(contents[k].begin(), contents[k].end(), round << 24);
    buffers[k] = Buffer<std::uint32_t>(exec(), contents[k]);
    if (round % 9 == 8) exec().trim();
    const std::size_t other = random() % buffers.size();
    ASSERT_TRUE(buffers[other].to_host() == contents[other]) << round;
  }
}

TEST(PagePool, GivesTheNextBlockThePagesOfTheLast) {
  constexpr std::size_t bytes = 1 << 22;
  PagePool pool;
  const auto last_byte_of_next = [&](std::size_t length) {
    auto* const block = static_cast<char*>(pool.take(length));
    const char found = std::exchange(block[bytes - 1], 'x');
    pool.put_back(block, length);
    return found;
  };
  EXPECT_EQ(last_byte_of_next(bytes), 0);
  EXPECT_EQ(last_byte_of_next(2 * bytes + 1), 'x');
  pool.trim();
  EXPECT_EQ(last_byte_of_next(bytes), 0);
}

TEST(HostLoops, GiveOneResultOnAnyNumberOfThreads) {
  constexpr Index count = 1'000'003;
  const auto inverse = [](Index i) { return 1 / (i + 1.0); };
  const double sum = reduce_on_host(1, count, inverse);
  EXPECT_NEAR(sum, std::log(count) + std::numbers::egamma + 0.5 / count, 1e-11);
  for (const int threads : {0, 1, 3}) {
    EXPECT_EQ(reduce_on_host(threads, count, inverse), sum);
    const std::vector<double> values = tabulate(threads, count, inverse);
    ASSERT_EQ(values.size(), count);
    for (Index i = 0; i < count; ++i) ASSERT_EQ(values[i], inverse(i));
    EXPECT_TRUE(all_on_host(threads, count, [](Index i) { return i < count; }));
    EXPECT_FALSE(all_on_host(threads, count, [](Index i) { return i < count - 1; }));
  }
}

}  // namespace
}  // namespace lm
