#include "lm_optimizer/solver/sweep_avx2.hpp"

#ifdef __x86_64__
#include <immintrin.h>

// Only these functions may hold AVX2 instructions, so that one binary runs anywhere.
#define LM_AVX2 [[gnu::target("avx2,fma")]]

namespace lm {
namespace {

constexpr int lanes = 8;

/// The four fields of eight records of sixteen bytes.
struct Fields {
  __m256 first;
  __m256 second;
  __m256 third;
  __m256 fourth;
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

template <class Record>
LM_AVX2 inline Fields load_run(const Record* records) {
  static_assert(sizeof(Record) == 16);
  return transpose(two_records(records, records + 4), two_records(records + 1, records + 5),
                   two_records(records + 2, records + 6), two_records(records + 3, records + 7));
}

LM_AVX2 inline void store_run(Displacement* records, const Fields& fields) {
  const auto [a, b, c, d] = transpose(fields.first, fields.second, fields.third, fields.fourth);
  _mm256_storeu2_m128(&records[4].x, &records[0].x, a);
  _mm256_storeu2_m128(&records[5].x, &records[1].x, b);
  _mm256_storeu2_m128(&records[6].x, &records[2].x, c);
  _mm256_storeu2_m128(&records[7].x, &records[3].x, d);
}

/// Whole records by plain loads are faster than the gather instruction's single numbers.
LM_AVX2 inline Fields gather(const Displacement* steps, __m256i indices) {
  const auto at = reinterpret_cast<__v8su>(indices);
  return transpose(
      two_records(steps + at[0], steps + at[4]), two_records(steps + at[1], steps + at[5]),
      two_records(steps + at[2], steps + at[6]), two_records(steps + at[3], steps + at[7]));
}

LM_AVX2 inline __m256 lower_halves(__m256 pairs) {
  return _mm256_cvtepi32_ps(
      _mm256_srai_epi32(_mm256_slli_epi32(_mm256_castps_si256(pairs), 16), 16));
}

LM_AVX2 inline __m256 upper_halves(__m256 pairs) {
  return _mm256_cvtepi32_ps(_mm256_srai_epi32(_mm256_castps_si256(pairs), 16));
}

/// `Pull` for eight blocks.
struct Pulls {
  __m256 x;
  __m256 y;
  __m256 z;
  __m256 growth;
  __m256 stiffness;
};

/// Eight terms, and the steps of their other blocks.
struct Ties {
  Fields other;
  __m256 value;
  __m256 slope_x;
  __m256 slope_y;
  __m256 slope_z;
  __m256 weight;
};

/// Past a row's end lies whatever was there before. Such lanes read block 0.
LM_AVX2 inline Ties load_ties(const Term* terms, const Displacement* steps, __m256 used,
                              const Fields& /*own*/) {
  constexpr float unit = 1 / Term::direction_scale;
  const auto [index, value, x_and_y, z_and_weight] = load_run(terms);
  const __m256 upper = _mm256_castsi256_ps(_mm256_set1_epi32(~0xffff));
  return {.other = gather(steps, _mm256_castps_si256(_mm256_and_ps(index, used))),
          .value = value,
          .slope_x = unit * lower_halves(x_and_y),
          .slope_y = unit * upper_halves(x_and_y),
          .slope_z = unit * lower_halves(z_and_weight),
          .weight = _mm256_and_ps(z_and_weight, upper)};
}

LM_AVX2 inline __m256 coarse_slope(__v8su words, int axis) {
  const auto top = reinterpret_cast<__m256i>(words << (11 + 7 * axis));
  return (1 / CoarseTerm::direction_scale) * _mm256_cvtepi32_ps(_mm256_srai_epi32(top, 25));
}

LM_AVX2 inline Ties load_ties(const CoarseTerm* terms, const Displacement* steps, __m256 used,
                              const Fields& own) {
  const __m256 low = two_records(terms, terms + 4);
  const __m256 high = two_records(terms + 2, terms + 6);
  const auto first =
      reinterpret_cast<__v8su>(_mm256_and_ps(_mm256_shuffle_ps(low, high, 0x88), used));
  const auto second = reinterpret_cast<__v8su>(_mm256_shuffle_ps(low, high, 0xdd));
  const Fields other = gather(steps, reinterpret_cast<__m256i>(first >> 5));
  const __m256 grounded = _mm256_cmp_ps(other.fourth, __m256{}, _CMP_EQ_OQ);
  return {.other = other,
          .value = reinterpret_cast<__m256>((second & CoarseTerm::value_head) |
                                            (first & CoarseTerm::value_tail) << 16),
          .slope_x = coarse_slope(second, 0),
          .slope_y = coarse_slope(second, 1),
          .slope_z = coarse_slope(second, 2),
          .weight = 1 / (own.fourth + _mm256_blendv_ps(other.fourth, own.fourth, grounded))};
}

template <Terms Kind>
const auto* stored_terms(const OneSidedModel& model) {
  if constexpr (Kind == Terms::coarse) {
    return model.coarse_terms.data;
  } else {
    return model.terms.data;
  }
}

template <Terms Kind>
LM_AVX2 inline Pulls pull_of_first_segments(const ModelAtStep<Kind>& at, Index first,
                                            const Fields& own) {
  const std::uint8_t* lengths = &at.model.length[first];
  const __m256i length = _mm256_cvtepu8_epi32(_mm_loadu_si64(lengths));
  int longest = 0;
  for (int lane = 0; lane < lanes; ++lane) longest = std::max<int>(longest, lengths[lane]);

  Pulls sum{};
  const auto* terms = stored_terms<Kind>(at.model) + at.model.rows.first_term(first);
  // Rows end early and unevenly, so the processor does not see by itself what is read next.
  const Index next = std::min(first + RowLayout::slice_size, at.model.rows.blocks - 1);
  const Index ahead = at.model.rows.first_term(next) - at.model.rows.first_term(first);
  for (int k = 0; k < longest; ++k, terms += RowLayout::slice_size) {
    __builtin_prefetch(terms + ahead);
    __builtin_prefetch(terms + ahead + lanes / 2);
    const __m256 used = _mm256_castsi256_ps(_mm256_cmpgt_epi32(length, _mm256_set1_epi32(k)));
    auto [other, value, slope_x, slope_y, slope_z, weight] =
        load_ties(terms, at.step.data, used, own);
    const __m256 x = own.first - other.first;
    const __m256 y = own.second - other.second;
    const __m256 z = own.third - other.third;
    const __m256 along = slope_x * x + slope_y * y + slope_z * z;
    __m256 residual = _mm256_and_ps(value, used) + along;
    if constexpr (Kind == Terms::growing) residual += own.fourth + other.fourth;
    if constexpr (Kind == Terms::turning) {
      const __m256 curvature = 1 / (own.fourth + other.fourth);
      const __m256 stretch = 1 + curvature * along;
      residual -= 0.5F * curvature * (x * x + y * y + z * z - along * along);
      slope_x = stretch * slope_x - curvature * x;
      slope_y = stretch * slope_y - curvature * y;
      slope_z = stretch * slope_z - curvature * z;
    }
    const __m256 active = _mm256_and_ps(used, _mm256_cmp_ps(residual, __m256{}, _CMP_GT_OQ));
    weight = _mm256_and_ps(weight, active);
    const __m256 force = weight * residual;
    sum = {sum.x - force * slope_x, sum.y - force * slope_y, sum.z - force * slope_z,
           sum.growth - force, sum.stiffness + weight};
  }
  return sum;
}

template <Terms Kind>
LM_AVX2 inline void add_further_pulls(const Sweep<Kind>& kernel, Index first, Pulls& pulls) {
  const View<const std::uint32_t> start = kernel.at.model.rows.further_start;
  if (start[first] == start[first + lanes]) return;
  for (int lane = 0; lane < lanes; ++lane) {
    const Pull further = kernel.further_pull(first + lane);
    pulls.x[lane] += further.x;
    pulls.y[lane] += further.y;
    pulls.z[lane] += further.z;
    pulls.growth[lane] += further.growth;
    pulls.stiffness[lane] += further.stiffness;
  }
}

template <Terms Kind>
LM_AVX2 inline void sweep_eight(const Sweep<Kind>& kernel, Index first) {
  using Plain = Sweep<Kind>;
  const OneSidedModel& model = kernel.at.model;
  const Fields own = load_run(&kernel.at.step[first]);
  Pulls pull = pull_of_first_segments(kernel.at, first, own);
  if (kernel.further_pulls.size > 0) add_further_pulls(kernel, first, pull);
  if (model.loads.size > 0) {
    const Fields load = load_run(&model.loads[first]);
    pull = {pull.x + load.first, pull.y + load.second, pull.z + load.third,
            pull.growth + load.fourth, pull.stiffness};
  }

  const Block* blocks = &model.blocks[first];
  const __m256 pairs_low = two_records(blocks, blocks + 4);
  const __m256 pairs_high = two_records(blocks + 2, blocks + 6);
  const __m256 bound = _mm256_shuffle_ps(pairs_low, pairs_high, 0x88);
  const __m256 scale = _mm256_shuffle_ps(pairs_low, pairs_high, 0xdd);
  const __m256 tether = kernel.damping * scale;
  const float momentum = kernel.momentum;
  const __m256 rate =
      kernel.gain * (1 + momentum) /
      (_mm256_max_ps(pull.stiffness, Plain::least_terms * scale) + scale * (1.0F / 3) + tether);

  const Fields before = load_run(&kernel.next[first]);
  const __m256 x =
      own.first + momentum * (own.first - before.first) + rate * (pull.x - tether * own.first);
  const __m256 y =
      own.second + momentum * (own.second - before.second) + rate * (pull.y - tether * own.second);
  const __m256 z =
      own.third + momentum * (own.third - before.third) + rate * (pull.z - tether * own.third);
  // The minimum is its second argument where 0 / 0 makes the first NaN.
  const __m256 shrink =
      _mm256_min_ps(bound / _mm256_sqrt_ps(x * x + y * y + z * z), _mm256_set1_ps(1));
  Fields moved{shrink * x, shrink * y, shrink * z, own.fourth};
  if constexpr (Kind == Terms::growing) {
    const Fields spring = load_run(&model.springs[first]);
    const __m256 held = spring.first + tether;
    const __m256 growth =
        own.fourth + momentum * (own.fourth - before.fourth) +
        (pull.growth - held * own.fourth) / (1 / (Plain::growth_share * rate) + held);
    moved.fourth = _mm256_min_ps(_mm256_max_ps(growth, spring.second), spring.third);
  }
  store_run(&kernel.next[first], moved);
}

template <Terms Kind>
LM_AVX2 void sweep_groups(const Sweep<Kind> kernel, Index first, Index last) {
  for (Index i = first; i < last; i += lanes) sweep_eight(kernel, i);
}

}  // namespace

bool has_avx2() { return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"); }

template <Terms Kind>
void sweep_with_avx2(const Sweep<Kind>& kernel, Index first, Index last) {
  const Index whole = last - (last - first) % lanes;
  sweep_groups(kernel, first, whole);
  for (Index i = whole; i < last; ++i) kernel(i);
}

}  // namespace lm
#else
namespace lm {

bool has_avx2() { return false; }

template <Terms Kind>
void sweep_with_avx2(const Sweep<Kind>& kernel, Index first, Index last) {
  for (Index i = first; i < last; ++i) kernel(i);
}

}  // namespace lm
#endif

template void lm::sweep_with_avx2(const Sweep<Terms::linear>&, Index, Index);
template void lm::sweep_with_avx2(const Sweep<Terms::growing>&, Index, Index);
template void lm::sweep_with_avx2(const Sweep<Terms::turning>&, Index, Index);
template void lm::sweep_with_avx2(const Sweep<Terms::coarse>&, Index, Index);
