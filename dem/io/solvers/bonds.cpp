#include "dem/io/solvers/bonds.hpp"

#include <map>

#include "dem/model/errors.hpp"

namespace grainpack {

Bonds bonds_of(const PackingReport& report) {
  // Within a class, radii and lengths differ by at most this factor, and stiffnesses by 1.15 cubed.
  const double class_width = std::log(1.15);
  const Packing& packing = report.packing;
  Bonds bonds;
  std::map<std::pair<long, long>, std::uint32_t> type_of_class;
  std::vector<double> counts;
  for (const TouchingPair& pair :
       list_contacts(packing, report.statistics.contact_gap, report.threads)) {
    const double radius = packing.unit.metres() * std::min(packing.grains[pair.first].radius,
                                                           packing.grains[pair.second].radius);
    const double length = packing.unit.metres() * norm(pair.branch);
    const auto [found, is_new] = type_of_class.try_emplace(
        {std::lround(std::log(radius) / class_width), std::lround(std::log(length) / class_width)},
        bonds.types.size());
    if (is_new) bonds.types.emplace_back();
    counts.resize(bonds.types.size());
    const std::uint32_t type = found->second;
    BondType& means = bonds.types[type];
    means.radius += (radius - means.radius) / ++counts[type];
    means.length += (length - means.length) / counts[type];
    bonds.pairs.push_back({pair.first, pair.second, type});
  }
  if (bonds.pairs.empty())
    throw InputError("no grains touch, so there is nothing to bond; raise --contact-gap");
  return bonds;
}

}  // namespace grainpack
