#include "dem/neighbors/count_pairs.hpp"

#include "lm_optimizer/exec/for_each.hpp"
#include "lm_optimizer/exec/instruction_sets.hpp"

#ifdef __x86_64__
#include <immintrin.h>

#include <bit>
#endif

namespace grainpack {
namespace {

#ifdef __x86_64__
/// Nearly every run of cells has no more grains, so its loop has no end to mispredict.
constexpr int tried_at_once = 16;
static_assert(kept_row == tried_at_once);

LM_AVX512 inline __m512d evens(__m512d a, __m512d b) {
  return _mm512_permutex2var_pd(a, _mm512_setr_epi64(0, 2, 4, 6, 8, 10, 12, 14), b);
}
LM_AVX512 inline __m512d odds(__m512d a, __m512d b) {
  return _mm512_permutex2var_pd(a, _mm512_setr_epi64(1, 3, 5, 7, 9, 11, 13, 15), b);
}

/// A bit for each of eight grains that is near. It rounds as `PairSearch` does.
LM_AVX512 inline unsigned near_among_eight(const Grain* others, const Grain& own,
                                           double reach_factor) {
  const __m512d a = _mm512_loadu_pd(others);
  const __m512d b = _mm512_loadu_pd(others + 2);
  const __m512d c = _mm512_loadu_pd(others + 4);
  const __m512d d = _mm512_loadu_pd(others + 6);
  const __m512d x = own.position.x - evens(evens(a, b), evens(c, d));
  const __m512d y = own.position.y - evens(odds(a, b), odds(c, d));
  const __m512d z = own.position.z - odds(evens(a, b), evens(c, d));
  const __m512d reach = reach_factor * (own.radius + odds(odds(a, b), odds(c, d)));
  // In statements of their own, which no compiler fuses with the sums.
  const __m512d xx = x * x;
  const __m512d yy = y * y;
  const __m512d zz = z * z;
  return _mm512_cmp_pd_mask(xx + yy + zz, reach * reach, _CMP_LE_OQ);
}

/// It reads up to sixteen grains beyond the last.
[[gnu::flatten]] LM_AVX512 void count_in_lanes(const CountEarlier kernel, Index begin, Index end) {
  using Words [[gnu::vector_size(64)]] = std::uint32_t;
  const Words count_up{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  const auto lowest_bits = [](Index count) {
    return (1U << std::min<Index>(count, tried_at_once)) - 1;
  };
  const PairSearch& search = kernel.search;
  for (Index i = begin; i < end; ++i) {
    std::uint32_t found = 0;
    const std::uint32_t first_of_group = search.groups.size > 0 ? search.first_of_group(i) : 0;
    search.for_each_earlier_run(i, [&](Index first, Index last, Image image,
                                       const Grain& own) LM_AVX512 {
      for (Index j = first; j < last; j += tried_at_once) {
        const Grain* const others = search.grains.data + j;
        __mmask16 near =
            lowest_bits(last - j) & (near_among_eight(others, own, search.reach_factor) |
                                     near_among_eight(others + 8, own, search.reach_factor) << 8);
        if (search.groups.size > 0) {
          const Words places =
              reinterpret_cast<Words>(_mm512_loadu_si512(search.groups.ids.data + j)) -
              first_of_group;
          near &= _mm512_cmpge_epu32_mask(reinterpret_cast<__m512i>(places),
                                          _mm512_set1_epi32(static_cast<int>(search.groups.size)));
        }
        const auto neighbors = reinterpret_cast<__m512i>(Neighbor::of(j, image).bits + count_up);
        // A row that overflows is searched for again.
        const Index place = found % kept_row;
        _mm512_mask_storeu_epi32(&kernel.kept[i * kept_row + place], lowest_bits(kept_row - place),
                                 _mm512_mask_compress_epi32(neighbors, near, neighbors));
        found += std::popcount(near);
      }
    });
    kernel.count[i] = found;
  }
}
#endif

}  // namespace

void count_pairs(lm::Executor& exec, const CountEarlier& kernel) {
  const Index count = kernel.search.grains.size;
#ifdef __x86_64__
  if (exec.backend() != lm::Backend::cuda && lm::has_avx512()) {
    return lm::for_each_chunk(exec.threads(), count, [&](Index, Index first, Index last) {
      const Index safe = std::clamp(count - tried_at_once, first, last);
      count_in_lanes(kernel, first, safe);
      for (Index i = safe; i < last; ++i) kernel(i);
    });
  }
#endif
  lm::for_each(exec, count, kernel);
}

}  // namespace grainpack
