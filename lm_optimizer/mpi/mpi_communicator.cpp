// The only source that includes MPI. It is a module, so that the program starts without MPI.
// MPI's own errors end the job, as they do by default, but for those of files.
#include <fcntl.h>
#include <mpi.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <thread>

#include "lm_optimizer/exec/communicator.hpp"

namespace lm {
namespace {

using namespace std::chrono_literals;

/// MPI counts in an int, so a longer message goes in parts.
constexpr std::size_t most_message_bytes = 1 << 30;

/// A process that has failed waits so long for all others to fail too, and then as long for word
/// from any of a lower rank.
constexpr auto failure_patience = 1s;
/// The one that speaks ends the job well within this.
constexpr auto abort_patience = 20s;

template <class Condition>
bool comes_within(std::chrono::seconds patience, Condition holds) {
  const auto end = std::chrono::steady_clock::now() + patience;
  while (!holds()) {
    if (std::chrono::steady_clock::now() > end) return false;
    std::this_thread::sleep_for(1ms);
  }
  return true;
}

Communicator::Place initialize() {
  int provided = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
  Communicator::Place place;
  MPI_Comm_rank(MPI_COMM_WORLD, &place.rank);
  MPI_Comm_size(MPI_COMM_WORLD, &place.size);
  MPI_Comm machine = MPI_COMM_NULL;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, place.rank, MPI_INFO_NULL, &machine);
  MPI_Comm_rank(machine, &place.rank_on_machine);
  MPI_Comm_size(machine, &place.size_on_machine);
  MPI_Comm_free(&machine);
  return place;
}

/// Returns the cause if the disk or a limit leaves no room, and else 0. Open MPI would find that
/// out too, but each process would print a line of its own about it.
int reserve_room(const char* file, Index offset, Index bytes) {
  const int descriptor = open(file, O_WRONLY | O_CLOEXEC);
  if (descriptor < 0) return errno;
  const int cause = fallocate(descriptor, 0, offset, bytes) != 0 ? errno : 0;
  close(descriptor);
  return cause == ENOSPC || cause == EDQUOT || cause == EFBIG ? cause : 0;
}

class MpiCommunicator final : public Communicator {
 public:
  MpiCommunicator() : Communicator(initialize()) {
    MPI_Comm_dup(MPI_COMM_WORLD, &failures_);
    MPI_Op_create(combine_items, 0, &in_rank_order_);
  }

  ~MpiCommunicator() override { MPI_Finalize(); }

  void fail(int status, const std::function<void()>& say) override {
    MPI_Request all_failed = MPI_REQUEST_NULL;
    MPI_Ibarrier(failures_, &all_failed);
    const auto have_all_failed = [&] {
      int done = 0;
      MPI_Test(&all_failed, &done, MPI_STATUS_IGNORE);
      return done != 0;
    };
    if (comes_within(failure_patience, have_all_failed)) {
      // One that had stopped waiting by then has taken the word.
      if (rank() == 0 && !comes_within(0s, [&] { return has_word(); })) say();
      return;
    }
    std::vector<MPI_Request> words(size(), MPI_REQUEST_NULL);
    for (int other = 0; other < size(); ++other) {
      if (other != rank()) MPI_Isend(nullptr, 0, MPI_BYTE, other, 0, failures_, &words[other]);
    }
    if (comes_within(failure_patience, [&] { return has_word(rank()); })) {
      std::this_thread::sleep_for(abort_patience);
    }
    say();
    MPI_Abort(MPI_COMM_WORLD, status);
  }

 private:
  /// Whether another process has said that it failed, among those under a rank.
  bool has_word(int under = INT32_MAX) const {
    for (;;) {
      int found = 0;
      MPI_Status word;
      MPI_Iprobe(MPI_ANY_SOURCE, 0, failures_, &found, &word);
      if (found == 0) return false;
      MPI_Recv(nullptr, 0, MPI_BYTE, word.MPI_SOURCE, 0, failures_, MPI_STATUS_IGNORE);
      if (word.MPI_SOURCE < under) return true;
    }
  }

  // NOLINTNEXTLINE(readability-non-const-parameter): MPI fixes the signature.
  static void combine_items(void* earlier, void* later, int* count, MPI_Datatype* item) {
    int bytes = 0;
    MPI_Type_size(*item, &bytes);
    for (Index k = 0; k < *count; ++k) {
      combining(static_cast<const std::byte*>(earlier) + k * bytes,
                static_cast<std::byte*>(later) + k * bytes);
    }
  }

