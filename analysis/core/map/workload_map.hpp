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
  std::string stage;
  std::string program;
  /// Empty for a program that is in none.
  std::string suite;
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
  /// By source.
  std::vector<std::pair<std::string, Provenance>> recordings;

  /// Adds the counted stages, each named "source: stage". Of a program that marks no stages, it
  /// adds the kernels that matter. Returns how many it added. Without a `program`, each stage is
  /// a program of its own.
  std::size_t add(const Profile& profile, const std::string& source,
                  const std::string& program = "", const std::string& suite = "");
};

/// Workloads that join under this distance tell the same about a GPU.
inline constexpr double redundant_distance = 0.12;

/// Places in the list of workloads, or in that of programs.
struct Redundancy {
  std::size_t place = 0;
  /// The one nearest to the rest of its group, which can stand for them all.
  std::size_t represented_by = 0;
  double distance = 0;
};

/// Of the groups that join under `redundant_distance`, all members but the most central.
std::vector<Redundancy> find_redundant(const Tree& tree, const Matrix& distances);

/// The class in which a program's kernels spend the most time, and the share of that time.
template <class Class>
struct MainClass {
  Class kind{};
  double share = 0;
};

/// Its figures are the means of its workloads', weighted by their kernels' time.
struct Program {
  std::string name;
  std::string suite;
  /// Places in the list of workloads, the longest first.
  std::vector<std::size_t> workloads;
  double kernel_seconds = 0;
  Signature signature{};
  MainClass<Computation> computation;
  MainClass<MemoryLevel> memory;
  MainClass<Bound> bound;
  double occupancy = absent;
  double efficiency = absent;
};

struct Suite {
  std::string name;
  /// Places in the list of programs.
  std::vector<std::size_t> programs;
  /// The mean and the greatest distance between two of its programs.
  double spread = absent;
  double greatest_distance = absent;
  /// Programs for which another of this suite can stand.
  std::vector<Redundancy> redundant;
};

/// Those of one suite are together. Otherwise the order is that of the workloads.
std::vector<Program> programs_of(const std::vector<Workload>& workloads);
std::vector<Suite> suites_of(const std::vector<Program>& programs);

struct WorkloadMap : Survey {
  std::vector<Component> components;
  Tree tree;
  std::vector<Redundancy> redundant;
  std::vector<Program> programs;
  std::vector<Suite> suites;
};

WorkloadMap map_workloads(Survey survey);

/// "low", "medium" or "high", by thirds. Empty for a share that is absent.
std::string_view grade(double share);

std::string to_text(const WorkloadMap& map);
std::string to_json(const WorkloadMap& map);
std::string to_html(const WorkloadMap& map);

}  // namespace meparalel
