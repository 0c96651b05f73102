// Rows of arrays that go from one process to others. All calls are collective.
#pragma once

#include <cstdint>
#include <cstring>

#include "lm_optimizer/exec/buffer.hpp"
#include "lm_optimizer/exec/communicator.hpp"

namespace lm {

/// A list of rows with a destination for each, which serves any number of arrays. Rows arrive in
/// the order of their senders' ranks, and then in the order in which they were listed.
class Transfer {
 public:
  /// A row may be listed for several processes, and for its own.
  Transfer(Executor& exec, Communicator& processes, Buffer<std::uint32_t> rows,
           Buffer<std::uint32_t> destinations);

  /// In the order in which they are sent.
  View<const std::uint32_t> rows() const { return rows_.view(); }
  View<const std::uint32_t> destinations() const { return destinations_.view(); }

  Index arrivals() const { return arrivals_; }
  const std::vector<Peer>& senders() const { return senders_; }

  /// The arrivals go to the start of `to`, or to these places in it.
  template <class T>
  void send(View<const T> from, View<T> to, View<const std::uint32_t> places = {}) {
    LM_EXPECT(to.size >= arrivals_);
    send_bytes(from.data, to.data, places, sizeof(T));
  }

  /// The other way: each listed row gets the answer to its arrival.
  template <class T>
  void answer(View<const T> answers, View<T> to) {
    LM_EXPECT(answers.size >= arrivals_);
    pass(answers.data, senders_, to.data, receivers_, rows_.view(), sizeof(T));
  }

  /// As `send`, for rows of so many bytes.
  void send_bytes(const void* from, void* to, View<const std::uint32_t> places, std::size_t bytes);

 private:
  void pass(const void* packed, const std::vector<Peer>& receivers, void* to,
            const std::vector<Peer>& senders, View<const std::uint32_t> places, std::size_t bytes);

  Executor* exec_;
  Communicator* processes_;
  Buffer<std::uint32_t> rows_;
  Buffer<std::uint32_t> destinations_;
  std::vector<Peer> receivers_;
  std::vector<Peer> senders_;
  Index arrivals_ = 0;

  Buffer<std::byte> packed_;
  Buffer<std::byte> arrived_;
  /// Not every MPI reads a GPU's memory, so messages go through the host's.
  std::vector<std::byte> host_packed_;
  std::vector<std::byte> host_arrived_;
};

/// Gathers rows of any type into a packed array, or scatters them from one.
struct CopyRows {
  View<const std::uint32_t> rows;
  const std::byte* from;
  std::byte* to;
  std::size_t row_bytes;
  bool scatters;

  LM_HOST_DEVICE void operator()(Index k) const {
    std::memcpy(to + (scatters ? rows[k] : k) * row_bytes,
                from + (scatters ? k : rows[k]) * row_bytes, row_bytes);
  }
};

/// The places of the flags that are 1, in order. `flags` are 0 or 1, have one spare slot, and are
/// used up.
Buffer<std::uint32_t> flagged_places(Executor& exec, View<std::uint32_t> flags);

struct ListFlagged {
  View<const std::uint32_t> start;
  View<std::uint32_t> places;

  LM_HOST_DEVICE void operator()(Index i) const {
    if (start[i + 1] > start[i]) places[start[i]] = static_cast<std::uint32_t>(i);
  }
};

/// For each process that has any, how often it is among these sorted ranks.
std::vector<Peer> count_by_process(Executor& exec, View<const std::uint32_t> ranks, int processes);

}  // namespace lm
