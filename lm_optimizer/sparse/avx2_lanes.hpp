// What the sweeps for x86 processors share: eight blocks at a time, one in each lane.
#pragma once

#ifdef __x86_64__
#include <immintrin.h>

#include <cstdint>

#include "lm_optimizer/exec/instruction_sets.hpp"

namespace lm::avx2 {

inline constexpr int lanes = 8;

/// As __m256, but without the attribute that a template's argument would lose.
using Lanes [[gnu::vector_size(32)]] = float;
using Words [[gnu::vector_size(32)]] = std::uint32_t;
using Integers [[gnu::vector_size(32)]] = std::int32_t;
using Mask = Lanes;

/// The four fields of eight records of sixteen bytes.
struct Fields {
  Lanes first;
  Lanes second;
  Lanes third;
  Lanes fourth;
};

LM_AVX2 inline __m256 two_records(const void* low, const void* high) {
  return _mm256_loadu2_m128(static_cast<const float*>(high), static_cast<const float*>(low));
}

/// Turns records 0 to 3, with 4 to 7 beside them, into fields, and fields back into records.
LM_AVX2 inline Fields transpose(__m256 a, __m256 b, __m256 c, __m256 d) {
  const __m256 ab_low = _mm256_unpacklo_ps(a, b);
  const __m256 ab_high = _mm256_unpackhi_ps(a, b);
  const __m256 cd_low = _mm256_unpacklo_ps(c, d);
  const __m256 cd_high = _mm256_unpackhi_ps(c, d);
  return {_mm256_shuffle_ps(ab_low, cd_low, 0x44), _mm256_shuffle_ps(ab_low, cd_low, 0xee),
          _mm256_shuffle_ps(ab_high, cd_high, 0x44), _mm256_shuffle_ps(ab_high, cd_high, 0xee)};
}

/// Sixteen bytes of each of eight records: the first, or with a `half` of 1 the next.
template <class Place>
LM_AVX2 inline Fields load_halves(Place place, int half = 0) {
  const auto at = [&](int lane) { return reinterpret_cast<const float*>(place(lane)) + 4L * half; };
  return transpose(two_records(at(0), at(4)), two_records(at(1), at(5)), two_records(at(2), at(6)),
                   two_records(at(3), at(7)));
}

template <class Place>
LM_AVX2 inline void store_halves(Place place, int half, const Fields& fields) {
  const auto at = [&](int lane) { return reinterpret_cast<float*>(place(lane)) + 4L * half; };
  const auto [a, b, c, d] = transpose(fields.first, fields.second, fields.third, fields.fourth);
  _mm256_storeu2_m128(at(4), at(0), a);
  _mm256_storeu2_m128(at(5), at(1), b);
  _mm256_storeu2_m128(at(6), at(2), c);
  _mm256_storeu2_m128(at(7), at(3), d);
}

template <class Record>
LM_AVX2 inline Fields load_run(const Record* records) {
  static_assert(sizeof(Record) == 16);
  return load_halves([&](int lane) { return records + lane; });
}

template <class Record>
LM_AVX2 inline void store_run(Record* records, const Fields& fields) {
  static_assert(sizeof(Record) == 16);
  store_halves([&](int lane) { return records + lane; }, 0, fields);
}

/// Only the first two fields, of records of eight bytes.
template <class Record>
LM_AVX2 inline Fields load_short_run(const Record* records) {
  static_assert(sizeof(Record) == 8);
  const __m256 low = two_records(records, records + 4);
  const __m256 high = two_records(records + 2, records + 6);
  return {_mm256_shuffle_ps(low, high, 0x88), _mm256_shuffle_ps(low, high, 0xdd), Lanes{}, Lanes{}};
}

/// Whole records by plain loads are faster than the gather instruction's single numbers.
template <class Record>
LM_AVX2 inline Fields gather(const Record* records, Words at) {
  return transpose(
      two_records(records + at[0], records + at[4]), two_records(records + at[1], records + at[5]),
      two_records(records + at[2], records + at[6]), two_records(records + at[3], records + at[7]));
}

LM_AVX2 inline Mask are_above(const std::uint8_t* bytes, int limit) {
  return _mm256_castsi256_ps(
      _mm256_cmpgt_epi32(_mm256_cvtepu8_epi32(_mm_loadu_si64(bytes)), _mm256_set1_epi32(limit)));
}
LM_AVX2 inline Mask are_positive(Lanes a) { return _mm256_cmp_ps(a, Lanes{}, _CMP_GT_OQ); }
/// Zero in the other lanes.
LM_AVX2 inline Lanes only(Mask mask, Lanes a) { return _mm256_and_ps(mask, a); }
/// These two give `b` where `a` is NaN.
LM_AVX2 inline Lanes larger(Lanes a, Lanes b) { return _mm256_max_ps(a, b); }
LM_AVX2 inline Lanes smaller(Lanes a, Lanes b) { return _mm256_min_ps(a, b); }
LM_AVX2 inline Lanes root(Lanes a) { return _mm256_sqrt_ps(a); }

LM_AVX2 inline __m256 lower_halves(__m256 pairs) {
  return _mm256_cvtepi32_ps(
      _mm256_srai_epi32(_mm256_slli_epi32(_mm256_castps_si256(pairs), 16), 16));
}

LM_AVX2 inline __m256 upper_halves(__m256 pairs) {
  return _mm256_cvtepi32_ps(_mm256_srai_epi32(_mm256_castps_si256(pairs), 16));
}

}  // namespace lm::avx2
#endif
