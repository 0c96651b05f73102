#include "dem/system/shared/seeking.hpp"

namespace grainpack {

Index seek_places(lm::Executor& exec, lm::Communicator& processes, const RandomPlaces& places,
                  const Subdomains& regions, std::uint32_t attempts,
                  lm::Buffer<Traveller> travellers, View<Grain> grains) {
  const auto rank = static_cast<std::uint32_t>(processes.rank());
  Index failures = 0;
  for (;;) {
    failures += lm::reduce(exec, travellers.size(),
                           Seek{places, attempts, rank, travellers.view(), grains});
    auto [leaving, destinations] =
        list_consignment(exec, travellers.size(), NextStops{travellers.view(), regions, rank});
    if (!processes.any(leaving.size() > 0)) return processes.sum(failures);
    lm::Transfer journey(exec, processes, std::move(leaving), std::move(destinations));
    lm::Buffer<Traveller> arrived(exec, journey.arrivals());
    journey.send<Traveller>(travellers.view(), arrived.view());
    travellers.swap(arrived);
  }
}

}  // namespace grainpack
