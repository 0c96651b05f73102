// One process's part of a particle system that several share.
//
// A process owns the bodies in its region, and has ghosts of all that they could meet before the
// next pair list. At each list, every owner sends its bodies to all who need them now, with every
// column and with their contacts' rows, and all earlier ghosts are dropped. Between lists, only the
// steps of the ghosts are exchanged, and each process moves its copies itself.
//
// A halo as thick as the largest body could hold most of a graded bed. So a body goes only as far
// as it could meet one of its own size, or of the usual size. The few coarse ones go first, and
// then fetch the bodies round them.
//
// All processes sort their rows by the same cells and then by tag. So a pair is in the same grain's
// row everywhere, a sum over own rows meets it once, and a grain adds up its forces in one order
// however space is cut.
#pragma once

#include <optional>

#include "dem/neighbors/contact_search.hpp"
#include "dem/system/shapes/shape_tables.hpp"
#include "dem/system/shared/partition_kernels.hpp"

namespace grainpack {

class Partition {
 public:
  /// `sight` is how far beyond its region a grain may look for others, in its radii.
  Partition(lm::Communicator& others, Table& spheres, lm::Buffer<std::uint32_t>& ids, double sight);

  lm::Communicator& processes;
  Decomposition space;
  /// Whether the next list is to cut space anew.
  bool is_unbalanced = true;

  /// Columns of the spheres. A tag is a body's place in the whole sample, times the ids that each
  /// has, plus a sphere's place in it.
  lm::Buffer<std::uint64_t> tags;
  lm::Buffer<std::uint32_t> owners;

  /// Of all processes, without ghosts.
  Index all_spheres = 0;
  Index all_bodies = 0;

  lm::Ghosts ghosts() const {
    return {owners.view(), static_cast<std::uint32_t>(processes.rank())};
  }
  lm::Halo& halo() { return halo_.value(); }
  lm::Halo& body_halo() { return clumps_ != nullptr ? clump_halo_.value() : halo(); }
  /// As of the last list.
  const Subdomains& regions() const { return where_.regions; }
  double usual_radius() const { return where_.usual_radius; }

  /// The spheres from this one on are new, and this process's own.
  void adopt(Index first);
  /// Is due once the rows have been made into clumps. These are the columns from before.
  void take_clumps(ClumpTable& clumps, View<const std::uint64_t> body_tags,
                   View<const std::uint32_t> body_owners);
  void take_contacts(ContactTable& contacts) { contacts_ = &contacts; }
  /// Is due before each list, unless the clumps' sites have been restored.
  void find_sites(View<const Grain> grains, double reach_factor);

  // A list is made in these steps. `grains` is a column of the spheres.

  /// Sends and receives, and prepares the search. Returns 1 for each row that is to be left out.
  lm::Buffer<std::uint8_t> migrate(const lm::Buffer<Grain>& grains, const Domain& cell,
                                   double reach_factor, ContactSearch& search);
  /// Is due once the rows have been sorted.
  void connect(const lm::Buffer<Grain>& grains);

  /// The own bodies, with all that they carry.
  std::vector<Parcel> pack();
  /// False on all processes if any parcel makes no sense.
  bool unpack(std::vector<Parcel> parcels);

 private:
  struct Rows {
    Index spheres;
    Index clumps;
    Index contacts;
  };

  lm::Executor& exec() const { return spheres_.exec(); }
  Whereabouts whereabouts(const lm::Buffer<Grain>& grains) const;
  ClumpView clump_view() const;
  Rows rows() const;
  lm::Transfer transfer(Consignment consignment) const;
  void rebalance(const lm::Buffer<Grain>& grains, const Domain& cell);
  /// Adds the bodies that others send, with all that they carry.
  void deliver(Consignment bodies, lm::Buffer<std::uint8_t>& leaves);
  void find_coarse_ghosts(const lm::Buffer<Grain>& grains, View<const std::uint8_t> leaves);
  /// For rows that lie up to a margin outside the region.
  void regrid(ContactSearch& search, std::span<const SizeClass> classes, double margin) const;
  void reorder_clumps(const lm::Buffer<Grain>& grains);
  /// Calls `visit(table, consignment)` with all that belongs to some bodies.
  template <class Visit>
  void for_each_table(Consignment bodies, Visit visit);
  bool link_arrivals(const Rows& before);

  Table& spheres_;
  lm::Buffer<std::uint32_t>& ids_;
  ClumpTable* clumps_ = nullptr;
  ContactTable* contacts_ = nullptr;
  double sight_;

  /// A column of the clumps, as they were when the list was built.
  lm::Buffer<Grain> sites_{exec()};
  /// Without its views of the rows.
  Whereabouts where_;
  ContactSearch coarse_search_{exec(), {}, {}, 1};
  lm::Buffer<Grain> coarse_sites_{exec()};
  lm::Buffer<std::uint32_t> coarse_owners_{exec()};
  std::optional<lm::Halo> halo_;
  std::optional<lm::Halo> clump_halo_;
};

}  // namespace grainpack
