// The Jacobians against finite differences of a plainly written cost, and the two step solvers
// against each other.
#include <gmock/gmock.h>

#include <bit>

#include "dem/minimize/dense_kernels.hpp"
#include "dem/minimize/linearize_slices.hpp"
#include "dem/minimize/models.hpp"
#include "lm_optimizer/exec/for_each.hpp"
#include "lm_optimizer/exec/offsets.hpp"
#include "lm_optimizer/solver/dense_step.hpp"
#include "lm_optimizer/sparse/sparse_step.hpp"
#include "tests/support/on_every_backend.hpp"

namespace grainpack {
namespace {

/// Of radius 3 and periodic along z, so that it has a round wall and images. Its lid is across y.
const Container tube{
    .kind = find_container_kind("cylinder"),
    .bounds = {.low = {-3, -3, 0}, .high = {3, 3, 4.5}, .periodic = {false, false, true}},
    .up = 1,
    .fill_height = 5};
constexpr double largest_radius = 2;

double plain_cost(const std::vector<Grain>& grains) {
  const auto term = [](double weight, double overlap) {
    return overlap > 0 ? weight / largest_radius * overlap * overlap / 2 : 0;
  };
  double cost = 0;
  for (std::size_t i = 0; i < grains.size(); ++i) {
    const auto& [p, r] = grains[i];
    cost += term(r, std::hypot(p.x, p.y) + r - 3) + term(r, p.y + r - 2);
    for (std::size_t j = 0; j < i; ++j) {
      const auto& [q, s] = grains[j];
      for (const double lap : {-4.5, 0.0, 4.5}) {
        cost +=
            term(2 * r * s / (r + s), r + s - std::hypot(p.x - q.x, p.y - q.y, p.z - q.z + lap));
      }
    }
  }
  return cost;
}

class LinearModel : public test::OnEveryBackend {
 protected:
  template <class T>
  auto fetch(View<T> view) {
    return lm::to_host(exec(), view);
  }

  static std::unique_ptr<OverlapModel> evaluated(ParticleSystem& bed,
                                                 lm::DenseAlgebra* algebra = nullptr) {
    auto model = overlap_model(bed, algebra);
    model->evaluate();
    return model;
  }

  template <class Form>
  lm::OneSidedModel<Form> linearized(const ParticleSystem& bed, lm::SparseStep<Form>& solver) {
    lm::Buffer<std::uint32_t> sizes(exec(), bed.count());
    lm::for_each(exec(), bed.count(), MeasureRow{bed.contacts(), sizes.view()});
    solver.lay_out(sizes.view());
    const Linearize<OverlapPenalty, Form> kernel{
        {bed.contacts()}, bed.step_bounds(), solver.model()};
    lm::for_each(exec(), kernel.model.rows.segments(), kernel);
    return kernel.model;
  }

  /// One large grain among enough small ones for its row to take several segments.
  std::unique_ptr<ParticleSystem> random_bed() {
    std::vector<double> radii{largest_radius};
    for (int k = 0; k < 119; ++k) radii.push_back(0.55 - 0.002 * k);
    auto bed = std::make_unique<ParticleSystem>(exec(), tube, radii, 0, Seed{});
    while (!bed->complete()) bed->place_next_class();
    return bed;
  }

