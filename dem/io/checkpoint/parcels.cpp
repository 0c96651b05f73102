#include "dem/io/checkpoint/parcels.hpp"

#include <sstream>

namespace grainpack {
namespace {

using Length = std::uint64_t;

/// Among the head's arrays: the bytes of each process's parcels.
const std::string parcel_bytes_array = "file.parcel_bytes";

/// Its length before it, and its checksum after it.
constexpr Length parcel_frame_bytes = sizeof(Length) + sizeof(std::uint32_t);

Length content_bytes(const Parcel& parcel) {
  Length bytes = 0;
  for (const auto& [name, array] : parcel) bytes += 2 * sizeof(Length) + name.size() + array.size();
  return bytes;
}

/// Its checksum goes on from the head's, so a parcel of another checkpoint does not pass.
void write_parcel(std::ostream& out, const Parcel& parcel, std::uint32_t head_sum) {
  SummingWriter send{out, head_sum};
  send(std::array{content_bytes(parcel)});
  for (const auto& [name, array] : parcel) {
    send(std::array<Length, 2>{name.size(), array.size()});
    send(name);
    send(array);
  }
  send(std::array{send.sum});
}

class ParcelReader {
 public:
  /// The parcel starts at `start`, and must end by `end`.
  ParcelReader(std::istream& in, Length start, Length end, std::uint32_t head_sum)
      : in_(in), sum_(head_sum) {
    in.seekg(static_cast<std::streamoff>(start));
    receive(std::span(&left_, 1));
    demand_whole(end - start >= parcel_frame_bytes && left_ <= end - start - parcel_frame_bytes,
                 "a parcel is longer than its place");
    end_ = start + parcel_frame_bytes + left_;
  }

  Length end() const { return end_; }

  Parcel read() {
    Parcel parcel;
    while (left_ > 0) {
      const auto lengths = take<std::vector<Length>>(2);
      const auto name = take<std::string>(lengths[0]);
      parcel[name] = take<std::vector<std::byte>>(lengths[1]);
    }
    const std::uint32_t found = sum_;
    std::uint32_t stated = 0;
    receive(std::span(&stated, 1));
    demand_whole(stated == found, "the checksum of a parcel does not match");
    return parcel;
  }

 private:
  template <class T>
  void receive(std::span<T> items) {
    const std::span bytes = as_writable_bytes(items);
    demand_whole(in_.read(reinterpret_cast<char*>(bytes.data()), std::ssize(bytes)).good(),
                 "a parcel cannot be read");
    sum_ = checksum(bytes, sum_);
  }

  template <class Items>
  Items take(Length count) {
    using Item = typename Items::value_type;
    demand_whole(count <= left_ / sizeof(Item), "an array is longer than its parcel");
    left_ -= count * sizeof(Item);
    Items items(count, Item{});
    receive(std::span<Item>(items));
    return items;
  }

  std::istream& in_;
  std::uint32_t sum_;
  Length left_ = 0;
  Length end_ = 0;
};

}  // namespace

void write_shared_checkpoint(Sections& file, lm::Communicator& processes,
                             const CheckpointLabel& label, const Checkpoint& checkpoint) {
  Length own = 0;
  for (const Parcel& parcel : checkpoint.parcels) own += parcel_frame_bytes + content_bytes(parcel);
  std::vector<Length> all = processes.gather_all(own);
  Checkpoint common{checkpoint.stage, checkpoint.values, checkpoint.arrays};
  Archive{common, true}(parcel_bytes_array, all);
  std::ostringstream head;
  const std::uint32_t sum = processes.sum(
      processes.rank() == 0 ? write_checkpoint(head, label, common, shared_checkpoint_format) : 0);
  file.add_once(head.view());
  const auto fill = [&](std::ostream& out) {
    for (const Parcel& parcel : checkpoint.parcels) write_parcel(out, parcel, sum);
  };
  file.add_parts(fill, own);
}

Checkpoint read_own_parcels(std::istream& in, std::uint64_t length, CheckpointHead head,
                            const lm::Communicator& processes) {
  Checkpoint& checkpoint = head.checkpoint;
  std::vector<Length> starts{head.bytes};
  for (const Length bytes : checkpoint.array<Length>(parcel_bytes_array)) {
    demand_whole(bytes <= length - starts.back(), "it is shorter than its header says");
    starts.push_back(starts.back() + bytes);
  }
  demand_whole(starts.size() > 1 && starts.back() == length,
               "its length is not what its header says");
  checkpoint.arrays.erase(parcel_bytes_array);

  // A parcel goes to the process in whose share of the bytes it starts.
  const auto [from, to] = processes.slice_of(static_cast<Index>(length - head.bytes));
  const bool is_same_count = std::ssize(starts) == processes.size() + 1;
  const Length first = is_same_count ? starts[processes.rank()] : head.bytes + from;
  const Length end = is_same_count ? starts[processes.rank() + 1] : head.bytes + to;
  const auto run_after = [&](Length at) { return std::ranges::upper_bound(starts, at); };
  for (Length at = *std::prev(run_after(first)); at < end;) {
    ParcelReader parcel(in, at, *run_after(at), head.sum);
    if (at >= first) checkpoint.parcels.push_back(parcel.read());
    at = parcel.end();
  }
  return std::move(checkpoint);
}

}  // namespace grainpack
