// The measured limits of a machine.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/core/trace.hpp"
#include "analysis/harness/machine.hpp"
#include "analysis/harness/measure.hpp"
#include "analysis/kernels/catalog.hpp"

namespace meparalel {

/// A roofline, in bytes and operations per second. A multiply-add counts as two.
struct Ceilings {
  std::string device;
  /// The better of reading and copying.
  Spread bandwidth;
  Spread fp32;
  Spread fp64;
  Spread integer;
  /// A GPU's rate of copying pinned host memory.
  std::optional<Spread> pinned_bandwidth;
  /// Its rate of reading from the L2 cache.
  std::optional<Spread> l2_bandwidth;

  /// The medians, as profiles hold them.
  Roof roof() const;
  double peak(Arithmetic arithmetic) const;
  /// The time that the bytes or the operations need, whichever is longer.
  double least_seconds(const lm::Work& work, Arithmetic arithmetic) const;
};

struct Rooflines {
  Ceilings one_core;
  Ceilings cpu;
  std::optional<Ceilings> gpu;
};

/// One figure beyond the rooflines, in bytes or operations per second, or in seconds.
struct Limit {
  std::string key;
  std::string title;
  /// "B/s", "op/s" or "s".
  std::string unit;
  Spread value;
};

struct Curve {
  std::string name;
  std::vector<std::pair<double, Spread>> points;
};

/// How a rate depends on one setting.
struct Effect {
  std::string key;
  std::string title;
  std::string setting;
  std::string unit;
  std::vector<Curve> curves;
};

struct Calibration {
  Machine machine;
  Rooflines rooflines;
  /// These two are the GPU's.
  std::vector<Limit> limits;
  std::vector<Effect> effects;
  /// A sentence for each limit or effect whose probe threw.
  std::vector<std::string> failures;
  double seconds = 0;
  bool quick = false;
};

/// The brief part of a calibration. `quick` takes fewer repeats over less memory, which a large
/// cache may hold.
Rooflines measure_rooflines(const Machine& machine, bool quick);

/// That of some host threads, or of the GPU if `threads` is 0. Throws if that cannot be used.
Ceilings measure_one_roofline(int threads);

Calibration calibrate(const Machine& machine, bool quick);

// The GPU's part of a calibration. The definitions exist only if `lm::cuda_built`.
Ceilings gpu_ceilings(const std::string& device, bool quick);

/// Fills in the limits and effects, and the failures among them.
void add_gpu_details(Calibration& calibration, bool quick);

}  // namespace meparalel

/// The entry of a module, which a profile loads if the cache lacks its roof.
/// `threads` is 0 for the GPU. Throws if that cannot be used.
extern "C" void meparalel_measure_roof(int threads, meparalel::Roof* roof);
