// The charts of a profile. Their size does not grow with the length of the run.
#pragma once

#include "analysis/core/plot.hpp"
#include "analysis/core/profile.hpp"

namespace meparalel {

/// A place in the palette, for a place in `Profile::stages`. Grey is for no stage, and yellow is
/// too pale for a dot.
constexpr std::size_t stage_color(std::size_t stage) {
  return stage % 8 < 6 ? stage % 8 : stage % 8 + 2;
}

/// In a chart, the shorter stages beyond these share one row.
inline constexpr std::size_t most_stage_rows = 16;
/// More dots than these hide each other, and the roof.
inline constexpr std::size_t most_roofline_stages = 30;

/// A row for each stage and, with a trace, for the GPU's kernels, copies and idle time, and for
/// each stream if the window has several.
Svg draw_timeline(const Profile& profile, const Period& window);

/// The part of the run that holds its iterations, or else its work on the GPU.
std::optional<Period> working_period(const Profile& profile);

/// None if no stage can be placed.
std::optional<Plot> roofline_plot(const Profile& profile);

enum class Along { iterations, time };

Plot cost_plot(const Trace& trace, Along along);
/// As places in `Trace::names`: the quantity that ends the run, and then the one that most
/// iterations work towards, if that is another.
std::vector<std::size_t> criteria_of(const Trace& trace);
Plot criterion_plot(const Trace& trace, std::size_t criterion);
Plot inner_iterations_plot(const Trace& trace);

}  // namespace meparalel
