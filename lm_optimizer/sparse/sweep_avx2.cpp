#include "lm_optimizer/sparse/group_sweep.hpp"

#ifdef __x86_64__
#include "lm_optimizer/sparse/avx2_lanes.hpp"

namespace lm {
namespace {

using namespace avx2;

template <class Form>
using Nodes = typename Form::template NodeOf<Lanes>;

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

/// Whole records by plain loads are faster than the gather instruction's single numbers.
template <class Node>
LM_AVX2 inline Fields gather(const Node* steps, __m256i indices) {
  const auto at = reinterpret_cast<__v8su>(indices);
  return transpose(
      two_records(steps + at[0], steps + at[4]), two_records(steps + at[1], steps + at[5]),
      two_records(steps + at[2], steps + at[6]), two_records(steps + at[3], steps + at[7]));
}

/// A node's field after its shift, whichever part of the formulation owns it.
template <class Node>
LM_AVX2 inline Lanes& fourth_field(Node& node) {
  if constexpr (requires { node.growth; }) return node.growth;
  if constexpr (requires { node.radius; }) return node.radius;
  if constexpr (requires { node.compliance; }) return node.compliance;
  if constexpr (requires { node.unused; }) return node.unused;
}

/// Field by field, as a cast of the whole would go through memory.
template <class Form>
LM_AVX2 inline Nodes<Form> as_nodes(const Fields& fields) {
  Nodes<Form> nodes;
  nodes.x = fields.first;
  nodes.y = fields.second;
  nodes.z = fields.third;
  fourth_field(nodes) = fields.fourth;
  return nodes;
}

/// Eight terms, and the steps of their other blocks.
struct Ties {
  Fields other;
  Lanes value;
  Vector3<Lanes> slope;
  Lanes weight;
};

/// Past a row's end lies whatever was there before. Such lanes read block 0.
template <class Form>
LM_AVX2 inline Ties load_ties(const FullTerm* terms, const typename Form::Node* steps, __m256 used,
                              const Nodes<Form>& /*own*/) {
  constexpr float unit = 1 / FullTerm::direction_scale;
  const auto [index, value, x_and_y, z_and_weight] = load_run(terms);
  const __m256 upper = _mm256_castsi256_ps(_mm256_set1_epi32(~0xffff));
  return {.other = gather(steps, _mm256_castps_si256(_mm256_and_ps(index, used))),
          .value = value,
          .slope = {unit * lower_halves(x_and_y), unit * upper_halves(x_and_y),
                    unit * lower_halves(z_and_weight)},
          .weight = _mm256_and_ps(z_and_weight, upper)};
}

LM_AVX2 inline __m256 coarse_slope(__v8su words, int axis) {
  const auto top = reinterpret_cast<__m256i>(words << (11 + 7 * axis));
  return (1 / CoarseTerm::direction_scale) * _mm256_cvtepi32_ps(_mm256_srai_epi32(top, 25));
}

template <class Form>
LM_AVX2 inline Ties load_ties(const CoarseTerm* terms, const typename Form::Node* steps,
                              __m256 used, const Nodes<Form>& own) {
  const __m256 low = two_records(terms, terms + 4);
  const __m256 high = two_records(terms + 2, terms + 6);
  const auto first =
      reinterpret_cast<__v8su>(_mm256_and_ps(_mm256_shuffle_ps(low, high, 0x88), used));
  const auto second = reinterpret_cast<__v8su>(_mm256_shuffle_ps(low, high, 0xdd));
  const Fields other = gather(steps, reinterpret_cast<__m256i>(first >> 5));
  const Lanes compliance = as_nodes<Form>(other).compliance;
  const __m256 grounded = _mm256_cmp_ps(compliance, __m256{}, _CMP_EQ_OQ);
  return {.other = other,
          .value = reinterpret_cast<__m256>((second & CoarseTerm::value_head) |
                                            (first & CoarseTerm::value_tail) << 16),
          .slope = {coarse_slope(second, 0), coarse_slope(second, 1), coarse_slope(second, 2)},
          .weight = 1 / (own.compliance + _mm256_blendv_ps(compliance, own.compliance, grounded))};
}

template <class Form>
LM_AVX2 inline Pull<Form, Lanes> pull_of_first_segments(const ModelAtStep<Form>& at, Index first,
                                                        const Nodes<Form>& own) {
  const std::uint8_t* lengths = &at.model.length[first];
  const __m256i length = _mm256_cvtepu8_epi32(_mm_loadu_si64(lengths));
  int longest = 0;
  for (int lane = 0; lane < lanes; ++lane) longest = std::max<int>(longest, lengths[lane]);

  Pull<Form, Lanes> sum;
  const auto* terms = at.model.terms.data + at.model.rows.first_term(first);
  // Rows end early and unevenly, so the processor does not see by itself what is read next.
  const Index next = std::min(first + RowLayout::slice_size, at.model.rows.blocks - 1);
  const Index ahead = at.model.rows.first_term(next) - at.model.rows.first_term(first);
  for (int k = 0; k < longest; ++k, terms += RowLayout::slice_size) {
    __builtin_prefetch(terms + ahead);
    __builtin_prefetch(terms + ahead + lanes / 2);
    const __m256 used = _mm256_castsi256_ps(_mm256_cmpgt_epi32(length, _mm256_set1_epi32(k)));
    auto [other, value, slope, weight] = load_ties<Form>(terms, at.step.data, used, own);
    Lanes residual = _mm256_and_ps(value, used);
    Form::follow(own, as_nodes<Form>(other), residual, slope);
    const __m256 active = _mm256_and_ps(used, _mm256_cmp_ps(residual, __m256{}, _CMP_GT_OQ));
    weight = _mm256_and_ps(weight, active);
    Form::Unknowns::template add_push<Lanes>(sum.force, weight * residual, slope);
    sum.stiffness += weight;
  }
  return sum;
}

template <class Form>
LM_AVX2 inline void add_further_pulls(const Sweep<Form>& kernel, Index first,
                                      Pull<Form, Lanes>& pulls) {
  const View<const std::uint32_t> start = kernel.at.model.rows.further_start;
  if (start[first] == start[first + lanes]) return;
  for (int lane = 0; lane < lanes; ++lane) {
    const Pull<Form> further = kernel.further_pull(first + lane);
    pulls.force.x[lane] += further.force.x;
    pulls.force.y[lane] += further.force.y;
    pulls.force.z[lane] += further.force.z;
    if constexpr (Form::grows) pulls.force.growth[lane] += further.force.growth;
    pulls.stiffness[lane] += further.stiffness;
  }
}

template <class Form>
LM_AVX2 inline void sweep_eight(const Sweep<Form>& kernel, Index first) {
  using Unknowns = typename Form::Unknowns;
  const OneSidedModel<Form>& model = kernel.at.model;
  auto own = as_nodes<Form>(load_run(&kernel.at.step[first]));
  Pull<Form, Lanes> pull = pull_of_first_segments(kernel.at, first, own);
  if (kernel.further_pulls.size > 0) add_further_pulls(kernel, first, pull);
  if (model.loads.size > 0) {
    Unknowns::template add<Lanes>(pull.force, as_nodes<Form>(load_run(&model.loads[first])));
  }

  const Block* blocks = &model.blocks[first];
  const __m256 pairs_low = two_records(blocks, blocks + 4);
  const __m256 pairs_high = two_records(blocks + 2, blocks + 6);
  const __m256 bound = _mm256_shuffle_ps(pairs_low, pairs_high, 0x88);
  const __m256 scale = _mm256_shuffle_ps(pairs_low, pairs_high, 0xdd);
  const __m256 tether = kernel.damping * scale;
  const float momentum = kernel.momentum;
  const __m256 rate = kernel.gain * (1 + momentum) /
                      (_mm256_max_ps(pull.stiffness, Sweep<Form>::least_terms * scale) +
                       scale * (1.0F / 3) + tether);

  const auto before = as_nodes<Form>(load_run(&kernel.next[first]));
  const Lanes x = own.x + momentum * (own.x - before.x) + rate * (pull.force.x - tether * own.x);
  const Lanes y = own.y + momentum * (own.y - before.y) + rate * (pull.force.y - tether * own.y);
  const Lanes z = own.z + momentum * (own.z - before.z) + rate * (pull.force.z - tether * own.z);
  // The minimum is its second argument where 0 / 0 makes the first NaN.
  const __m256 shrink =
      _mm256_min_ps(bound / _mm256_sqrt_ps(x * x + y * y + z * z), _mm256_set1_ps(1));
  static_cast<Vector3<Lanes>&>(own) = {shrink * x, shrink * y, shrink * z};
  if constexpr (Form::grows) {
    const auto [stiffness, least, most, unused] = load_run(&model.restraints[first]);
    Unknowns::template grow<Lanes>(own.growth, before.growth, pull.force.growth, stiffness + tether,
                                   rate, momentum);
    own.growth = _mm256_min_ps(_mm256_max_ps(own.growth, least), most);
  }
  store_run(&kernel.next[first], {own.x, own.y, own.z, fourth_field(own)});
}

template <class Form>
[[gnu::flatten]] LM_AVX2 void sweep_groups(const Sweep<Form> kernel, Index first, Index last) {
  for (Index i = first; i < last; i += lanes) sweep_eight(kernel, i);
}

template <class Form>
[[gnu::flatten]] LM_AVX2 void pull_members(const PullOnMembers<Form> kernel, Index begin,
                                           Index end) {
  const Sweep<Form>& sweep = kernel.sweep;
  for (Index first = begin; first < end; first += lanes) {
    Pull<Form, Lanes> pull =
        pull_of_first_segments(sweep.at, first, as_nodes<Form>(load_run(&sweep.at.step[first])));
    if (sweep.further_pulls.size > 0) add_further_pulls(sweep, first, pull);
    store_run(&kernel.pulls[first], {pull.force.x, pull.force.y, pull.force.z, pull.stiffness});
  }
}

}  // namespace

bool has_avx2() { return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"); }

template <class Form>
void sweep_with_avx2(const Sweep<Form>& kernel, Index first, Index last) {
  const Index whole = last - (last - first) % lanes;
  sweep_groups(kernel, first, whole);
  for (Index i = whole; i < last; ++i) kernel(i);
}

}  // namespace lm
#else
namespace lm {

bool has_avx2() { return false; }

template <class Form>
void sweep_with_avx2(const Sweep<Form>& kernel, Index first, Index last) {
  for (Index i = first; i < last; ++i) kernel(i);
}

}  // namespace lm
#endif

template <class Form>
void lm::sweep_with_avx2(const PullOnMembers<Form>& kernel, Index first, Index last) {
#ifdef __x86_64__
  const Index whole = last - (last - first) % lanes;
  pull_members(kernel, std::exchange(first, whole), whole);
#endif
  for (Index i = first; i < last; ++i) kernel(i);
}

#define LM_AVX2_PULL(Form) \
  template void lm::sweep_with_avx2(const PullOnMembers<Form>&, Index, Index);
LM_GROUP_FORMULATIONS(LM_AVX2_PULL)
#define LM_AVX2_SWEEP(Form) template void lm::sweep_with_avx2(const Sweep<Form>&, Index, Index);
LM_FORMULATIONS(LM_AVX2_SWEEP)
