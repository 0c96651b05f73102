// The sweep for x86 processors, with one block in each lane. A function's instruction set cannot be
// a template argument, so sweep_x86.cpp includes this file once for each set: within its namespace,
// and with LM_LANES as its attribute.

template <class Form>
using Nodes = typename Form::template NodeOf<Lanes>;

/// A node's field after its shift, whichever part of the formulation owns it.
template <class Node>
LM_LANES inline Lanes& fourth_field(Node& node) {
  if constexpr (requires { node.growth; }) return node.growth;
  if constexpr (requires { node.radius; }) return node.radius;
  if constexpr (requires { node.compliance; }) return node.compliance;
  if constexpr (requires { node.unused; }) return node.unused;
}

/// Field by field, as a cast of the whole would go through memory.
template <class Form>
LM_LANES inline Nodes<Form> as_nodes(const Fields& fields) {
  Nodes<Form> nodes;
  nodes.x = fields.first;
  nodes.y = fields.second;
  nodes.z = fields.third;
  fourth_field(nodes) = fields.fourth;
  return nodes;
}

LM_LANES inline Words words_of(Lanes bits) { return reinterpret_cast<Words>(bits); }
LM_LANES inline Lanes lanes_of(Words bits) { return reinterpret_cast<Lanes>(bits); }

/// The signed number in so many bits, after the first few.
LM_LANES inline Lanes number_in(Lanes bits, int after, int width) {
  return __builtin_convertvector(
      reinterpret_cast<Integers>(words_of(bits) << after) >> (32 - width), Lanes);
}

/// A term of each block, and the steps of their other blocks.
struct Ties {
  Words index;
  Fields other;
  Lanes value;
  Vector3<Lanes> slope;
  Lanes weight;
};

/// Past a row's end lies whatever was there before. Such lanes read block 0.
template <class Form>
LM_LANES inline Ties load_ties(const FullTerm* terms, const typename Form::Node* steps, Mask used,
                               const Nodes<Form>& /*own*/) {
  constexpr float unit = 1 / FullTerm::direction_scale;
  const auto [other, value, x_and_y, z_and_weight] = load_run(terms);
  const Words index = words_of(only(used, other));
  return {.index = index,
          .other = gather(steps, index),
          .value = only(used, value),
          .slope = {unit * number_in(x_and_y, 16, 16), unit * number_in(x_and_y, 0, 16),
                    unit * number_in(z_and_weight, 16, 16)},
          .weight = only(used, lanes_of(words_of(z_and_weight) & 0xffff0000))};
}

template <class Form>
LM_LANES inline Ties load_ties(const CoarseTerm* terms, const typename Form::Node* steps, Mask used,
                               const Nodes<Form>& own) {
  constexpr float unit = 1 / CoarseTerm::direction_scale;
  const Fields words = load_short_run(terms);
  const Words first = words_of(only(used, words.first));
  const Lanes second = only(used, words.second);
  const Fields other = gather(steps, first >> 5);
  const Lanes compliance = as_nodes<Form>(other).compliance;
  return {
      .index = first >> 5,
      .other = other,
      .value = lanes_of((words_of(second) & CoarseTerm::value_head) |
                        (first & CoarseTerm::value_tail) << 16),
      .slope = {unit * number_in(second, 11, 7), unit * number_in(second, 18, 7),
                unit * number_in(second, 25, 7)},
      .weight = only(used, 1 / (own.compliance + (compliance > 0 ? compliance : own.compliance)))};
}

/// Calls `visit(ties)` with the terms of some first segments, place by place.
template <class Form, class Visit>
LM_LANES inline void for_each_ties(const ModelAtStep<Form>& at, Index first, const Nodes<Form>& own,
                                   Visit visit) {
  const std::uint8_t* lengths = &at.model.length[first];
  std::uint8_t longest = 0;
  for (int lane = 0; lane < lanes; ++lane) longest = std::max(longest, lengths[lane]);

  const auto* terms = at.model.terms.data + at.model.rows.first_term(first);
  // Rows end early and unevenly, so the processor does not see by itself what is read next.
  const Index next = std::min(first + RowLayout::slice_size, at.model.rows.blocks - 1);
  const Index ahead = at.model.rows.first_term(next) - at.model.rows.first_term(first);
  constexpr int cache_line = 64 / sizeof(*terms);
  for (int k = 0; k < longest; ++k, terms += RowLayout::slice_size) {
    for (int lane = 0; lane < lanes; lane += cache_line) __builtin_prefetch(terms + ahead + lane);
    visit(load_ties<Form>(terms, at.step.data, are_above(lengths, k), own));
  }
}

