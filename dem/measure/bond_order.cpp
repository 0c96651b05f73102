#include "dem/measure/structure.hpp"

#include <numeric>

#include "dem/measure/sorted_bed.hpp"
#include "lm_optimizer/exec/for_each.hpp"

namespace grainpack {
namespace {

/// Real harmonics of degree 6, scaled so that those of one direction have length 1.
using Harmonics = std::array<double, 13>;

double inner(const Harmonics& a, const Harmonics& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

void add_direction(Vec3 n, int dim, Harmonics& sum) {
  const double z = n.z;
  const double zz = z * z;
  // Schmidt's semi-normalised Legendre functions, over sin^m of the polar angle.
  const std::array<double, 7> polar{(((231 * zz - 315) * zz + 105) * zz - 5) / 16,
                                    std::sqrt(21.0) / 8 * z * ((33 * zz - 30) * zz + 5),
                                    std::sqrt(210.0) / 32 * ((33 * zz - 18) * zz + 1),
                                    std::sqrt(210.0) / 16 * z * (11 * zz - 3),
                                    std::sqrt(63.0) / 16 * (11 * zz - 1),
                                    std::sqrt(1386.0) / 16 * z,
                                    std::sqrt(462.0) / 32};
  if (dim == 3) sum[0] += polar[0];
  // The powers of x + iy.
  double real = 1;
  double imaginary = 0;
  for (std::size_t m = 1; m <= 6; ++m) {
    imaginary = std::exchange(real, real * n.x - imaginary * n.y) * n.y + imaginary * n.x;
    const double weight = dim == 3 ? polar[m] : static_cast<double>(m == 6);
    sum[2 * m - 1] += weight * real;
    sum[2 * m] += weight * imaginary;
  }
}

/// The search sees one period far, so a narrower cell is repeated. That changes no average.
SortedBed tiled(const Packing& packing, int threads) {
  std::vector<Grain> grains = packing.grains;
  Domain domain = packing.container.bounds;
  const double reach = 2 * (1 + neighbor_gap) * std::ranges::max(grains, {}, &Grain::radius).radius;
  for (int axis = 0; axis < 3; ++axis) {
    while (domain.periodic[axis] && domain.extent()[axis] < reach) {
      const Vec3 shift = domain.extent()[axis] * unit_vector(axis);
      const std::size_t count = grains.size();
      for (std::size_t i = 0; i < count; ++i) {
        grains.push_back({grains[i].position + shift, grains[i].radius});
      }
      domain.high = domain.high + shift;
    }
  }
  return {grains, domain, 1 + neighbor_gap, threads};
}

template <class Visit>
void for_each_neighbor(const PairList& pairs, Index i, const Visit& visit) {
  for (const NeighborRows* rows : {&pairs.earlier, &pairs.later}) {
    for (Index k = 0; k < rows->size(i); ++k) visit(rows->at(i, k));
  }
}

/// Each grain's sum over its bonds.
std::vector<Harmonics> sum_bonds(const SortedBed& bed, const PairList& pairs, int dim) {
  std::vector<Harmonics> sums(bed.count());
  lm::for_each_chunk(bed.threads(), bed.count(), [&](Index, Index first, Index last) {
    for (Index i = first; i < last; ++i) {
      for_each_neighbor(pairs, i, [&](Neighbor neighbor) {
        const Vec3 bond = pairs.separation(bed[i], bed[neighbor.grain()], neighbor.image());
        if (const double length = norm(bond); length > 0) {
          add_direction((1 / length) * bond, dim, sums[i]);
        }
      });
    }
  });
  return sums;
}

/// `orders` have length 1 or 0.
Index count_crystalline(const std::vector<Harmonics>& orders, const PairList& pairs, int dim,
                        int threads) {
  constexpr double least_agreement = 0.7;
  // More than half the neighbours of a close packing.
  const int least_alike = dim == 3 ? 7 : 4;
  std::vector<std::uint8_t> crystalline(orders.size());
  lm::for_each_chunk(threads, std::ssize(orders), [&](Index, Index first, Index last) {
    for (Index i = first; i < last; ++i) {
      int alike = 0;
      for_each_neighbor(pairs, i, [&](Neighbor neighbor) {
        alike += inner(orders[i], orders[neighbor.grain()]) > least_agreement ? 1 : 0;
      });
      crystalline[i] = alike >= least_alike ? 1 : 0;
    }
  });
  return std::ranges::count(crystalline, 1);
}

}  // namespace

BondOrder measure_bond_order(const Packing& packing, int threads) {
  const int dim = packing.container.dim();
  SortedBed bed = tiled(packing, threads);
  const PairList pairs = bed.find_pairs();
  if (pairs.earlier.entries.size == 0) return {};

  std::vector<Harmonics> orders = sum_bonds(bed, pairs, dim);
  Harmonics total{};
  double local_sum = 0;
  Index bonded = 0;
  for (Index i = 0; i < bed.count(); ++i) {
    const Index bonds = pairs.earlier.size(i) + pairs.later.size(i);
    if (bonds == 0) continue;
    const double length = std::sqrt(inner(orders[i], orders[i]));
    local_sum += length / bonds;
    ++bonded;
    for (std::size_t m = 0; m < total.size() && length > 0; ++m) {
      total[m] += orders[i][m];
      orders[i][m] /= length;
    }
  }
  const Index crystalline = count_crystalline(orders, pairs, dim, bed.threads());
  return {.global = std::sqrt(inner(total, total)) / (2.0 * pairs.earlier.entries.size),
          .local = local_sum / bonded,
          .crystalline_fraction = static_cast<double>(crystalline) / bed.count()};
}

}  // namespace grainpack
