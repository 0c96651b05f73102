#include "tests/support/thread_processes.hpp"

#include <barrier>
#include <exception>
#include <mutex>
#include <thread>

namespace grainpack::test {
namespace {

struct AnotherFailed {};

void expect_matching_calls(bool calls_match) { LM_EXPECT(calls_match); }

struct Meeting {
  explicit Meeting(int count) : barrier(count), shown(count), present(count) {}

  std::barrier<> barrier;
  std::vector<const void*> shown;
  /// The meetings that each process has come to, so that one which has left is missed.
  std::vector<Index> present;
};

class ThreadProcess final : public lm::Communicator {
 public:
  ThreadProcess(Meeting& meeting, int rank, int count)
      : Communicator({rank, count, rank, count}), meeting_(meeting) {}

 private:
  /// Calls `look(process, its value)` for all processes in turn.
  template <class T, class Look>
  void show(const T& own, Look look) {
    meeting_.shown[rank()] = &own;
    const Index number = ++meeting_.present[rank()];
    meeting_.barrier.arrive_and_wait();
    const bool all_came = std::ranges::count(meeting_.present, number) == size();
    for (int other = 0; all_came && other < size(); ++other)
      look(other, *static_cast<const T*>(meeting_.shown[other]));
    meeting_.barrier.arrive_and_wait();
    if (!all_came) throw AnotherFailed();
  }

  void reduce(std::span<std::byte> items, std::size_t item_bytes, Combine combine) override {
    show(std::vector(items.begin(), items.end()), [&](int other, std::vector<std::byte> later) {
      expect_matching_calls(later.size() == items.size());
      for (std::size_t at = 0; other > 0 && at < items.size(); at += item_bytes)
        combine(&items[at], &later[at]);
      std::ranges::copy(later, items.begin());
    });
  }

  void gather(std::span<std::byte> all) override {
    const std::size_t each = all.size() / size();
    const auto own = all.subspan(rank() * each, each);
    show(std::vector(own.begin(), own.end()),
         [&](int other, const auto& part) { std::ranges::copy(part, &all[other * each]); });
  }

  void spread(std::span<std::byte> bytes, int from) override {
    show(bytes, [&](int other, auto given) {
      if (other == from && other != rank()) std::ranges::copy(given, bytes.begin());
    });
  }

  void transpose(std::span<Index> counts) override {
    show(std::vector(counts.begin(), counts.end()),
         [&](int other, const auto& sent) { counts[other] = sent[rank()]; });
  }

  void send_and_receive(std::span<const Message<const std::byte>> sent,
                        std::span<const Message<std::byte>> received) override {
    show(sent, [&](int other, auto messages) {
      const auto from = std::ranges::find(messages, rank(), &Message<const std::byte>::process);
      const auto to = std::ranges::find(received, other, &Message<std::byte>::process);
      expect_matching_calls((from == messages.end()) == (to == received.end()));
      if (to == received.end()) return;
      expect_matching_calls(from->bytes.size() == to->bytes.size());
      std::ranges::copy(from->bytes, to->bytes.begin());
    });
  }

  int put(const char* file, Index offset, std::string_view bytes, bool to_disk) override {
    Communicator().write_at(file, offset, bytes, to_disk);
    return 0;
  }

  Meeting& meeting_;
};

template <class T>
std::vector<T> between(const std::vector<T>& items, Index first, Index end) {
  return items.empty() ? items : std::vector(items.begin() + first, items.begin() + end);
}

}  // namespace

void on_processes(int count, const std::function<void(lm::Communicator&)>& work) {
  Meeting meeting(count);
  std::vector<std::exception_ptr> failures(count);
  std::vector<std::thread> threads;
  threads.reserve(count);
  for (int rank = 0; rank < count; ++rank) {
    threads.emplace_back([&, rank] {
      try {
        ThreadProcess process(meeting, rank, count);
        work(process);
      } catch (const AnotherFailed&) {
        failures[rank] = nullptr;
      } catch (...) {
        failures[rank] = std::current_exception();
      }
      meeting.barrier.arrive_and_drop();
    });
  }
  for (std::thread& thread : threads) thread.join();
  for (const std::exception_ptr& failure : failures) {
    if (failure) std::rethrow_exception(failure);
  }
  // Otherwise some process has made a collective call that another has not.
  LM_EXPECT(std::ranges::count(meeting.present, meeting.present.front()) == count);
}

Packing part_of(const Packing& whole, lm::Communicator& processes) {
  const auto [first_body, end_body] = processes.slice_of(whole.body_count());
  const auto row_of = [&](Index body) {
    return whole.bodies.empty()
               ? body
               : std::ranges::lower_bound(whole.body_of, body) - whole.body_of.begin();
  };
  const Index first = row_of(first_body);
  const Index end = row_of(end_body);
  Packing packing = whole;
  packing.grains = between(whole.grains, first, end);
  packing.ids = between(whole.ids, first, end);
  packing.species = between(whole.species, first, end);
  packing.densities = between(whole.densities, first, end);
  packing.bodies = between(whole.bodies, first_body, end_body);
  packing.body_of = between(whole.body_of, first, end);
  for (std::uint32_t& body : packing.body_of) body -= first_body;
  packing.tractions.clear();
  packing.part = {&processes, first, first_body, whole.count(), whole.body_count()};
  for (const auto& [own, other, normal, share] : whole.tractions) {
    if (first <= own && own < end) packing.part->tractions.push_back({own, other, normal, share});
  }
  return packing;
}

}  // namespace grainpack::test
