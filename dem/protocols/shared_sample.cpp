#include "dem/protocols/shared_sample.hpp"

#include <numeric>

namespace grainpack {
namespace {

/// Takes items in the host's memory to the processes that have their bodies in their slices.
class ToSlices {
 public:
  /// For some rows of the items, with the places in the sample that all rows have.
  ToSlices(const PackingTrial& trial, std::span<const std::uint32_t> rows,
           const std::vector<std::uint64_t>& places)
      : transfer_(*host_, *trial.job.processes, {*host_, rows}, holders(trial, rows, places)),
        places_(send(places)) {
    for (std::uint64_t& place : places_) place -= trial.sample.first;
  }

  /// In this process's slice, for each item that arrives.
  const std::vector<std::uint64_t>& places() const { return places_; }

  template <class T>
  std::vector<T> send(const std::vector<T>& items) {
    std::vector<T> arrived(transfer_.arrivals());
    transfer_.send<T>({items.data(), std::ssize(items)}, {arrived.data(), std::ssize(arrived)});
    return arrived;
  }

  template <class T>
  void answer(const std::vector<T>& answers, std::vector<T>& items) {
    transfer_.answer<T>({answers.data(), std::ssize(answers)}, {items.data(), std::ssize(items)});
  }

 private:
  lm::Buffer<std::uint32_t> holders(const PackingTrial& trial, std::span<const std::uint32_t> rows,
                                    const std::vector<std::uint64_t>& places) const {
    lm::Buffer<std::uint32_t> found(*host_, std::ssize(rows));
    std::ranges::transform(rows, found.data(), [&](std::uint32_t row) {
      return trial.job.processes->holder_of(static_cast<Index>(places[row]), trial.sample.count);
    });
    return found;
  }

  std::unique_ptr<lm::Executor> host_ = lm::make_executor(lm::Backend::serial);
  lm::Transfer transfer_;
  std::vector<std::uint64_t> places_;
};

std::vector<std::uint32_t> all_rows(std::size_t count) {
  std::vector<std::uint32_t> rows(count);
  std::iota(rows.begin(), rows.end(), 0);
  return rows;
}

/// Takes an item for each body of the system, and gives one for each of the slice.
template <class T>
std::vector<T> by_place(PackingTrial& trial, std::vector<T> of_bodies) {
  const ParticleSystem& system = trial.system();
  ToSlices homeward(trial, lm::to_host(system.exec(), system.body_halo()->own_rows()),
                    system.body_tags());
  const std::vector<T> arrived = homeward.send(of_bodies);
  LM_EXPECT(arrived.size() == trial.sample.diameters.size());
  // As many have come as are due, so none is missing unless one has come twice.
  std::vector<bool> has_come(arrived.size());
  of_bodies.resize(arrived.size());
  for (std::size_t k = 0; k < arrived.size(); ++k) {
    const std::uint64_t place = homeward.places()[k];
    LM_EXPECT(!has_come.at(place));
    has_come[place] = true;
    of_bodies[place] = arrived[k];
  }
  return of_bodies;
}

}  // namespace

template <class T>
std::vector<T> look_up(PackingTrial& trial, const std::vector<T>& of_slice) {
  const std::vector<std::uint64_t> tags = trial.system().body_tags();
  ToSlices questions(trial, all_rows(tags.size()), tags);
  std::vector<T> answers(questions.places().size());
  std::ranges::transform(questions.places(), answers.begin(),
                         [&](auto place) { return of_slice.at(place); });
  std::vector<T> found(tags.size());
  questions.answer(answers, found);
  return found;
}

template std::vector<double> look_up(PackingTrial&, const std::vector<double>&);

std::vector<Grain> spheres_of_slice(PackingTrial& trial) {
  return by_place(trial, trial.system().to_host());
}

std::vector<Placement> placements_of_slice(PackingTrial& trial) {
  std::vector<Placement> placements = by_place(trial, trial.system().placements());
  for (std::uint32_t place = 0; place < placements.size(); ++place) placements[place].rank = place;
  return placements;
}

std::vector<SharedTraction> tractions_of_slice(PackingTrial& trial, Index first_row) {
  ParticleSystem& system = trial.system();
  const std::vector<std::uint64_t> tags = system.body_tags();
  const std::uint32_t each = system.has_clumps() ? system.clump_table().ids_each : 1;
  std::vector<Index> firsts(tags.begin(), tags.end());
  if (system.has_clumps()) {
    std::vector<Index> of_slice = trial.first_rows();
    for (Index& row : of_slice) row += first_row;
    firsts = look_up(trial, of_slice);
  }

  std::vector<SharedTraction> found;
  std::vector<std::uint64_t> places;
  for (const ListedForce& force : trial.frictional().tangential_forces()) {
    const Index own = firsts[force.first / each] + force.first % each;
    const Index other = firsts[force.second / each] + force.second % each;
    found.push_back(traction_between<SharedTraction>(own, other, force));
    places.push_back(tags[(own <= other ? force.first : force.second) / each]);
  }
  found = ToSlices(trial, all_rows(found.size()), places).send(found);
  std::ranges::stable_sort(
      found, {}, [](const SharedTraction& one) { return std::pair(one.first, one.second); });
  return found;
}

}  // namespace grainpack