  /// MPI_Allreduce does not promise the same bits to every process.
  void reduce(std::span<std::byte> items, std::size_t item_bytes, Combine combine) override {
    combining = combine;
    MPI_Datatype item = MPI_DATATYPE_NULL;
    MPI_Type_contiguous(static_cast<int>(item_bytes), MPI_BYTE, &item);
    MPI_Type_commit(&item);
    const std::vector<std::byte> own(items.begin(), items.end());
    MPI_Reduce(own.data(), items.data(), static_cast<int>(items.size() / item_bytes), item,
               in_rank_order_, 0, MPI_COMM_WORLD);
    MPI_Type_free(&item);
    spread(items, 0);
  }

  void gather(std::span<std::byte> all) override {
    MPI_Allgather(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, all.data(),
                  static_cast<int>(all.size() / size()), MPI_BYTE, MPI_COMM_WORLD);
  }

  void spread(std::span<std::byte> bytes, int from) override {
    for_each_part(bytes, [&](std::byte* part, int count) {
      MPI_Bcast(part, count, MPI_BYTE, from, MPI_COMM_WORLD);
    });
  }

  void transpose(std::span<Index> counts) override {
    const std::vector<Index> own(counts.begin(), counts.end());
    MPI_Alltoall(own.data(), 1, MPI_INT64_T, counts.data(), 1, MPI_INT64_T, MPI_COMM_WORLD);
  }

  void send_and_receive(std::span<const Message<const std::byte>> sent,
                        std::span<const Message<std::byte>> received) override {
    std::vector<MPI_Request> requests;
    for (const auto& message : received) {
      for_each_part(message.bytes, [&](std::byte* part, int count) {
        MPI_Irecv(part, count, MPI_BYTE, message.process, 0, MPI_COMM_WORLD,
                  &requests.emplace_back());
      });
    }
    for (const auto& message : sent) {
      for_each_part(message.bytes, [&](const std::byte* part, int count) {
        MPI_Isend(part, count, MPI_BYTE, message.process, 0, MPI_COMM_WORLD,
                  &requests.emplace_back());
      });
    }
    MPI_Waitall(static_cast<int>(requests.size()), requests.data(), MPI_STATUSES_IGNORE);
  }

  /// Each process opens the file for itself, since a collective call that fails on one may leave
  /// the others waiting. Its bytes are one long run, so MPI would have nothing to gather.
  int put(const char* file, Index offset, std::string_view bytes, bool to_disk) override {
    int cause = reserve_room(file, offset, std::ssize(bytes));
    if (cause != 0) return cause;
    // The classes of MPI's errors are too coarse for a message.
    const auto note = [&](bool succeeded) {
      if (!succeeded && cause == 0) cause = errno != 0 ? errno : EIO;
      errno = 0;
      return succeeded;
    };
    MPI_File handle = MPI_FILE_NULL;
    errno = 0;
    if (!note(MPI_File_open(MPI_COMM_SELF, file, MPI_MODE_WRONLY, MPI_INFO_NULL, &handle) ==
              MPI_SUCCESS))
      return cause;
    // Open MPI calls a short write a success, and even one of no bytes.
    for (int written = 0; !bytes.empty(); offset += written) {
      MPI_Status status;
      const int count = static_cast<int>(std::min(most_message_bytes, bytes.size()));
      if (!note(MPI_File_write_at(handle, offset, bytes.data(), count, MPI_BYTE, &status) ==
                    MPI_SUCCESS &&
                MPI_Get_count(&status, MPI_BYTE, &written) == MPI_SUCCESS && written > 0))
        break;
      bytes.remove_prefix(written);
    }
    if (to_disk && cause == 0) note(MPI_File_sync(handle) == MPI_SUCCESS);
    note(MPI_File_close(&handle) == MPI_SUCCESS);
    return cause;
  }

  template <class Byte, class Visit>
  static void for_each_part(std::span<Byte> bytes, Visit visit) {
    for (std::size_t first = 0; first < bytes.size(); first += most_message_bytes)
      visit(&bytes[first], static_cast<int>(std::min(most_message_bytes, bytes.size() - first)));
  }

  /// MPI hands an operation no context of its own.
  static inline Combine combining = nullptr;
  MPI_Op in_rank_order_ = MPI_OP_NULL;
  /// Apart from the world, in whose calls the other processes may be waiting.
  MPI_Comm failures_ = MPI_COMM_NULL;
};

}  // namespace
}  // namespace lm

extern "C" lm::Communicator* lm_start_mpi() { return new lm::MpiCommunicator; }
