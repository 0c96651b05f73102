// The code that a program has loaded, against which PC samples are read.
#pragma once

#include <mutex>
#include <optional>

#include "analysis/cupti/code/cubin.hpp"

namespace meparalel {

/// The warps that PC sampling met at one instruction, in one stall.
struct PcSample {
  /// CUPTI's checksum of the cubin.
  std::uint64_t module = 0;
  std::string function;
  std::uint64_t offset = 0;
  Stall stall = Stall::other;
  double warps = 0;
};

/// Any thread may use it.
class Modules {
 public:
  /// Keeps a copy.
  void add(std::uint64_t checksum, std::span<const char> cubin);
  /// Charges each sample to the line of the instructions that it waited for.
  Lines lines_of(const std::vector<PcSample>& samples, unsigned block_width);

 private:
  struct Module {
    /// Until it is first needed.
    std::vector<char> cubin;
    std::map<std::string, Function> functions;
  };

  const Function* find(const PcSample& sample);

  std::mutex mutex_;
  std::map<std::uint64_t, Module> modules_;
};

}  // namespace meparalel
