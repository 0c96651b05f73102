#include "dem/measure/local_bed.hpp"

#include <numeric>

#include "dem/job/bodies.hpp"
#include "dem/job/whole_bed.hpp"

namespace grainpack {
namespace {

struct LocalBedTuning {
  /// Each process places the cuts by about so many bodies, which evens the shares to 1%.
  static constexpr Index sample = 1 << 14;
  /// On every reach, so that rounding loses no pair, even far from the origin.
  static constexpr double slack = 1.001;
};

Index rows_of_body(const Packing& packing, Index body) {
  return packing.has_clumps() ? packing.shape_of(packing.bodies[body]).rows() : 1;
}

std::vector<Workload> sample_of_bodies(const Packing& packing) {
  const Index stride = packing.body_count() / LocalBedTuning::sample + 1;
  std::vector<Workload> sample;
  for (Index body = 0; body < packing.body_count(); body += stride) {
    sample.push_back({packing.container.bounds.wrap(packing.whole(body).position),
                      static_cast<double>(stride * rows_of_body(packing, body))});
  }
  return sample;
}

Shipment to_owners_in(const Subdomains& regions, const Packing& packing) {
  Shipment bodies;
  for (Index body = 0; body < packing.body_count(); ++body)
    bodies.add(body, regions.owner_of(regions.cell.wrap(packing.whole(body).position)));
  return bodies;
}

/// One for each body. Two bodies have a contact only if these touch.
std::vector<Grain> reaching_spheres(const Packing& packing, double contact_gap) {
  std::vector<Grain> spheres(packing.body_count());
  for (Index row = 0; row < packing.count(); ++row) {
    const Index body = packing.body_place(row);
    const double reach = LocalBedTuning::slack * (norm(arm_of(packing, row)) +
                                                  (1 + contact_gap) * packing.grains[row].radius);
    spheres[body] = {packing.container.bounds.wrap(packing.whole(body).position),
                     std::max(spheres[body].radius, reach)};
  }
  return spheres;
}

}  // namespace

LocalBed::LocalBed(const Packing& given, double contact_gap, MeasureNeeds needs)
    : given_(given),
      contact_gap_(contact_gap),
      own_rows_(given.count()),
      own_bodies_(given.body_count()),
      searched_domain_(given.container.bounds) {
  if (!given.part) return;
  LM_EXPECT(given.fixed_rows == 0 && !given.is_convex() && std::ranges::is_sorted(given.body_of));
  host_ = lm::make_executor(lm::Backend::serial);
  local_ = Packing{.container = given.container,
                   .unit = given.unit,
                   .state = given.state,
                   .is_cut = given.is_cut,
                   .has_friction = given.has_friction,
                   .shapes = given.shapes,
                   .materials = given.materials};
  Decomposition space(*host_, processes());
  space.balance(sample_of_bodies(given), given.container.bounds);
  const Subdomains regions = space.view(given.container.bounds);

  to_owners_ = route_of(given, to_owners_in(regions, given));
  {
    std::vector<Index> given_rows(given.count());
    std::iota(given_rows.begin(), given_rows.end(), given.part->first_row);
    receive(to_owners_, given, given_rows, needs);
  }
  own_rows_ = local_->count();
  own_bodies_ = local_->body_count();

  halo_ = route_of(
      *local_, find_ghosts(reaching_spheres(*local_, contact_gap), regions, *host_, processes()));
  receive(halo_, *local_, bed_rows_, needs);
  if (needs == MeasureNeeds::loads && given.has_friction) receive_tractions();
  narrow_search();
}

LocalBed::Route LocalBed::route_of(const Packing& from, const Shipment& bodies) {
  const auto shared = [&](const Shipment& shipment) {
    return std::make_shared<lm::Transfer>(shipment.transfer(*host_, processes()));
  };
  const auto of_bodies = shared(bodies);
  if (!from.has_clumps()) return {of_bodies, of_bodies};
  std::vector<Index> first_rows(from.body_count() + 1);
  for (Index body = 0; body < from.body_count(); ++body)
    first_rows[body + 1] = first_rows[body] + rows_of_body(from, body);
  LM_EXPECT(first_rows.back() == from.count());
  Shipment rows;
  for (std::size_t k = 0; k < bodies.items.size(); ++k) {
    for (Index row = first_rows[bodies.items[k]]; row < first_rows[bodies.items[k] + 1]; ++row)
      rows.add(row, static_cast<int>(bodies.destinations[k]));
  }
  return {of_bodies, shared(rows)};
}

void LocalBed::receive(const Route& route, const Packing& from, const std::vector<Index>& bed_rows,
                       MeasureNeeds needs) {
  Packing& local = *local_;
  append(*route.rows, from.grains, local.grains);
  append(*route.rows, bed_rows, bed_rows_);
  if (needs == MeasureNeeds::loads && bed_has(given_, from.species))
    append(*route.rows, from.species, local.species);
  if (needs == MeasureNeeds::loads && bed_has(given_, from.densities))
    append(*route.rows, from.densities, local.densities);
  if (!local.has_clumps()) return;
  auto body = static_cast<std::uint32_t>(local.bodies.size());
  append(*route.bodies, from.bodies, local.bodies);
  for (; body < local.bodies.size(); ++body)
    local.body_of.insert(local.body_of.end(), rows_of_body(local, body), body);
}

/// A traction goes to the owner of its first row, who passes it on if another owns the second.
void LocalBed::receive_tractions() {
  std::vector<SharedTraction> arrived;
  {
    std::vector<int> owners(given_.count());
    for (Index k = 0; k < given_.count(); ++k)
      owners[to_owners_.rows->rows()[k]] = static_cast<int>(to_owners_.rows->destinations()[k]);
    const BedPart& part = *given_.part;
    Shipment all;
    for (Index k = 0; k < std::ssize(part.tractions); ++k)
      all.add(k, owners[part.tractions[k].first - part.first_row]);
    lm::Transfer transfer = all.transfer(*host_, processes());
    append(transfer, part.tractions, arrived);
  }

  std::vector<std::uint32_t> ghosts(local_->count() - own_rows_);
  std::iota(ghosts.begin(), ghosts.end(), own_rows_);
  const auto in_bed = [&](std::uint32_t row) { return bed_rows_[row]; };
  std::ranges::sort(ghosts, {}, in_bed);
  const auto find_row = [&](Index bed_row) -> std::optional<std::uint32_t> {
    const auto own_end = bed_rows_.begin() + own_rows_;
    const auto own = std::lower_bound(bed_rows_.begin(), own_end, bed_row);
    if (own != own_end && *own == bed_row) return own - bed_rows_.begin();
    const auto ghost = std::ranges::lower_bound(ghosts, bed_row, {}, in_bed);
    if (ghost != ghosts.end() && in_bed(*ghost) == bed_row) return *ghost;
    return std::nullopt;
  };
  // Returns the second row here, or 0 for a pair that is too far apart to have a force.
  const auto keep = [&](const SharedTraction& traction) -> Index {
    const auto first = find_row(traction.first);
    const auto second = find_row(traction.second);
    if (!first || !second) return 0;
    const auto opposite = [](const auto& vector) { return narrowed(-1 * widened(vector)); };
    local_->tractions.push_back(
        *first <= *second
            ? Traction{*first, *second, traction.normal, traction.share}
            : Traction{*second, *first, opposite(traction.normal), opposite(traction.share)});
    return *second;
  };

  // Each ghost brings a few more.
  local_->tractions.reserve(arrived.size() + 3 * ghosts.size());
  const std::vector<int> ghost_owners = senders_of(halo());
  Shipment crossing;
  for (Index k = 0; k < std::ssize(arrived); ++k) {
    if (const Index ghost = keep(arrived[k]) - own_rows_; ghost >= 0)
      crossing.add(k, ghost_owners[ghost]);
  }
  std::vector<SharedTraction> passed_on;
  lm::Transfer transfer = crossing.transfer(*host_, processes());
  append(transfer, arrived, passed_on);
  std::ranges::for_each(passed_on, keep);
  std::ranges::sort(local_->tractions, {}, &Traction::grains);
}

/// Where the rows leave a wide enough stretch of a period empty, the axis is opened there.
void LocalBed::narrow_search() {
  const Domain& cell = given_.container.bounds;
  unwrapped_ = local_->grains;
  if (unwrapped_.empty()) return;
  Box own;
  for (Index body = 0; body < own_bodies_; ++body)
    own.include(cell.wrap(local_->whole(body).position));
  const Vec3 middle = own_bodies_ > 0 ? own.centre() : cell.low;
  double largest_radius = 0;
  for (Grain& grain : unwrapped_) {
    grain.position = cell.wrap(grain.position);
    largest_radius = std::max(largest_radius, grain.radius);
  }
  const double reach = LocalBedTuning::slack * (1 + contact_gap_) * 2 * largest_radius;

  for (int axis = 0; axis < cell.dim; ++axis) {
    const double period = cell.periodic[axis] ? cell.extent()[axis] : 0;
    const auto near_middle = [&](const Grain& grain) {
      const double off = grain.position[axis] - middle[axis];
      return grain.position[axis] + (off > period / 2 ? -period : off < -period / 2 ? period : 0);
    };
    const auto [lowest, highest] = std::ranges::minmax(unwrapped_, {}, near_middle);
    const double low = near_middle(lowest);
    const double high = near_middle(highest);
    if (cell.periodic[axis] && high - low + reach >= period) continue;
    for (Grain& grain : unwrapped_) grain.position[axis] = near_middle(grain);
    searched_domain_.periodic[axis] = false;
    searched_domain_.low[axis] = low;
    searched_domain_.high[axis] = std::max(high, low + reach);
  }
}

}  // namespace grainpack
