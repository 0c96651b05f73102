// The processes that share one job. Each runs the same code on its own part of the data.
//
// Every call here is collective: all processes make it, in the same order. A sum has the same bits
// on all of them, so a decision that rests on sums alone is the same everywhere, and so is any
// exception that follows from it. This class by itself is a process that is alone.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "lm_optimizer/exec/view.hpp"

namespace lm {

/// So many items go to another process, or come from it.
struct Peer {
  int process;
  Index count;

  bool operator==(const Peer&) const = default;
};

/// What a process has spent on the others. The times include waiting for them.
struct Traffic {
  double summing_seconds = 0;
  double exchanging_seconds = 0;
  Index sums = 0;
  Index exchanges = 0;
  double sent_bytes = 0;
  /// At the last pair list: the spheres that it owned, and its copies of the others' spheres.
  Index owned_rows = 0;
  Index ghost_rows = 0;
};

class Communicator {
 public:
  /// Among all processes, and among those on the same machine.
  struct Place {
    int rank = 0;
    int size = 1;
    int rank_on_machine = 0;
    int size_on_machine = 1;
  };

  Communicator() = default;
  explicit Communicator(Place place) : place_(place) {}
  Communicator(const Communicator&) = delete;
  Communicator& operator=(const Communicator&) = delete;
  virtual ~Communicator() = default;

  const Place& place() const { return place_; }
  int rank() const { return place_.rank; }
  int size() const { return place_.size; }

  /// Replaces each value by `join(join(first process's, second's), ...)`. `join` is associative.
  template <class T, class Join>
  void join_each(std::span<T> values, Join /*stateless*/) {
    static_assert(std::is_trivially_copyable_v<T> && std::is_empty_v<Join>);
    if (size() == 1) return;
    const Combine combine = [](const std::byte* earlier, std::byte* later) {
      // A library's own buffers need not be aligned as a T is.
      T first;
      T second;
      std::memcpy(static_cast<void*>(&first), earlier, sizeof(T));
      std::memcpy(static_cast<void*>(&second), later, sizeof(T));
      const T joined = Join{}(first, second);
      std::memcpy(later, &joined, sizeof(T));
    };
    timed_reduce(std::as_writable_bytes(values), sizeof(T), combine);
  }

  /// By `+=`.
  template <class T>
  void sum_each(std::span<T> values) {
    join_each(values, [](T first, const T& second) {
      first += second;
      return first;
    });
  }
  template <class T>
  T sum(T value) {
    sum_each(std::span(&value, 1));
    return value;
  }
  template <class T>
  T max(T value) {
    join_each(std::span(&value, 1), [](T first, T second) { return std::max(first, second); });
    return value;
  }
  template <class T>
  T min(T value) {
    join_each(std::span(&value, 1), [](T first, T second) { return std::min(first, second); });
    return value;
  }
  bool any(bool holds) { return max(holds); }

  /// Each process's value, by rank.
  template <class T>
  std::vector<T> gather_all(const T& value) {
    static_assert(std::is_trivially_copyable_v<T>);
    std::vector<T> all(size(), value);
    if (size() > 1) timed_gather(std::as_writable_bytes(std::span(all)));
    return all;
  }
  /// Of the processes with lower ranks.
  Index sum_before(Index count);
  /// All processes get the vector or string that one of them has.
  template <class Items>
  Items broadcast(Items items, int from = 0) {
    items.resize(max(rank() == from ? items.size() : 0));
    if (size() > 1) timed_broadcast(std::as_writable_bytes(std::span(items)), from);
    return items;
  }

  /// Tells each receiver its count, and returns what this process is to receive, by rank.
  std::vector<Peer> senders(std::span<const Peer> receivers);
  /// The items lie in host memory, in the order of the peers. A process may be its own peer.
  void exchange(const void* sent, std::span<const Peer> receivers, void* received,
                std::span<const Peer> senders, std::size_t item_bytes);

  /// This process's share of so many things, in order: from the first up to the second.
  std::pair<Index, Index> slice_of(Index count) const;
  /// The process in whose share one of them is.
  int holder_of(Index place, Index count) const;

  /// For a process that cannot go on, as the others may not have failed. It returns once all have
  /// called it. If some do not, it ends the whole job with this exit status. In both cases, only
  /// one process calls `say`.
  virtual void fail(int /*status*/, const std::function<void()>& say) { say(); }

  /// Puts bytes into a file that exists, while others may write elsewhere in it. This one call is
  /// not collective. Throws std::system_error.
  void write_at(const std::string& file, Index offset, std::string_view bytes, bool to_disk);

  Traffic traffic;

 protected:
  /// Joins two items into the later one.
  using Combine = void (*)(const std::byte* earlier, std::byte* later);
  template <class Byte>
  struct Message {
    int process;
    std::span<Byte> bytes;
  };

  // These are called only where there are several processes.
  virtual void reduce(std::span<std::byte> /*items*/, std::size_t /*item_bytes*/, Combine) {}
  /// `all` has an equal part for each process, and this one's is filled in.
  virtual void gather(std::span<std::byte> /*all*/) {}
  virtual void spread(std::span<std::byte> /*bytes*/, int /*from*/) {}
  /// Takes a count for each process, and leaves one from each.
  virtual void transpose(std::span<Index> /*counts*/) {}
  virtual void send_and_receive(std::span<const Message<const std::byte>> /*sent*/,
                                std::span<const Message<std::byte>> /*received*/) {}
  /// Returns 0, or the cause of a failure as `errno` has it.
  virtual int put(const char* /*file*/, Index /*offset*/, std::string_view /*bytes*/,
                  bool /*to_disk*/) {
    return 0;
  }

 private:
  void timed_reduce(std::span<std::byte> items, std::size_t item_bytes, Combine combine);
  void timed_gather(std::span<std::byte> all);
  void timed_broadcast(std::span<std::byte> bytes, int from);

  Place place_;
};

/// The given processes, or else one that is alone.
Communicator& or_alone(Communicator* processes);

/// Joins the other processes that were launched with this one, until the result is destroyed.
/// Throws std::runtime_error if MPI cannot be loaded.
std::unique_ptr<Communicator> start_mpi();

}  // namespace lm
