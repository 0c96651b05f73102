#include "dem/io/solvers/clump_masses.hpp"

#include <fmt/core.h>

#include "dem/io/formats/write_rows.hpp"

namespace grainpack {

std::vector<double> shared_densities(const PackingReport& report) {
  const Packing& packing = report.packing;
  std::vector<std::vector<double>> shares;
  for (const SharedShape& shape : packing.shapes) {
    if (shape->is_clump()) shares.push_back(mass_shares(*shape));
  }
  std::vector<double> densities(packing.grains.size());
  // A clump's rows come in the order of its template.
  std::vector<std::uint32_t> met(packing.bodies.size());
  for (Index row = 0; row < packing.count(); ++row) {
    densities[row] = packing.density_of(row, report.material);
    if (shares.empty()) continue;
    const Body& body = packing.bodies[packing.body_of[row]];
    densities[row] *= shares[body.shape][met[packing.body_of[row]]++] *
                      std::pow(body.radius / packing.grains[row].radius, 3);
  }
  return densities;
}

std::vector<double> body_densities(const PackingReport& report) {
  const Packing& packing = report.packing;
  std::vector<double> densities(packing.body_count());
  for (Index row = 0; row < packing.count(); ++row)
    densities[packing.body_place(row)] = packing.density_of(row, report.material);
  return densities;
}

std::vector<std::uint64_t> positive_body_ids(const Packing& packing) {
  std::vector<std::uint64_t> ids(packing.bodies.size());
  std::ranges::transform(packing.bodies, ids.begin(), &Body::id);
  return positive_int_ids(std::move(ids));
}

std::string inertia_text(const Tensor& inertia) {
  return fmt::format("{} {} {} {} {} {}", inertia[0].x, inertia[1].y, inertia[2].z, inertia[0].y,
                     inertia[0].z, inertia[1].z);
}

}  // namespace grainpack
