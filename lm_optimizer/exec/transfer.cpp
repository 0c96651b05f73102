#include "lm_optimizer/exec/transfer.hpp"

#include "lm_optimizer/exec/for_each.hpp"
#include "lm_optimizer/exec/offsets.hpp"

namespace lm {
namespace {

Index items_of(const std::vector<Peer>& peers) {
  Index total = 0;
  for (const Peer& peer : peers) total += peer.count;
  return total;
}

}  // namespace

Transfer::Transfer(Executor& exec, Communicator& processes, Buffer<std::uint32_t> rows,
                   Buffer<std::uint32_t> destinations)
    : exec_(&exec),
      processes_(&processes),
      rows_(std::move(rows)),
      destinations_(std::move(destinations)),
      packed_(exec),
      arrived_(exec) {
  LM_EXPECT(rows_.size() == destinations_.size());
  exec.sort_by_key(destinations_.view(), rows_.view(), processes.size());
  receivers_ = count_by_process(exec, destinations_.view(), processes.size());
  senders_ = processes.senders(receivers_);
  arrivals_ = items_of(senders_);
}

void Transfer::send_bytes(const void* from, void* to, View<const std::uint32_t> places,
                          std::size_t bytes) {
  packed_.reset(rows_.size() * static_cast<Index>(bytes));
  for_each(*exec_, rows_.size(),
           CopyRows{rows(), static_cast<const std::byte*>(from), packed_.data(), bytes, false});
  pass(packed_.data(), receivers_, to, senders_, places, bytes);
}

void Transfer::pass(const void* packed, const std::vector<Peer>& receivers, void* to,
                    const std::vector<Peer>& senders, View<const std::uint32_t> places,
                    std::size_t bytes) {
  arrived_.reset(places.size * static_cast<Index>(bytes));
  void* const arrived = places.size > 0 ? arrived_.data() : to;
  if (exec_->backend() == Backend::cuda) {
    host_packed_.resize(items_of(receivers) * bytes);
    host_arrived_.resize(items_of(senders) * bytes);
    exec_->copy(host_packed_.data(), packed, host_packed_.size());
    processes_->exchange(host_packed_.data(), receivers, host_arrived_.data(), senders, bytes);
    exec_->copy(arrived, host_arrived_.data(), host_arrived_.size());
  } else {
    processes_->exchange(packed, receivers, arrived, senders, bytes);
  }
  for_each(*exec_, places.size,
           CopyRows{places, arrived_.data(), static_cast<std::byte*>(to), bytes, true});
}

Buffer<std::uint32_t> flagged_places(Executor& exec, View<std::uint32_t> flags) {
  Buffer<std::uint32_t> places(exec, lengths_to_starts(exec, flags));
  for_each(exec, flags.size - 1, ListFlagged{flags, places.view()});
  return places;
}

std::vector<Peer> count_by_process(Executor& exec, View<const std::uint32_t> ranks, int processes) {
  Buffer<std::uint32_t> found(exec, processes + 1);
  starts_of_keys(exec, ranks, found.view());
  const std::vector<std::uint32_t> start = found.to_host();
  std::vector<Peer> peers;
  for (int process = 0; process < processes; ++process) {
    if (start[process + 1] > start[process])
      peers.push_back({process, start[process + 1] - start[process]});
  }
  return peers;
}

}  // namespace lm