  std::vector<double> gradient_by_differences(const ParticleSystem& bed) {
    std::vector<Grain> grains = fetch(bed.contacts().grains);
    std::vector<double> gradient;
    for (Grain& grain : grains) {
      for (int axis = 0; axis < 3; ++axis) {
        grain.position[axis] += 1e-6;
        const double above = plain_cost(grains);
        grain.position[axis] -= 2e-6;
        gradient.push_back((above - plain_cost(grains)) / 2e-6);
        grain.position[axis] += 1e-6;
      }
    }
    return gradient;
  }
};
RUN_ON_EVERY_BACKEND(LinearModel);

TEST_P(LinearModel, HasTheSameTermsWhenWholeSlicesAreFilledAtOnce) {
  // In the first, grains meet their own images. The last has long rows, walls, and a grain's twin.
  std::vector<std::unique_ptr<ParticleSystem>> beds;
  for (const auto& [side, count] : {std::pair(1.2, 2), std::pair(9.0, 701)}) {
    const Container cube{.bounds = {.high = {side, side, side}, .periodic = {true, true, true}}};
    beds.push_back(
        std::make_unique<ParticleSystem>(exec(), cube, std::vector(count, 0.5), 0, Seed{}));
    beds.back()->place_next_class();
  }
  beds.push_back(random_bed());
  const std::vector<Grain> twins(2, {{0, 0, 1}, 0.1});
  beds.back()->add(lm::Buffer<Grain>(exec(), twins).view());

  for (const auto& bed : beds) {
    lm::SparseStep<lm::CoarseForm> solver(exec(), bed->count());
    const auto model = linearized(*bed, solver);
    const auto filled = [&](const auto& run) {
      exec().zero(model.terms.data, model.terms.size * sizeof(lm::CoarseTerm));
      exec().zero(model.length.data, model.length.size);
      exec().zero(model.blocks.data, model.blocks.size * sizeof(lm::Block));
      run(Linearize<OverlapPenalty, lm::CoarseForm>{{bed->contacts()}, bed->step_bounds(), model});
      std::vector<std::uint64_t> bits;
      for (const auto term : fetch(model.terms)) bits.push_back(std::bit_cast<std::uint64_t>(term));
      for (const auto block : fetch(model.blocks))
        bits.push_back(std::bit_cast<std::uint64_t>(block));
      return std::pair(bits, fetch(model.length));
    };
    EXPECT_EQ(
        filled([&](const auto& kernel) { run_linearize(exec(), kernel); }),
        filled([&](const auto& kernel) { lm::for_each(exec(), model.rows.segments(), kernel); }));
  }
}

TEST_P(LinearModel, DenseJacobianMatchesFiniteDifferences) {
  const auto bed = random_bed();
  const double cost = plain_cost(fetch(bed->contacts().grains));
  EXPECT_NEAR(evaluated(*bed)->cost(), cost, 1e-12 * cost);

  const Index columns = 3 * bed->count();
  lm::Buffer<std::uint32_t> first_row(exec(), bed->count() + 1);
  lm::for_each(exec(), bed->count(),
               CountRows<OverlapPenalty>{{bed->contacts()}, first_row.view()});
  const Index rows = lm::lengths_to_starts(exec(), first_row.view());
  lm::Buffer<double> entries(exec(), rows * columns);
  lm::Buffer<double> values(exec(), rows);
  lm::Buffer<double> scale(exec(), columns);
  entries.zero();
  lm::for_each(exec(), bed->count(),
               FillJacobian<OverlapPenalty>{{bed->contacts()},
                                            first_row.view(),
                                            {entries.data(), rows, columns},
                                            values.view(),
                                            scale.view()});

  const std::vector<double> jacobian = entries.to_host();
  const std::vector<double> residuals = values.to_host();
  std::vector<double> gradient(columns);
  double squares = 0;
  for (Index row = 0; row < rows; ++row) {
    squares += residuals[row] * residuals[row];
    for (Index k = 0; k < columns; ++k) gradient[k] += jacobian[row * columns + k] * residuals[row];
  }
  EXPECT_NEAR(squares / 2, cost, 1e-12 * cost);
  EXPECT_THAT(gradient,
              testing::Pointwise(testing::DoubleNear(1e-6), gradient_by_differences(*bed)));
}

TEST_P(LinearModel, SparseJacobianMatchesFiniteDifferences) {
  const auto bed = random_bed();
  lm::SparseStep<lm::FlatForm> solver(exec(), bed->count());
  const auto model = linearized(*bed, solver);
  ASSERT_GT(model.rows.owner.size, 1);

  const auto owner = fetch(model.rows.owner);
  const auto slice_start = fetch(model.rows.slice_start);
  const auto length = fetch(model.length);
  const auto terms = fetch(model.terms);
  lm::RowLayout rows = model.rows;
  rows.owner.data = owner.data();
  rows.slice_start.data = slice_start.data();
  std::vector<double> gradient(3 * bed->count());
  for (Index segment = 0; segment < rows.segments(); ++segment) {
    for (Index k = 0; k < length[segment]; ++k) {
      const lm::FullTerm& term = terms[rows.first_term(segment) + k * lm::RowLayout::slice_size];
      for (int axis = 0; axis < 3; ++axis) {
        gradient[3 * rows.block_of(segment) + axis] +=
            term.weight({}, {}, true) * std::max(term.value(), 0.0F) * term.direction(axis) /
            lm::FullTerm::direction_scale;
      }
    }
  }
  // Directions have 16 bits.
  EXPECT_THAT(gradient,
              testing::Pointwise(testing::DoubleNear(1e-4), gradient_by_differences(*bed)));
}

TEST_P(LinearModel, CoarseTermsPullWithinAFiftiethOfTheForces) {
  const auto bed = random_bed();
  lm::SparseStep<lm::CoarseForm> solver(exec(), bed->count());
  const auto model = linearized(*bed, solver);
  // Under heavy damping, one sweep from rest is a short step down the gradient.
  constexpr double damping = 1e6;
  solver.solve(damping, {1, 1});
  const auto step = fetch(solver.step());
  const auto blocks = fetch(model.blocks);
  const std::vector<double> gradient = gradient_by_differences(*bed);
  double error = 0;
  double size = 0;
  for (Index i = 0; i < bed->count(); ++i) {
    const double stiffness = damping * blocks[i].scale / lm::Shift::bold_gain;
    const Vec3 wanted{gradient[3 * i], gradient[3 * i + 1], gradient[3 * i + 2]};
    error += norm(wanted + stiffness * Vec3{step[i].x, step[i].y, step[i].z});
    size += norm(wanted);
  }
  EXPECT_LT(error, size / 50);
}

TEST_P(LinearModel, SparseStepsDeliverAtLeastWhatTheyPromiseBetweenFlatWalls) {
  const Container box{.bounds = {.high = {7, 7, 7}, .periodic = {true, false, false}}};
  ParticleSystem bed(exec(), box, std::vector<double>(400, 0.5), 0, {});
  bed.place_next_class();
  const lm::Summary summary = lm::run_loop(*evaluated(bed), {.max_iterations = 8});
  ASSERT_EQ(summary.history.size(), 8);
  for (const lm::Iteration& iteration : summary.history) {
    EXPECT_GT(iteration.gain, 0.999);
    EXPECT_LT(iteration.gain, 4);
  }
}

TEST_P(LinearModel, NoSmallGrainStartsDeepInsideALargeOne) {
  // Voids are so scarce around the large disc that many draws in a row miss them.
  std::vector<double> radii(3000, 0.01);
  radii[0] = 5;
  ParticleSystem bed(
      exec(),
      {.kind = find_container_kind("sphere"), .bounds = {2, {-5.05, -5.05}, {5.05, 5.05}}, .up = 1},
      radii, 0, {});
  while (!bed.complete()) bed.place_next_class();
  const std::vector<Grain> grains = bed.to_host();
  for (std::size_t i = 1; i < grains.size(); ++i) {
    ASSERT_GT(norm(grains[i].position - grains[0].position), 4.9);
  }
}

TEST_P(LinearModel, DenseAndSparseFindTheOneMinimumOfAPressedChain) {
  // Ten grains in a pipe that fits them, 0.55 too short: each of the 11 overlaps is 0.05.
  const Container pipe{.bounds = {.high = {1, 1, 9.45}}};
  const auto algebra = lm::load_dense_algebra(exec());
  for (const bool dense : {false, true}) {
    ParticleSystem bed(exec(), pipe, std::vector<double>(10, 0.5), 0, {});
    bed.place_next_class();
    const auto model = evaluated(bed, dense ? algebra.get() : nullptr);
    EXPECT_NEAR(lm::run_loop(*model, {.least_damping = 1e-6}).cost, 11 * 0.05 * 0.05 / 2, 1e-12);
    std::vector<Grain> grains = bed.to_host();
    std::ranges::sort(grains, {}, [](const Grain& grain) { return grain.position.z; });
    for (int k = 0; k < 10; ++k) EXPECT_NEAR(grains[k].position.z, 0.45 + 0.95 * k, 1e-6) << dense;
  }
}

}  // namespace
}  // namespace grainpack
