#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "analysis/core/charts/charts.hpp"
#include "analysis/core/profile_report.hpp"
#include "analysis/core/svg.hpp"
#include "analysis/core/timeline/periods.hpp"

namespace meparalel {
namespace {

/// The less busy streams beyond these share one row, so that the whole chart fits a screen.
constexpr std::size_t most_stream_rows = 12;
constexpr int bar_height = 16;

struct Lane {
  std::string name;
  std::size_t color = 0;
  std::vector<Period> periods;
  /// It shows the time outside its periods.
  bool inverted = false;
  /// Drawn over the periods, as copies.
  std::vector<Period> transfers;
};

std::vector<Lane> stage_lanes(const Profile& profile, const Period& window) {
  const Labels labels = labels_of(profile);
  std::vector<Lane> lanes;
  lanes.reserve(profile.stages.size());
  for (const StageProfile& stage : profile.stages) {
    lanes.push_back({labels(stage.name), stage_color(lanes.size())});
  }
  const std::vector<std::size_t> by_length = stages_by_time(profile);
  std::vector<std::size_t> lane_of(lanes.size(), lanes.size());
  for (std::size_t rank = 0; rank < std::min(most_stage_rows, lanes.size()); ++rank) {
    lane_of[by_length[rank]] = by_length[rank];
  }
  lanes.push_back({"(other stages)", svg::grey});
  Lane outside{.name = "(no stage)", .color = svg::grey, .inverted = true};
  for (const Stretch& stretch : profile.timeline) {
    if (stretch.end <= window.begin || stretch.begin >= window.end) continue;
    lanes[lane_of[stretch.stage]].periods.push_back({stretch.begin, stretch.end});
    outside.periods.push_back({stretch.begin, stretch.end});
  }
  std::erase_if(lanes, [](const Lane& lane) { return lane.periods.empty(); });
  if (profile.trace.is_staged()) lanes.push_back(std::move(outside));
  return lanes;
}

std::vector<Lane> gpu_lanes(const Trace& trace) {
  if (trace.method == Method::timers) return {};
  Lane computing{"GPU kernels", svg::blue};
  Lane copying{"GPU copies", svg::red};
  Lane idle{.name = "GPU idle", .color = svg::grey, .inverted = true};
  for (const Operation& operation : trace.operations) {
    const Period time{operation.begin, operation.end};
    (operation.is_transfer() ? copying : computing).periods.push_back(time);
    idle.periods.push_back(time);
  }
  for (const Period& starting : start_up_times(trace)) idle.periods.push_back(starting);
  return {computing, copying, idle};
}

/// In the order of their numbers. None if the window has only one stream.
std::vector<Lane> stream_lanes(const Trace& trace, const Period& window) {
  const auto seconds_within = [&](const Operation& operation) {
    return std::min(operation.end, window.end) - std::max(operation.begin, window.begin);
  };
  std::map<int, double> busy;
  for (const Operation& operation : trace.operations) {
    if (seconds_within(operation) > 0) busy[operation.stream] += seconds_within(operation);
  }
  if (busy.size() < 2) return {};

  std::vector<std::pair<int, double>> shown(busy.begin(), busy.end());
  if (shown.size() > most_stream_rows + 1) {
    std::ranges::stable_sort(shown, {}, [](const auto& stream) { return -stream.second; });
    shown.resize(most_stream_rows);
    std::ranges::sort(shown);
  }
  std::vector<Lane> lanes;
  std::map<int, std::size_t> lane_of;
  for (const auto& [stream, seconds] : shown) {
    lane_of[stream] = lanes.size();
    lanes.push_back({fmt::format("Stream {}", stream), svg::blue});
  }
  if (shown.size() < busy.size()) {
    lanes.push_back({fmt::format("({} other streams)", busy.size() - shown.size()), svg::blue});
  }
  for (const Operation& operation : trace.operations) {
    if (!(seconds_within(operation) > 0)) continue;
    const auto own = lane_of.find(operation.stream);
    Lane& lane = own != lane_of.end() ? lanes[own->second] : lanes.back();
    lane.periods.push_back({operation.begin, operation.end});
    if (operation.is_transfer()) lane.transfers.push_back(lane.periods.back());
  }
  return lanes;
}

/// The share of each pixel's time that any of the periods covers.
std::vector<double> coverage(std::vector<Period> periods, const Period& window, int pixels) {
  std::ranges::sort(periods, {}, &Period::begin);
  const double scale = pixels / (window.end - window.begin);
  std::vector<double> shares(pixels);
  double done = 0;
  for (const Period& period : periods) {
    const double begin = std::max((period.begin - window.begin) * scale, done);
    const double end = std::min<double>((period.end - window.begin) * scale, pixels);
    if (!(end > begin)) continue;
    for (int pixel = static_cast<int>(begin); pixel < end; ++pixel) {
      shares[pixel] += std::min(end, pixel + 1.0) - std::max<double>(begin, pixel);
    }
    done = end;
  }
  return shares;
}

/// One outline, whose height at each pixel is the share of its time.
std::string lane_bars(const Lane& lane, const Period& window, int left, int right, double base) {
  std::string outline;
  int x = left;
  long last = 0;
  for (const double covered : coverage(lane.periods, window, right - left)) {
    // Work shows however short it is.
    const long height = lane.inverted ? std::lround(bar_height * (1 - covered))
                                      : std::lround(std::ceil(bar_height * covered - 1e-6));
    if (height != last) outline += fmt::format("H{}v{}", x, last - height);
    last = height;
    x += 1;
  }
  return fmt::format(R"(<path d="M{} {:.0f}{}H{}v{}z" fill="{}"/>)", left, base, outline, right,
                     last, svg::color(lane.color));
}

/// Round ticks inside the window, whose own ends close the axis.
std::vector<Tick> ticks_within(double begin, double end) {
  std::vector<Tick> inside = ticks({}, {begin, end});
  std::erase_if(inside, [&](const Tick& tick) { return tick.value < begin || tick.value > end; });
  inside.insert(inside.begin(), {begin});
  inside.push_back({end});
  return inside;
}

}  // namespace

Svg draw_timeline(const Profile& profile, const Period& window) {
  const std::array groups{stage_lanes(profile, window), gpu_lanes(profile.trace),
                          stream_lanes(profile.trace, window)};
  double widest = 0;
  for (const std::vector<Lane>& lanes : groups) {
    for (const Lane& lane : lanes) widest = std::max(widest, svg::text_width(lane.name));
  }
  const int left = static_cast<int>(20 + widest);
  const int right = static_cast<int>(svg::full_width - 36);

  std::string rows;
  double base = 0;
  for (const std::vector<Lane>& lanes : groups) {
    if (base > 0 && !lanes.empty()) base += svg::line_height / 2;
    for (const Lane& lane : lanes) {
      base += svg::line_height;
      rows += svg::text_at(left - 8, base - bar_height / 2.0, "end", lane.name) +
              svg::segment(left, base, right, base, svg::grid_ink) +
              lane_bars(lane, window, left, right, base);
      if (lane.transfers.empty()) continue;
      rows += lane_bars({.color = svg::red, .periods = lane.transfers}, window, left, right, base);
    }
  }
  const bool is_short = window.end < 2;
  const double unit = is_short ? 1e-3 : 1;
  const svg::Ruler x{Scale::linear, ticks_within(window.begin / unit, window.end / unit),
                     static_cast<double>(left), static_cast<double>(right)};
  return svg::finish(svg::full_width, base + 52,
                     svg::bottom_axis(x, is_short ? "Time (ms)" : "Time (s)", 0, base + 6) + rows);
}

std::optional<Period> working_period(const Profile& profile) {
  const Trace& trace = profile.trace;
  Period period;
  if (trace.marks.size() > 1) {
    // No mark tells when the first iteration began, so it is given the length of the second.
    period = {std::max(2 * trace.marks[0].time - trace.marks[1].time, 0.0),
              trace.marks.back().time};
  } else if (!trace.operations.empty()) {
    period = {trace.operations.front().queued,
              std::ranges::max(trace.operations, {}, &Operation::end).end};
  }
  return period.end > period.begin ? std::optional(period) : std::nullopt;
}

}  // namespace meparalel
