// Rows for the contacts, which follow them from one pair list to the next.
//
// Each new list puts the grains in another order, and wraps them into the cell. So a contact is
// known by its grains' ids, with a count of the periods that each has been wrapped by, or by a
// grain's id and a wall's. Each pair and each wall within the list's reach has a row. A contact
// with a mesh moves from facet to facet, so a grain that is near one has a fixed number of rows for
// it.
#pragma once

#include "dem/contact/contacts.hpp"
#include "dem/system/system_kernels.hpp"
#include "dem/system/table.hpp"

namespace grainpack {

using Laps = std::array<int, 3>;

struct ContactKey {
  /// The last 32 bits of the tags, the lower one first. At a wall, both are the grain's.
  std::uint32_t first;
  std::uint32_t second;
  /// For a pair, `WallId::none` less the further 15 bits of both tags.
  int wall;
  /// The periodic image of the second that the first touches, if neither had ever been wrapped.
  Laps image;

  LM_HOST_DEVICE bool operator==(const ContactKey& other) const {
    return first == other.first && second == other.second && wall == other.wall &&
           image[0] == other.image[0] && image[1] == other.image[1] && image[2] == other.image[2];
  }
};

/// A body's share of the contact table.
struct ContactRecord {
  std::uint32_t first_row;
  std::uint32_t end_row;
  Laps laps;
};

struct ContactRows {
  Tags tags;
  View<const ContactRecord> records;
  View<const ContactKey> keys;

  LM_HOST_DEVICE ContactKey key(Index i, const Contact& contact) const {
    const auto tail = [](std::uint64_t tag) { return static_cast<std::uint32_t>(tag); };
    const std::uint64_t own = tags[i];
    if (contact.at_wall()) return {tail(own), tail(own), contact.wall, {}};
    const Index j = contact.other;
    const std::uint64_t low = std::min(own, tags[j]);
    const std::uint64_t high = std::max(own, tags[j]);
    const int sign = own == low ? 1 : -1;
    const Vec3 periods = contact.image.shift({1, 1, 1});
    const auto heads = static_cast<int>((low >> 32) << 15 | high >> 32);
    ContactKey found{tail(low), tail(high), WallId::none - heads, {}};
    for (int axis = 0; axis < 3; ++axis) {
      found.image[axis] =
          sign * (static_cast<int>(periods[axis]) + records[i].laps[axis] - records[j].laps[axis]);
    }
    return found;
  }

  /// The row of a contact of grain i, from either of its ends, or `Table::no_row`.
  LM_HOST_DEVICE std::uint32_t row(Index i, const Contact& contact) const {
    const ContactKey wanted = key(i, contact);
    for (const Index owner : {i, contact.at_wall() ? i : contact.other}) {
      for (auto k = records[owner].first_row; k < records[owner].end_row && k < keys.size; ++k) {
        if (keys[k] == wanted) return k;
      }
    }
    return Table::no_row;
  }
};

/// Counts the periods by which the search is about to wrap each grain.
struct CountLaps {
  View<const Grain> grains;
  Domain cell;
  View<ContactRecord> records;

  LM_HOST_DEVICE void operator()(Index i) const {
    const Vec3 shift = grains[i].position - cell.wrap(grains[i].position);
    for (int axis = 0; axis < 3; ++axis) {
      if (cell.periodic[axis])
        records[i].laps[axis] += static_cast<int>(std::round(shift[axis] / cell.extent()[axis]));
    }
  }
};

/// Without `records`, puts each grain's count of rows in `start`. With them, fills the rows.
struct ListContacts {
  Contacts contacts;
  double reach_factor;
  ContactRows earlier;
  View<std::uint32_t> start;
  View<ContactKey> keys;
  View<std::uint32_t> earlier_rows;
  View<ContactRecord> records;

