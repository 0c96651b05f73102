#include "analysis/core/recording/nvtx_ranges.hpp"

#include <algorithm>
#include <set>

#include "analysis/core/profile.hpp"

namespace meparalel {
namespace {

/// More names than this that differ only in their numbers are the turns of a loop.
constexpr std::size_t most_numbered_stages = 8;
/// A span holds what is queued at its very end, so one that must not ends this much earlier.
constexpr double clock_step = 1e-8;

std::string without_numbers(const std::string& name) {
  std::string plain;
  for (const char letter : name) {
    const bool is_digit = letter >= '0' && letter <= '9';
    if (!is_digit || !plain.ends_with('#')) plain += is_digit ? '#' : letter;
  }
  return plain;
}

void join_numbered_names(std::vector<NvtxRange>& ranges) {
  std::map<std::string, std::set<std::string>> names;
  for (const NvtxRange& range : ranges) names[without_numbers(range.name)].insert(range.name);
  for (NvtxRange& range : ranges) {
    std::string plain = without_numbers(range.name);
    if (names[plain].size() > most_numbered_stages) range.name = std::move(plain);
  }
}

/// The ranges are in the order of their begins.
void keep_busiest_thread(std::vector<NvtxRange>& ranges, const std::vector<Operation>& operations) {
  const auto queued_before = [&](double time) {
    return std::ranges::lower_bound(operations, time, {}, &Operation::queued) - operations.begin();
  };
  struct Held {
    std::ptrdiff_t operations = 0;
    double until = 0;
  };
  std::map<std::uint64_t, Held> threads;
  for (const NvtxRange& range : ranges) {
    Held& held = threads[range.thread];
    const double begin = std::max(held.until, range.time.begin);
    held.until = std::max(begin, range.time.end);
    held.operations += queued_before(held.until) - queued_before(begin);
  }
  const auto busiest =
      std::ranges::max_element(threads, {}, [](const auto& one) { return one.second.operations; });
  std::erase_if(ranges, [&](const NvtxRange& range) {
    return range.thread != busiest->first || busiest->second.operations == 0;
  });
}

class SpanWriter {
 public:
  SpanWriter(Trace& trace, double begin) : trace_(trace), done_(begin) {
    // No range of the window holds the work that was queued before it.
    if (trace.operations.front().queued <= begin)
      write(trace.place_of(stage::unranged), begin + clock_step, false);
  }

  void enter(const NvtxRange& range) {
    advance(range.time.begin);
    open_.push_back({trace_.place_of(range.name), range.time.end});
  }

  void advance(double time) {
    for (; !open_.empty(); open_.pop_back()) {
      Open& inner = open_.back();
      if (write(inner.name, std::min(inner.end, time), inner.resumed)) inner.resumed = true;
      if (inner.end > time) return;
    }
    const auto outside = [&](std::string_view name, double end) {
      if (end > done_) write(trace_.place_of(name), end, false);
    };
    outside(stage::before_gpu, std::min(time, trace_.operations.front().queued - clock_step));
    outside(stage::unranged, std::min(time, trace_.operations.back().returned));
    outside(stage::after_gpu, time);
  }

 private:
  struct Open {
    std::size_t name = 0;
    double end = 0;
    bool resumed = false;
  };

  bool write(std::size_t name, double end, bool resumed) {
    if (end <= done_) return false;
    trace_.spans.push_back({.name = name, .begin = done_, .end = end, .resumed = resumed});
    done_ = end;
    return true;
  }

  Trace& trace_;
  double done_;
  std::vector<Open> open_;
};

}  // namespace

void add_nvtx_spans(Trace& trace, std::vector<NvtxRange> ranges, double begin) {
  std::erase_if(ranges, [&](const NvtxRange& range) {
    return range.time.end <= begin || range.time.begin >= trace.seconds;
  });
  std::ranges::sort(ranges, {}, [](const NvtxRange& range) {
    return std::pair{range.time.begin, -range.time.end};
  });
  keep_busiest_thread(ranges, trace.operations);
  if (ranges.empty()) return;
  join_numbered_names(ranges);
  SpanWriter writer(trace, begin);
  for (const NvtxRange& range : ranges) writer.enter(range);
  writer.advance(trace.seconds);
  trace.from_nvtx = true;
}

}  // namespace meparalel
