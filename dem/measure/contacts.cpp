#include "dem/measure/contacts.hpp"

#include "dem/measure/sorted_bed.hpp"

namespace grainpack {

std::vector<TouchingPair> list_contacts(const Packing& packing, double contact_gap, int threads) {
  SortedBed bed(packing.grains, packing.container.bounds, 1 + contact_gap, threads);
  const PairList pairs = bed.find_pairs();
  std::vector<TouchingPair> contacts;
  contacts.reserve(pairs.earlier.entries.size);
  for (Index i = 0; i < bed.count(); ++i) {
    for (Index k = 0; k < pairs.earlier.size(i); ++k) {
      const Neighbor neighbor = pairs.earlier.at(i, k);
      const Index j = neighbor.grain();
      const Vec3 branch = pairs.separation(bed[i], bed[j], neighbor.image());
      const double gap = norm(branch) - (bed[i].radius + bed[j].radius);
      const auto own = static_cast<std::uint32_t>(bed.origin(i));
      const auto other = static_cast<std::uint32_t>(bed.origin(j));
      contacts.push_back(other <= own ? TouchingPair{other, own, branch, gap}
                                      : TouchingPair{own, other, Vec3{} - branch, gap});
    }
  }
  std::ranges::stable_sort(contacts, {}, [](const TouchingPair& contact) {
    return std::uint64_t{contact.first} << 32 | contact.second;
  });
  return contacts;
}

}  // namespace grainpack
