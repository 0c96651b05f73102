// What one process measures of a bed. If several share the bed, its bodies first go to their owners
// in a new bisection of space, which owes nothing to the solver's, and each owner gets copies
// ("ghosts") of all that may touch its own. A whole bed stands for itself, at no cost.
#pragma once

#include <memory>

#include "dem/job/packing.hpp"
#include "dem/measure/ghosts.hpp"
#include "dem/mesh/box_tree.hpp"

namespace grainpack {

/// Whether a measure needs the species, densities and tractions too.
enum class MeasureNeeds { geometry, loads };

/// All that is not a plain accessor is collective.
class LocalBed {
 public:
  /// The given packing must outlive it.
  LocalBed(const Packing& given, double contact_gap, MeasureNeeds needs);
  LocalBed(const LocalBed&) = delete;
  LocalBed& operator=(const LocalBed&) = delete;

  /// This process's own rows and bodies, and then the ghosts.
  const Packing& packing() const { return local_ ? *local_ : given_; }
  Index own_rows() const { return own_rows_; }
  Index own_bodies() const { return own_bodies_; }
  double contact_gap() const { return contact_gap_; }
  lm::Communicator& processes() const { return given_.processes(); }
  bool is_shared() const { return local_.has_value(); }

  /// Two processes may see one contact, and this holds on one of them. `first` is an own row.
  bool counts_contact(Index first, Index second) const {
    return second < own_rows_ || bed_rows_[first] < bed_rows_[second];
  }

  /// The pairs are to be searched for among these grains, one for each row, in this domain. It is
  /// no larger than they need, or the search's cells would be crowded.
  std::span<const Grain> searched_grains() const { return local_ ? unwrapped_ : given_.grains; }
  const Domain& searched_domain() const { return searched_domain_; }

  /// Gives the ghosts their owners' values. There is one for each row, or for each body.
  template <class T>
  void update_ghost_rows(std::vector<T>& values) {
    if (local_) send(*halo_.rows, values, values, own_rows_);
  }
  template <class T>
  void update_ghost_bodies(std::vector<T>& values) {
    if (local_) send(*halo_.bodies, values, values, own_bodies_);
  }
  /// Of a shared bed. The arrivals are the ghost rows, in their order.
  const lm::Transfer& halo() const { return *halo_.rows; }

  /// Takes values that start with those of the own rows, and returns those of the given packing's.
  template <class T>
  std::vector<T> for_given_rows(std::vector<T> values) {
    if (!local_) return values;
    std::vector<T> returned(given_.count());
    to_owners_.rows->answer<T>(view_of(values), {returned.data(), given_.count()});
    return returned;
  }

 private:
  /// A body goes with its rows. For single spheres, the two are one.
  struct Route {
    std::shared_ptr<lm::Transfer> bodies;
    std::shared_ptr<lm::Transfer> rows;
  };

  template <class T>
  static void send(lm::Transfer& transfer, const std::vector<T>& from, std::vector<T>& to,
                   Index first) {
    transfer.send<T>(view_of(from), {to.data() + first, transfer.arrivals()});
  }
  /// `from` may be `to`.
  template <class T>
  static void append(lm::Transfer& transfer, const std::vector<T>& from, std::vector<T>& to) {
    const Index first = std::ssize(to);
    to.reserve(first + transfer.arrivals());
    to.resize(first + transfer.arrivals());
    send(transfer, from, to, first);
  }

  Route route_of(const Packing& from, const Shipment& bodies);
  void receive(const Route& route, const Packing& from, const std::vector<Index>& bed_rows,
               MeasureNeeds needs);
  void receive_tractions();
  void narrow_search();

  const Packing& given_;
  double contact_gap_;
  Index own_rows_;
  Index own_bodies_;
  Domain searched_domain_;

  // These serve only a shared bed.
  std::optional<Packing> local_;
  std::unique_ptr<lm::Executor> host_;
  Route to_owners_;
  Route halo_;
  /// The place of each row in the whole bed. Those of the own rows rise.
  std::vector<Index> bed_rows_;
  std::vector<Grain> unwrapped_;
};

}  // namespace grainpack
