#include <algorithm>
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
    for (const Index limit : {Index{1}, Index{2}, Index{1000}, Index{1} << 32}) {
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
  for (const Index count : {0, 1, 2, 700}) {
    Words keys = random_words(count, 300);
    std::ranges::sort(keys);
    Buffer<std::uint32_t> starts(exec(), 301);
    starts_of_keys(exec(), Buffer<std::uint32_t>(exec(), keys).view(), starts.view());
    const Words found = starts.to_host();
    for (std::uint32_t key = 0; key <= 300; ++key) {
      ASSERT_EQ(found[key], std::ranges::lower_bound(keys, key) - keys.begin());
    }
  }
}

}  // namespace
}  // namespace lm
