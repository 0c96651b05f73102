#include "lm_optimizer/exec/communicator.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <numeric>
#include <system_error>

#include "lm_optimizer/platform/module_path.hpp"
#include "lm_optimizer/trace/stopwatch.hpp"

namespace lm {
namespace {

int put_alone(const char* file, Index offset, std::string_view bytes, bool to_disk) {
  const int descriptor = open(file, O_WRONLY | O_CLOEXEC);
  if (descriptor < 0) return errno;
  ssize_t written = 0;
  for (; !bytes.empty() && written >= 0; offset += written) {
    written = pwrite(descriptor, bytes.data(), bytes.size(), offset);
    bytes.remove_prefix(std::max<ssize_t>(written, 0));
  }
  const int cause = written < 0 || (to_disk && fsync(descriptor) != 0) ? errno : 0;
  return close(descriptor) != 0 && cause == 0 ? errno : cause;
}

}  // namespace

void Communicator::timed_reduce(std::span<std::byte> items, std::size_t item_bytes,
                                Combine combine) {
  const Stopwatch clock;
  reduce(items, item_bytes, combine);
  traffic.summing_seconds += clock.seconds();
  ++traffic.sums;
}

void Communicator::timed_gather(std::span<std::byte> all) {
  const Stopwatch clock;
  gather(all);
  traffic.summing_seconds += clock.seconds();
  ++traffic.sums;
}

void Communicator::timed_broadcast(std::span<std::byte> bytes, int from) {
  const Stopwatch clock;
  spread(bytes, from);
  traffic.summing_seconds += clock.seconds();
  ++traffic.sums;
}

Index Communicator::sum_before(Index count) {
  const std::vector<Index> counts = gather_all(count);
  return std::reduce(counts.begin(), counts.begin() + rank());
}

std::vector<Peer> Communicator::senders(std::span<const Peer> receivers) {
  std::vector<Index> counts(size());
  for (const auto& [process, count] : receivers) counts[process] = count;
  if (size() > 1) {
    const Stopwatch clock;
    transpose(counts);
    traffic.exchanging_seconds += clock.seconds();
    ++traffic.exchanges;
  }
  std::vector<Peer> found;
  for (int process = 0; process < size(); ++process) {
    if (counts[process] > 0) found.push_back({process, counts[process]});
  }
  return found;
}

void Communicator::exchange(const void* sent, std::span<const Peer> receivers, void* received,
                            std::span<const Peer> senders, std::size_t item_bytes) {
  const auto messages = [&]<class Byte>(Byte* next, std::span<const Peer> peers, Byte*& own) {
    std::vector<Message<Byte>> others;
    for (const auto& [process, count] : peers) {
      if (process == rank()) own = next;
      if (process != rank() && count > 0) others.push_back({process, {next, count * item_bytes}});
      next += count * item_bytes;
    }
    return others;
  };
  const std::byte* own_sent = nullptr;
  std::byte* own_received = nullptr;
  const auto out = messages(static_cast<const std::byte*>(sent), receivers, own_sent);
  const auto in = messages(static_cast<std::byte*>(received), senders, own_received);
  if (own_received != nullptr) {
    std::copy_n(own_sent, std::ranges::find(senders, rank(), &Peer::process)->count * item_bytes,
                own_received);
  }
  if (size() == 1) return;
  const Stopwatch clock;
  send_and_receive(out, in);
  traffic.exchanging_seconds += clock.seconds();
  ++traffic.exchanges;
  for (const auto& message : out) traffic.sent_bytes += static_cast<double>(message.bytes.size());
}

std::pair<Index, Index> Communicator::slice_of(Index count) const {
  const auto start = [&](Index part) {
    return count / size() * part + std::min(part, count % size());
  };
  return {start(rank()), start(rank() + 1)};
}

int Communicator::holder_of(Index place, Index count) const {
  const Index each = count / size();
  const Index longer = count % size();
  return static_cast<int>(place < longer * (each + 1) ? place / (each + 1)
                                                      : (place - longer) / each);
}

void Communicator::write_at(const std::string& file, Index offset, std::string_view bytes,
                            bool to_disk) {
  const int cause = size() > 1 ? put(file.c_str(), offset, bytes, to_disk)
                               : put_alone(file.c_str(), offset, bytes, to_disk);
  if (cause != 0) throw std::system_error(cause, std::generic_category());
}

Communicator& or_alone(Communicator* processes) {
  static Communicator alone;
  return processes != nullptr ? *processes : alone;
}

std::unique_ptr<Communicator> start_mpi() {
  return std::unique_ptr<Communicator>(
      module_function<Communicator*()>("liblm_mpi.so", "lm_start_mpi")());
}

}  // namespace lm
