// Classes workloads by their counters, and finds which are alike.
#pragma once

#include "analysis/core/map/signature.hpp"
#include "analysis/core/map/tree.hpp"
#include "analysis/core/profile.hpp"

namespace meparalel {

/// The kernels of one stage. The host's part of the stage is no part of it.
struct Workload {
  std::string name;
  /// The profile that it comes from, and that profile's GPU.
  std::string source;
  std::string device;
  double kernel_seconds = 0;
  Signature signature{};
  Computation computation = Computation::integer;
  MemoryLevel memory = MemoryLevel::dram;
  double occupancy = absent;
  /// The share of its peak at which the busiest unit works.
  double efficiency = absent;
  Bound bound = Bound::latency;
  /// Declared operations per declared byte.
  double intensity = absent;
  std::string resembles;
};

/// Workloads, and sentences on what is not among them.
struct Survey {
  std::vector<Workload> workloads;
  std::vector<std::string> remarks;

  /// Adds the counted stages, each named "source: stage". Of a program that marks no stages, it
  /// adds the kernels that matter. Returns how many it added.
  std::size_t add(const Profile& profile, const std::string& source);
};

/// Workloads that join under this distance tell the same about a GPU.
inline constexpr double redundant_distance = 0.12;

/// Places in the list of workloads.
struct Redundancy {
  std::size_t workload = 0;
  /// The one nearest to the rest of its group, which can stand for them all.
  std::size_t represented_by = 0;
  double distance = 0;
};

struct WorkloadMap : Survey {
  std::vector<Component> components;
  Tree tree;
  std::vector<Redundancy> redundant;
};

WorkloadMap map_workloads(Survey survey);

/// "low", "medium" or "high", by thirds. Empty for a share that is absent.
std::string_view grade(double share);

std::string to_text(const WorkloadMap& map);
std::string to_json(const WorkloadMap& map);
std::string to_html(const WorkloadMap& map);

}  // namespace meparalel