template <class Form>
LM_LANES inline void add_further_pulls(const Sweep<Form>& kernel, Index first,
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
LM_LANES inline Pull<Form, Lanes> pull_on(const Sweep<Form>& kernel, Index first,
                                          const Nodes<Form>& own) {
  Pull<Form, Lanes> sum;
  for_each_ties(kernel.at, first, own, [&](Ties ties) LM_LANES {
    Form::follow(own, as_nodes<Form>(ties.other), ties.value, ties.slope);
    const Lanes weight = only(are_positive(ties.value), ties.weight);
    Form::Unknowns::template add_push<Lanes>(sum.force, weight * ties.value, ties.slope);
    sum.stiffness += weight;
  });
  if (kernel.further_pulls.size > 0) add_further_pulls(kernel, first, sum);
  return sum;
}

template <class Form>
LM_LANES inline void sweep_lanes(const Sweep<Form>& kernel, Index first) {
  using Unknowns = typename Form::Unknowns;
  const OneSidedModel<Form>& model = kernel.at.model;
  auto own = as_nodes<Form>(load_run(&kernel.at.step[first]));
  Pull<Form, Lanes> pull = pull_on(kernel, first, own);
  if (model.loads.size > 0) {
    Unknowns::template add<Lanes>(pull.force, as_nodes<Form>(load_run(&model.loads[first])));
  }

  const Fields blocks = load_short_run(&model.blocks[first]);
  const Lanes bound = blocks.first;
  const Lanes scale = blocks.second;
  const Lanes tether = kernel.damping * scale;
  const float momentum = kernel.momentum;
  const Lanes rate =
      kernel.gain * (1 + momentum) /
      (larger(pull.stiffness, Sweep<Form>::least_terms * scale) + scale * (1.0F / 3) + tether);

  const auto before = as_nodes<Form>(load_run(&kernel.next[first]));
  const Lanes x = own.x + momentum * (own.x - before.x) + rate * (pull.force.x - tether * own.x);
  const Lanes y = own.y + momentum * (own.y - before.y) + rate * (pull.force.y - tether * own.y);
  const Lanes z = own.z + momentum * (own.z - before.z) + rate * (pull.force.z - tether * own.z);
  // It is 1 where 0 / 0 makes the quotient NaN.
  const Lanes shrink = smaller(bound / root(x * x + y * y + z * z), Lanes{} + 1);
  static_cast<Vector3<Lanes>&>(own) = {shrink * x, shrink * y, shrink * z};
  if constexpr (Form::grows) {
    const auto [stiffness, least, most, unused] = load_run(&model.restraints[first]);
    Unknowns::template grow<Lanes>(own.growth, before.growth, pull.force.growth, stiffness + tether,
                                   rate, momentum);
    own.growth = smaller(larger(own.growth, least), most);
  }
  store_run(&kernel.next[first], {own.x, own.y, own.z, fourth_field(own)});
}

// These three run as many blocks from the first as fill the lanes, and return where they stopped.

template <class Form>
[[gnu::flatten]] LM_LANES Index run_lanes(const Sweep<Form> kernel, Index first, Index last) {
  for (; first + lanes <= last; first += lanes) sweep_lanes(kernel, first);
  return first;
}

template <class Form>
[[gnu::flatten]] LM_LANES Index run_lanes(const PullOnMembers<Form> kernel, Index first,
                                          Index last) {
  const Sweep<Form>& sweep = kernel.sweep;
  for (; first + lanes <= last; first += lanes) {
    const Pull<Form, Lanes> pull =
        pull_on(sweep, first, as_nodes<Form>(load_run(&sweep.at.step[first])));
    store_run(&kernel.pulls[first], {pull.force.x, pull.force.y, pull.force.z, pull.stiffness});
  }
  return first;
}

template <class Form>
[[gnu::flatten]] LM_LANES Index run_lanes(const PredictDecrease<Form> kernel, Index first,
                                          Index last, DecreaseAndTerms& sum) {
  const ModelAtStep<Form>& at = kernel.at;
  const auto ground = static_cast<std::uint32_t>(at.model.rows.ground());
  DecreaseAndTerms total = sum;
  for (; first + lanes <= std::min(last, at.model.rows.blocks); first += lanes) {
    const auto own = as_nodes<Form>(load_run(&at.step[first]));
    Lanes rise{};
    for_each_ties(at, first, own, [&](Ties ties) LM_LANES {
      Lanes change{};
      Form::follow(own, as_nodes<Form>(ties.other), change, ties.slope);
      const Lanes before = larger(ties.value, Lanes{});
      const Lanes after = larger(ties.value + change, Lanes{});
      // Where both are positive, their difference would have lost the digits of a slight change.
      const Lanes difference = smaller(before, after) > 0 ? change : after - before;
      const Lanes share = ties.index == ground ? Lanes{} + 0.5F : Lanes{} + 0.25F;
      rise += share * ties.weight * difference * (before + after);
    });
    for (int lane = 0; lane < lanes; ++lane)
      total += {kernel.work_of_loads(first + lane) - rise[lane], at.model.length[first + lane]};
  }
  sum = total;
  return first;
}
