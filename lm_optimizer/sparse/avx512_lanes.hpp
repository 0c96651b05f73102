// As avx2_lanes.hpp, for sixteen blocks at a time.
#pragma once

#ifdef __x86_64__
#include <immintrin.h>

#include <cstdint>

#include "lm_optimizer/exec/instruction_sets.hpp"

namespace lm::avx512 {

inline constexpr int lanes = 16;

using Lanes [[gnu::vector_size(64)]] = float;
using Words [[gnu::vector_size(64)]] = std::uint32_t;
using Integers [[gnu::vector_size(64)]] = std::int32_t;
using Mask = __mmask16;

/// The forms of some instructions without a mask make GCC 12 warn of its own header.
inline constexpr Mask all_lanes = 0xffff;

struct Fields {
  Lanes first;
  Lanes second;
  Lanes third;
  Lanes fourth;
};

/// Of the lanes of `a` followed by those of `b`.
LM_AVX512 inline Lanes pick(Lanes a, Lanes b, Integers places) {
  return _mm512_permutex2var_ps(a, reinterpret_cast<__m512i>(places), b);
}
LM_AVX512 inline Lanes evens(Lanes a, Lanes b) {
  return pick(a, b, Integers{0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30});
}
LM_AVX512 inline Lanes odds(Lanes a, Lanes b) {
  return pick(a, b, Integers{1, 3, 5, 7, 9, 11, 13, 15, 17, 19, 21, 23, 25, 27, 29, 31});
}
/// These two undo those.
LM_AVX512 inline Lanes zip_low(Lanes a, Lanes b) {
  return pick(a, b, Integers{0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23});
}
LM_AVX512 inline Lanes zip_high(Lanes a, Lanes b) {
  return pick(a, b, Integers{8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31});
}

/// Each argument has four records.
LM_AVX512 inline Fields fields_of(Lanes a, Lanes b, Lanes c, Lanes d) {
  return {evens(evens(a, b), evens(c, d)), evens(odds(a, b), odds(c, d)),
          odds(evens(a, b), evens(c, d)), odds(odds(a, b), odds(c, d))};
}

template <class Record>
LM_AVX512 inline Fields load_run(const Record* records) {
  static_assert(sizeof(Record) == 16);
  return fields_of(_mm512_loadu_ps(records), _mm512_loadu_ps(records + 4),
                   _mm512_loadu_ps(records + 8), _mm512_loadu_ps(records + 12));
}

template <class Record>
LM_AVX512 inline void store_run(Record* records, const Fields& fields) {
  static_assert(sizeof(Record) == 16);
  const auto& [a, b, c, d] = fields;
  _mm512_storeu_ps(records, zip_low(zip_low(a, c), zip_low(b, d)));
  _mm512_storeu_ps(records + 4, zip_high(zip_low(a, c), zip_low(b, d)));
  _mm512_storeu_ps(records + 8, zip_low(zip_high(a, c), zip_high(b, d)));
  _mm512_storeu_ps(records + 12, zip_high(zip_high(a, c), zip_high(b, d)));
}

template <class Record>
LM_AVX512 inline Fields load_short_run(const Record* records) {
  static_assert(sizeof(Record) == 8);
  const Lanes low = _mm512_loadu_ps(records);
  const Lanes high = _mm512_loadu_ps(records + 8);
  return {evens(low, high), odds(low, high), Lanes{}, Lanes{}};
}

template <class Record>
LM_AVX512 inline Lanes four_records(const Record* records, const std::uint32_t* at) {
  const auto load = [&](int k) LM_AVX512 {
    return _mm_loadu_ps(reinterpret_cast<const float*>(records + at[k]));
  };
  Lanes all = _mm512_maskz_broadcast_f32x4(all_lanes, load(0));
  all = _mm512_mask_broadcast_f32x4(all, 0x00f0, load(1));
  all = _mm512_mask_broadcast_f32x4(all, 0x0f00, load(2));
  return _mm512_mask_broadcast_f32x4(all, 0xf000, load(3));
}

template <class Record>
LM_AVX512 inline Fields gather(const Record* records, Words indices) {
  alignas(Words) std::uint32_t at[lanes];
  _mm512_store_si512(at, reinterpret_cast<__m512i>(indices));
  // Keeps the indices in memory. To take each from the register would need the busy shuffle unit.
  asm("" : "+m"(at));
  return fields_of(four_records(records, at), four_records(records, at + 4),
                   four_records(records, at + 8), four_records(records, at + 12));
}

LM_AVX512 inline Mask are_above(const std::uint8_t* bytes, int limit) {
  return _mm_cmpgt_epu8_mask(_mm_loadu_si128(reinterpret_cast<const __m128i*>(bytes)),
                             _mm_set1_epi8(static_cast<char>(limit)));
}
LM_AVX512 inline Mask are_positive(Lanes a) { return _mm512_cmp_ps_mask(a, Lanes{}, _CMP_GT_OQ); }
LM_AVX512 inline Lanes only(Mask mask, Lanes a) { return _mm512_maskz_mov_ps(mask, a); }
LM_AVX512 inline Lanes larger(Lanes a, Lanes b) { return _mm512_maskz_max_ps(all_lanes, a, b); }
LM_AVX512 inline Lanes smaller(Lanes a, Lanes b) { return _mm512_maskz_min_ps(all_lanes, a, b); }
LM_AVX512 inline Lanes root(Lanes a) { return _mm512_maskz_sqrt_ps(all_lanes, a); }

}  // namespace lm::avx512
#endif
