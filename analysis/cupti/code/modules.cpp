#include "analysis/cupti/code/modules.hpp"

#include <utility>

#include "analysis/cupti/code/sass.hpp"

namespace meparalel {
namespace {

/// The samples of one function, on their way to its lines.
class Blame {
 public:
  Blame(const Function& function, bool warps_are_rows)
      : function_(function), code_(decode(function.code, warps_are_rows)), costs_(code_.size()) {}

  void add(const PcSample& sample) {
    const auto causes = causes_of(code_, sample.offset / instruction_bytes, sample.stall);
    for (const std::size_t cause : causes)
      costs_[cause].add(sample.stall, code_[cause].opcode, sample.warps / causes.size());
  }

  void add_to(Lines& lines) {
    for (std::size_t place = 0; place < costs_.size(); ++place) {
      if (costs_[place].total() > 0) charge(lines, place, costs_[place], 1, 0);
    }
  }

 private:
  /// The toolkit's subroutines call each other no deeper than this.
  static constexpr int deepest_call = 4;

  /// A subroutine without lines is charged to its calls, by how often the warps were met at each.
  void charge(Lines& lines, std::size_t place, const LineCost& cost, double share, int depth) {
    const auto after = function_.subroutines.upper_bound(place * instruction_bytes);
    if (after != function_.subroutines.begin() && std::prev(after)->second &&
        depth < deepest_call) {
      const auto [calls, is_new] = calls_.try_emplace(std::prev(after)->first);
      if (is_new) calls->second = calls_to(function_.code, calls->first);
      // A call that was never met may still have been made.
      const auto weight = [&](std::size_t call) { return costs_[call].total() + 0.01; };
      double all = 0;
      for (const std::size_t call : calls->second) all += weight(call);
      for (const std::size_t call : calls->second)
        charge(lines, call, cost, share * weight(call) / all, depth + 1);
      if (all > 0) return;
    }
    line_at(lines, function_.source_at(place * instruction_bytes)).add(cost, share);
  }

  const Function& function_;
  std::vector<Instruction> code_;
  std::vector<LineCost> costs_;
  /// By the offsets of their subroutines.
  std::map<std::uint64_t, std::vector<std::size_t>> calls_;
};

}  // namespace

void Modules::add(std::uint64_t checksum, std::span<const char> cubin) {
  const std::lock_guard lock(mutex_);
  const auto [module, is_new] = modules_.try_emplace(checksum);
  if (is_new) module->second.cubin.assign(cubin.begin(), cubin.end());
}

const Function* Modules::find(const PcSample& sample) {
  const auto found = modules_.find(sample.module);
  if (found == modules_.end()) return nullptr;
  Module& module = found->second;
  if (!module.cubin.empty()) module.functions = functions_in(std::exchange(module.cubin, {}));
  const auto function = module.functions.find(sample.function);
  return function != module.functions.end() ? &function->second : nullptr;
}

Lines Modules::lines_of(const std::vector<PcSample>& samples, unsigned block_width) {
  const std::lock_guard lock(mutex_);
  Lines lines;
  std::map<const Function*, Blame> blames;
  for (const PcSample& sample : samples) {
    const Function* function = find(sample);
    if (function == nullptr || sample.offset + instruction_bytes > function->code.size()) {
      line_at(lines, {}).add(sample.stall, Opcode::other, sample.warps);
      continue;
    }
    blames.try_emplace(function, *function, block_width % 32 == 0).first->second.add(sample);
  }
  for (auto& entry : blames) entry.second.add_to(lines);
  return lines;
}

}  // namespace meparalel
