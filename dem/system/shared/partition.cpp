#include "dem/system/shared/partition.hpp"

namespace grainpack {
namespace {

struct PartitionTuning {
  /// Space is cut anew once a process has this many times the mean number of spheres. Each sweep
  /// waits for that one, and new cuts cost far less than a list.
  static constexpr double most_imbalance = 1.01;
  /// Of each process, for the cuts. They then share the work to about half a percent.
  static constexpr Index samples = 1 << 15;
  /// A checkpoint that resumes on other processes is shared out in these.
  static constexpr Index parcel_bodies = 1 << 12;
  /// The largest size classes count as coarse, as long as they have under this share of the bodies.
  static constexpr double most_coarse_share = 0.1;
};

double usual_radius_among(std::span<const SizeClass> classes, Index all) {
  Index larger = 0;
  const auto is_usual = [&](const SizeClass& members) {
    return (larger += members.count) > PartitionTuning::most_coarse_share * all;
  };
  return std::ranges::find_if(classes, is_usual)->largest_radius;
}

}  // namespace

Partition::Partition(lm::Communicator& others, Table& spheres, lm::Buffer<std::uint32_t>& ids,
                     double sight)
    : processes(others),
      space(spheres.exec(), others),
      tags(spheres.exec()),
      owners(spheres.exec()),
      spheres_(spheres),
      ids_(ids),
      sight_(sight) {
  spheres.attach("tags", tags);
  spheres.attach("owners", owners);
}

void Partition::adopt(Index first) {
  const View<std::uint32_t> added = owners.view().slice(first, owners.size() - first);
  lm::for_each(exec(), added.size, FillWith{added, ghosts().rank});
}

void Partition::take_clumps(ClumpTable& clumps, View<const std::uint64_t> body_tags,
                            View<const std::uint32_t> body_owners) {
  clumps_ = &clumps;
  sites_.reset(clumps.clumps.rows());
  clumps.clumps.attach("sites", sites_);
  lm::for_each(exec(), spheres_.rows(),
               LabelMembers{ids_.view(), clumps.ids_each, body_tags, body_owners, tags.view(),
                            owners.view()});
}

void Partition::find_sites(View<const Grain> grains, double reach_factor) {
  lm::for_each(exec(), sites_.size(), FindSites{clump_view(), grains, reach_factor, sites_.view()});
}

ClumpView Partition::clump_view() const {
  return clumps_ != nullptr ? clumps_->view() : ClumpView{};
}

Partition::Rows Partition::rows() const {
  return {spheres_.rows(), clumps_ != nullptr ? clumps_->clumps.rows() : 0,
          contacts_ != nullptr ? contacts_->rows() : 0};
}

Whereabouts Partition::whereabouts(const lm::Buffer<Grain>& grains) const {
  Whereabouts where = where_;
  where.ghosts = ghosts();
  where.sites = grains.view();
  if (clumps_ == nullptr) return where;
  where.sites = sites_.view();
  where.ids = ids_.view();
  where.ids_each = clumps_->ids_each;
  return where;
}

lm::Transfer Partition::transfer(Consignment consignment) const {
  return {exec(), processes, std::move(consignment.rows), std::move(consignment.destinations)};
}

void Partition::rebalance(const lm::Buffer<Grain>& grains, const Domain& cell) {
  where_.regions.cell = cell;
  const Index stride = spheres_.rows() / PartitionTuning::samples + 1;
  lm::Buffer<Workload> sample(exec(), lm::divide_up(spheres_.rows(), stride));
  lm::for_each(exec(), sample.size(), SampleWork{whereabouts(grains), stride, sample.view()});
  space.balance(sample.to_host(), cell);
}

template <class Visit>
void Partition::for_each_table(Consignment bodies, Visit visit) {
  const auto belongings = [&](Belongings::Kind kind, const Consignment& of) {
    const auto records =
        contacts_ != nullptr ? contacts_->view({}).records : View<const ContactRecord>{};
    return list_consignment(
        exec(), of.rows.size(),
        Belongings{kind, of.rows.view(), of.destinations.view(), clump_view(), records});
  };
  if (clumps_ != nullptr) {
    Consignment spheres = belongings(Belongings::Kind::spheres, bodies);
    visit(clumps_->links, belongings(Belongings::Kind::links, bodies));
    visit(clumps_->clumps, std::exchange(bodies, std::move(spheres)));
  }
  if (contacts_ != nullptr)
    contacts_->with_keys(
        [&] { visit(*contacts_, belongings(Belongings::Kind::contacts, bodies)); });
  visit(spheres_, std::move(bodies));
}

bool Partition::link_arrivals(const Rows& before) {
  if (contacts_ != nullptr && !contacts_->link_arrivals(before.spheres, before.contacts))
    return false;
  if (clumps_ == nullptr) return true;
  const Index arrivals = clumps_->clumps.rows() - before.clumps;
  lm::Buffer<std::uint32_t> start(exec(), arrivals + 1);
  lm::for_each(exec(), arrivals, LinkMembers{clump_view(), before.clumps, start.view()});
  if (before.spheres + lm::lengths_to_starts(exec(), start.view()) != spheres_.rows() ||
      clumps_->links.rows() != clumps_->clumps.rows() * clumps_->ids_each)
    return false;
  lm::for_each(exec(), arrivals,
               LinkMembers{clump_view(), before.clumps, start.view(), before.spheres, ids_.view(),
                           clumps_->members.view()});
  return true;
}

void Partition::deliver(Consignment bodies, lm::Buffer<std::uint8_t>& leaves) {
  const Rows before = rows();
  for_each_table(std::move(bodies), [&](Table& table, Consignment consignment) {
    table.receive(transfer(std::move(consignment)));
  });
  LM_EXPECT(link_arrivals(before));
  leaves.resize(spheres_.rows());
}

void Partition::regrid(ContactSearch& search, std::span<const SizeClass> classes,
                       double margin) const {
  Vec3 low;
  Vec3 high;
  for (int axis = 0; axis < 3; ++axis) {
    const auto [from, to] = regions().span_of(regions().own, axis);
    low[axis] = from - margin;
    high[axis] = to + margin;
  }
  search.regrid(regions().cell, classes, low, high);
}

void Partition::find_coarse_ghosts(const lm::Buffer<Grain>& grains,
                                   View<const std::uint8_t> leaves) {
  const Whereabouts where = whereabouts(grains);
  const Consignment found = list_consignment(
      exec(), spheres_.rows(), ByFirstSphere{where, ByFirstSphere::Which::coarse_ghosts, leaves});
  const Index count = found.rows.size();
  if (count == 0) return;
  lm::Buffer<Grain> sites(exec(), count);
  lm::for_each(exec(), count, lm::Gather<Grain>{found.rows.view(), where.sites, sites.view()});
  std::vector<SizeClass> classes = take_census(exec(), sites.view());
  // The grids are laid out for the whole cell, of which this is one region.
  for (SizeClass& members : classes) members.count *= processes.size();
  regrid(coarse_search_, classes, where.reach_of(where.largest_radius));
  coarse_sites_.reset(count);
  coarse_owners_.reset(count);
  coarse_search_.sort(sites.view(), coarse_sites_.view());
  lm::for_each(exec(), count,
               lm::Gather<std::uint32_t>{coarse_search_.order(), found.destinations.view(),
                                         coarse_owners_.view()});
  where_.coarse = {coarse_search_.grid(), coarse_sites_.view(), coarse_owners_.view()};
}

lm::Buffer<std::uint8_t> Partition::migrate(const lm::Buffer<Grain>& grains, const Domain& cell,
                                            double reach_factor, ContactSearch& search) {
  const std::vector<SizeClass> classes =
      take_census(exec(), grains.view(), lm::rows_where(exec(), ghosts(), false).view(), processes);
  std::vector<SizeClass> of_sites = classes;
  if (clumps_ != nullptr) {
    const Consignment own = list_consignment(
        exec(), spheres_.rows(), ByFirstSphere{whereabouts(grains), ByFirstSphere::Which::own});
    of_sites = take_census(exec(), sites_.view(), own.rows.view(), processes);
  }
  const double largest = of_sites.front().largest_radius;
  if (is_unbalanced) rebalance(grains, cell);
  // A little more, so that rounding loses no pair at exactly the reach.
  reach_factor *= 1 + 1e-4;
  where_ = {.regions = space.view(cell),
            .reach_factor = reach_factor,
            .usual_radius = usual_radius_among(of_sites, all_bodies),
            .largest_radius = largest,
            .sight = sight_};

  Consignment leaving =
      list_consignment(exec(), spheres_.rows(), NeededElsewhere{whereabouts(grains), true});
  lm::Buffer<std::uint8_t> leaves(exec(), spheres_.rows());
  lm::for_each(exec(), spheres_.rows(),
               Reassign{whereabouts(grains), owners.view(), leaves.view()});
  deliver(std::move(leaving), leaves);
  if (largest > usual_radius()) {
    find_coarse_ghosts(grains, leaves.view());
    deliver(
        list_consignment(exec(), spheres_.rows(), NeededElsewhere{whereabouts(grains), true, true}),
        leaves);
  }
  // A clump's spheres stand out from its site.
  regrid(search, classes,
         where_.reach_of(largest) + (clumps_ != nullptr ? reach_factor * largest : 0));
  return leaves;
}

/// The clumps follow their first spheres, and those that have none here any more are dropped.
void Partition::reorder_clumps(const lm::Buffer<Grain>& grains) {
  const Consignment clumps = list_consignment(
      exec(), spheres_.rows(), ByFirstSphere{whereabouts(grains), ByFirstSphere::Which::all});
  const View<const std::uint32_t> order = clumps.rows.view();
  lm::Buffer<std::uint32_t> places(exec(), clumps_->clumps.rows());
  lm::for_each(exec(), order.size, InvertOrder{order, places.view()});
  lm::for_each(exec(), spheres_.rows(),
               RenumberMembers{places.view(), clumps_->ids_each, ids_.view()});
  clumps_->links.permute(
      list_consignment(exec(), order.size,
                       Belongings{Belongings::Kind::links, order, {}, clump_view()})
          .rows.view());
  clumps_->clumps.permute(order);
  clumps_->trial_poses.reset(order.size);
  clumps_->trial_members.reset(clumps_->links.rows());
  clump_halo_.emplace(exec(), processes, clumps.destinations.view(),
                      transfer(list_consignment(exec(), spheres_.rows(),
                                                NeededElsewhere{whereabouts(grains), true})));
}

void Partition::connect(const lm::Buffer<Grain>& grains) {
  if (clumps_ != nullptr) {
    reorder_clumps(grains);
  } else {
    lm::for_each(exec(), spheres_.rows(), CountUp{ids_.view(), 0});
  }
  halo_.emplace(exec(), processes, owners.view(),
                transfer(list_consignment(exec(), spheres_.rows(),
                                          NeededElsewhere{whereabouts(grains), false})));
  const Index own = processes.traffic.owned_rows = halo_->own_rows().size;
  processes.traffic.ghost_rows = halo_->ghost_rows().size;
  all_spheres = processes.sum(own);
  is_unbalanced =
      processes.max(own) * processes.size() > PartitionTuning::most_imbalance * all_spheres;
}

std::vector<Parcel> Partition::pack() {
  std::vector<Parcel> parcels;
  const View<const std::uint32_t> own = body_halo().own_rows();
  for (Index first = 0; first < own.size; first += PartitionTuning::parcel_bodies) {
    const Index count = std::min(PartitionTuning::parcel_bodies, own.size - first);
    Consignment bodies{lm::Buffer<std::uint32_t>(exec(), count), lm::Buffer<std::uint32_t>(exec())};
    exec().copy(bodies.rows.data(), own.data + first, count * sizeof(std::uint32_t));
    Parcel& parcel = parcels.emplace_back();
    for_each_table(std::move(bodies), [&](const Table& table, const Consignment& consignment) {
      table.pack(consignment.rows.view(), parcel);
    });
  }
  return parcels;
}

bool Partition::unpack(std::vector<Parcel> parcels) {
  const Rows before = rows();
  bool is_sound = true;
  for (Parcel& parcel : parcels) {
    is_sound = is_sound && spheres_.unpack(parcel);
    if (clumps_ != nullptr)
      is_sound = is_sound && clumps_->clumps.unpack(parcel) && clumps_->links.unpack(parcel);
    if (contacts_ != nullptr)
      contacts_->with_keys([&] { is_sound = is_sound && contacts_->unpack(parcel); });
    parcel.clear();
  }
  is_sound = is_sound && link_arrivals(before);
  adopt(before.spheres);
  const Index bodies = processes.sum(clumps_ != nullptr ? clumps_->clumps.rows() : spheres_.rows());
  return !processes.any(!is_sound) && bodies == all_bodies;
}

}  // namespace grainpack
