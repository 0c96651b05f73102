// Runs kernels in each of their programming models.
#pragma once

#include "analysis/bench/effort.hpp"
#include "analysis/calibrate/calibration.hpp"

namespace meparalel {

/// Where a model's versions run on this machine.
struct Placement {
  /// Empty if they cannot run where they are meant to, and then `obstacle` says why.
  std::string device;
  std::string obstacle;
};

Placement place(Model model, const Machine& machine);

struct BenchOptions {
  /// Empty for all. The serial version always runs, as the baseline.
  std::vector<Model> models;
  /// Takes the place of the sweep.
  std::optional<int> size;
  bool quick = false;
  bool cold = false;
  std::uint64_t seed = 1;
};

/// One version at one size.
struct Row {
  Model model = Model::serial;
  std::string device;
  int size = 0;
  /// Only for a verified result. Otherwise `failure` says what went wrong.
  std::optional<Timing> timing;
  std::string failure;

  /// These two need a timing. On the CPU there is nothing to transfer, and they are the same.
  const Spread& seconds() const { return timing->stages_only; }
  const Spread& seconds_with_transfers() const {
    return needs_gpu(model) ? timing->whole_call : timing->stages_only;
  }
};

/// One kernel's rows, by rising size.
struct Sweep {
  const Kernel* kernel = nullptr;
  std::vector<Row> rows;

  int last_size() const { return rows.back().size; }
  /// Null unless that version gave a verified result at that size.
  const Row* verified(Model model, int size) const;
  /// Over the serial version, if both are verified.
  std::optional<double> speedup(const Row& row, bool with_transfers) const;
  /// The least size from which `model`, with its transfers, beats `rival` at every size run.
  std::optional<int> wins_from(Model model, Model rival) const;
};

struct LeftOut {
  Model model;
  std::string reason;
};

struct Comparison {
  Machine machine;
  BenchOptions options;
  Rooflines rooflines;
  std::vector<Sweep> sweeps;
  std::vector<LeftOut> left_out;
  double seconds = 0;

  /// The least time on the roofline of the row's device, over the time of the verified row.
  std::optional<double> roofline_share(const Kernel& kernel, const Row& row) const;
  bool all_verified() const;
};

/// The kernels must outlive the result. A version that fails gets a row that says so.
Comparison compare_models(const std::vector<const Kernel*>& chosen, const Machine& machine,
                          const Rooflines& rooflines, const BenchOptions& options,
                          const std::function<void(const Kernel&)>& starting);

}  // namespace meparalel