  LM_HOST_DEVICE void operator()(Index i) const {
    const bool counting = records.size == 0;
    std::uint32_t next = counting ? 0 : start[i];
    const auto add = [&](const Contact& contact) {
      if (!counting) keys[next] = earlier.key(i, contact);
      if (!counting) earlier_rows[next] = earlier.row(i, contact);
      ++next;
    };
    const Grain own = contacts.grains[i];
    const double reach = reach_factor * (own.radius + contacts.wall_clearance);
    contacts.walls.for_each_plain_wall(own.position, reach,
                                       [&](const WallContact& near) { add({.wall = near.wall}); });
    if (contacts.walls.has_mesh() && contacts.wall_count[i] > 0) {
      for (int k = 0; k < Walls::most_facet_contacts; ++k) add({.wall = WallId::facet(k)});
    }
    for (Index k = 0; k < contacts.pairs.earlier.size(i); ++k) {
      const Neighbor neighbor = contacts.pairs.earlier.at(i, k);
      add({neighbor.grain(), neighbor.image()});
    }
    if (counting) start[i] = next;
    if (!counting) records[i] = {start[i], next, earlier.records[i].laps};
  }
};

/// For each pair, where the later end finds the row that the earlier end owns.
struct FindLaterRows {
  PairList pairs;
  View<const ContactRecord> records;
  View<std::uint32_t> later_rows;

  LM_HOST_DEVICE void operator()(Index i) const {
    for (Index k = 0; k < pairs.later.size(i); ++k) {
      const Neighbor neighbor = pairs.later.at(i, k);
      const Index j = neighbor.grain();
      const Neighbor back = Neighbor::of(i, neighbor.image().opposite());
      Index place = 0;
      while (place + 1 < pairs.earlier.size(j) && pairs.earlier.at(j, place).bits != back.bits)
        ++place;
      later_rows[pairs.later.start[i] + k] = records[j].end_row - pairs.earlier.size(j) + place;
    }
  }
};

/// Without a first row, puts the length of each record in `start`. With one, gives the records the
/// rows that follow it.
struct MoveRecords {
  View<ContactRecord> records;
  View<std::uint32_t> start;
  Index first_row = -1;

  LM_HOST_DEVICE void operator()(Index i) const {
    if (first_row < 0) {
      start[i] = records[i].end_row - records[i].first_row;
    } else {
      records[i].first_row = static_cast<std::uint32_t>(first_row + start[i]);
      records[i].end_row = static_cast<std::uint32_t>(first_row + start[i + 1]);
    }
  }
};

/// A contact that is new to the list starts with zeros in every column.
class ContactTable : public Table {
 public:
  ContactTable(lm::Executor& exec, Table& bodies)
      : Table(exec, "contacts"), records_(exec, bodies.rows()), keys_(exec) {
    records_.zero();
    bodies.attach("contacts", records_);
  }

  ContactRows view(Tags tags) const { return {tags, records_.view(), keys_.view()}; }

  void before_search(View<const Grain> grains, const Domain& cell) {
    lm::for_each(exec(), grains.size, CountLaps{grains, cell, records_.view()});
  }

  void after_search(const Contacts& contacts, double reach_factor, Tags tags) {
    const Index count = tags.ids.size;
    lm::Buffer<std::uint32_t> start(exec(), count + 1);
    lm::for_each(exec(), count, ListContacts{contacts, reach_factor, view(tags), start.view()});
    lm::Buffer<ContactKey> keys(exec(), lm::lengths_to_starts(exec(), start.view()));
    lm::Buffer<std::uint32_t> order(exec(), keys.size());
    lm::Buffer<ContactRecord> records(exec(), count);
    lm::for_each(exec(), count,
                 ListContacts{contacts, reach_factor, view(tags), start.view(), keys.view(),
                              order.view(), records.view()});
    keys_.swap(keys);
    records_.swap(records);
    permute(order.view());
  }

  /// Calls `use()` while the keys are a column, so that they can go with their rows.
  template <class Use>
  void with_keys(Use use) {
    attach("keys", keys_);
    use();
    detach("keys");
  }

  /// The bodies from the first on have arrived with all rows from the second on, in order. False if
  /// their records count other rows.
  bool link_arrivals(Index first_body, Index first_row) {
    const View<ContactRecord> arrived =
        records_.view().slice(first_body, records_.size() - first_body);
    lm::Buffer<std::uint32_t> start(exec(), arrived.size + 1);
    lm::for_each(exec(), arrived.size, MoveRecords{arrived, start.view()});
    if (first_row + lm::lengths_to_starts(exec(), start.view()) != rows()) return false;
    lm::for_each(exec(), arrived.size, MoveRecords{arrived, start.view(), first_row});
    return true;
  }

 private:
  lm::Buffer<ContactRecord> records_;
  lm::Buffer<ContactKey> keys_;
};

}  // namespace grainpack
