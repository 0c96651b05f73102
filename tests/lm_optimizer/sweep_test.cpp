// The sweep of the sparse solver, on random models with rows of all lengths.
#include <gtest/gtest.h>

#include <random>

#include "lm_optimizer/solver/sparse_step.hpp"
#include "lm_optimizer/solver/sweep_avx2.hpp"

namespace lm {
namespace {

template <class Kind>
class Sweeps : public testing::Test {
 protected:
  static constexpr Terms kind = Kind::value;
  static constexpr Index blocks = 75;

  Sweeps() {
    std::vector<std::uint32_t> capacity(blocks);
    for (auto& size : capacity) size = random() % 45;
    solver.lay_out({capacity.data(), blocks});
    model = solver.model();
    if (kind != Terms::coarse) {
      std::memset(static_cast<void*>(model.terms.data), 0xff, model.terms.size * sizeof(Term));
    }
    std::fill_n(model.coarse_terms.data, model.coarse_terms.size, CoarseTerm{~0U, ~0U});
    for (Index segment = 0; segment < model.rows.segments(); ++segment) {
      const Index own = model.rows.block_of(segment);
      model.length[segment] = std::min<Index>(capacity[own] - model.rows.offset_of(segment), 32);
      for (Index k = 0; k < model.length[segment]; ++k) {
        const float angle = 3 * any();
        const Index slot = model.rows.first_term(segment) + k * RowLayout::slice_size;
        const Index other = (own + 1 + random() % blocks) % (blocks + 1);
        const std::array direction{0.6F * std::cos(angle), 0.6F * std::sin(angle), 0.8F};
        if (kind == Terms::coarse) {
          model.coarse_terms[slot] = CoarseTerm::make(other, any() / 10, direction);
        } else {
          model.terms[slot] = Term::make(other, any() / 10, direction, 2 + any());
        }
      }
    }
    for (Index i = 0; i < blocks; ++i) {
      model.blocks[i] = {.bound = i % 5 == 0 ? 0 : 0.1F + any() / 20, .scale = 2 + any()};
      model.loads[i] = {any(), any(), any(), any()};
      if (kind == Terms::growing) model.springs[i] = {1 + any(), -0.04F, 0.04F};
      step[i] = some_step();
      before[i] = some_step();
    }
    if (kind == Terms::turning) step[blocks].growth = INFINITY;
  }

  float any() { return std::uniform_real_distribution<float>(-1, 1)(random); }

  Displacement some_step() {
    const float fourth = kind == Terms::growing   ? any() / 30
                         : kind == Terms::turning ? 1 + any() / 2
                         : kind == Terms::coarse  ? 0.3F + any() / 10
                                                  : 0;
    return {any() / 20, any() / 20, any() / 20, fourth};
  }

  ModelAtStep<kind> at() const { return {model, {step.data(), blocks + 1}}; }

  std::mt19937 random{7};
  std::unique_ptr<Executor> exec = make_executor(Backend::serial);
  SparseStep solver{*exec, blocks, kind, true};
  OneSidedModel model;
  std::vector<Displacement> step{blocks + 1};
  std::vector<Displacement> before{blocks + 1};
};

template <Terms Kind>
using Of = std::integral_constant<Terms, Kind>;
using Kinds =
    testing::Types<Of<Terms::linear>, Of<Terms::growing>, Of<Terms::turning>, Of<Terms::coarse>>;
TYPED_TEST_SUITE(Sweeps, Kinds);

TYPED_TEST(Sweeps, TheTunedFormAgreesWithThePlainOne) {
  if (!has_avx2()) GTEST_SKIP() << "this processor has no AVX2";
  constexpr Index blocks = TestFixture::blocks;
  std::vector<Pull> further(this->model.rows.owner.size);
  ASSERT_FALSE(further.empty());
  for (Index k = 0; k < std::ssize(further); ++k) {
    PullOfFurtherSegments<TestFixture::kind>{this->at(), {further.data(), std::ssize(further)}}(k);
  }
  std::vector<Displacement> plain = this->before;
  std::vector<Displacement> tuned = this->before;
  Sweep<TestFixture::kind> kernel{
      this->at(), {further.data(), std::ssize(further)}, {plain.data(), blocks}, 0.1F, 0.7F, 1.2F};
  for (Index i = 0; i < blocks; ++i) kernel(i);
  kernel.next.data = tuned.data();
  sweep_with_avx2(kernel, 0, blocks);
  for (Index i = 0; i < blocks; ++i) {
    EXPECT_NEAR(tuned[i].x, plain[i].x, 1e-6) << i;
    EXPECT_NEAR(tuned[i].y, plain[i].y, 1e-6) << i;
    EXPECT_NEAR(tuned[i].z, plain[i].z, 1e-6) << i;
    EXPECT_NEAR(tuned[i].growth, plain[i].growth, 1e-6) << i;
  }
}

TYPED_TEST(Sweeps, ThePullIsTheGradientOfTheTermsCost) {
  for (Index i = 0; i < TestFixture::blocks; ++i) {
    const auto cost = [&](Displacement own) {
      double sum = 0;
      this->at().for_each_term(i, own, [&](const auto& term, float change, const Displacement&) {
        sum += term.weight() * std::pow(std::max(0.0, double{term.value} + change), 2) / 2;
      });
      return sum;
    };
    const auto slope = [&](float Displacement::*unknown) {
      Displacement above = this->step[i];
      Displacement below = above;
      above.*unknown += 1e-4F;
      below.*unknown -= 1e-4F;
      return (cost(above) - cost(below)) / 2e-4;
    };
    const Pull pull = this->at().pull(i, this->step[i]);
    EXPECT_NEAR(pull.x, -slope(&Displacement::x), 1e-3) << i;
    EXPECT_NEAR(pull.z, -slope(&Displacement::z), 1e-3) << i;
    if (TestFixture::kind == Terms::growing)
      EXPECT_NEAR(pull.growth, -slope(&Displacement::growth), 1e-3) << i;
  }
}

TEST(CoarseTerms, KeepTheBlockAndRoundTheRestAlikeFromBothEnds) {
  std::mt19937 random(5);
  const auto any = [&] { return std::uniform_real_distribution<float>(-1, 1)(random); };
  for (int round = 0; round < 2000; ++round) {
    const Index other = round == 0 ? CoarseTerm::most_blocks : random() % CoarseTerm::most_blocks;
    const float value = any() * std::pow(10.0F, 20 * any());
    const std::array<float, 3> direction{round == 0 ? 1 : any(), any(), round == 0 ? -1 : any()};
    const auto term = CoarseTerm::make(other, value, direction);
    const auto mirrored = CoarseTerm::make(0, value, {-direction[0], -direction[1], -direction[2]});
    ASSERT_EQ(term.other(), other);
    ASSERT_NEAR(term.value(), value, std::abs(value) / 256);
    ASSERT_EQ(term.value(), mirrored.value());
    for (int axis = 0; axis < 3; ++axis) {
      ASSERT_NEAR(term.direction(axis), 63 * direction[axis], 0.5001);
      ASSERT_EQ(term.direction(axis), -mirrored.direction(axis));
    }
  }
}

}  // namespace
}  // namespace lm
