// Which processes need copies of a process's spheres, to see all that touches their own.
#pragma once

#include "dem/model/grain.hpp"
#include "dem/neighbors/decomposition.hpp"
#include "lm_optimizer/exec/transfer.hpp"

namespace grainpack {

/// Each of these goes to the process beside it.
struct Shipment {
  std::vector<std::uint32_t> items;
  std::vector<std::uint32_t> destinations;

  void add(Index item, int process) {
    items.push_back(static_cast<std::uint32_t>(item));
    destinations.push_back(static_cast<std::uint32_t>(process));
  }
  lm::Transfer transfer(lm::Executor& exec, lm::Communicator& processes) const {
    return {exec, processes, {exec, items}, {exec, destinations}};
  }
};

/// For each arrival of a transfer.
std::vector<int> senders_of(const lm::Transfer& transfer);

/// Collective. The centres lie in this process's region. A sphere goes once to each other process
/// that has one which it touches, and to few besides, whatever the ratio of sizes.
Shipment find_ghosts(std::span<const Grain> spheres, const Subdomains& regions, lm::Executor& host,
                     lm::Communicator& processes);

}  // namespace grainpack
