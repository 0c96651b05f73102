#include "analysis/core/point_labels.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <set>

#include "analysis/core/svg.hpp"

namespace meparalel::svg {
namespace {

/// Both are from the rim of a dot.
constexpr double dot_margin = 2;
constexpr double nearest_label = 4;
constexpr double label_height = 14;
/// With more numbers than this, the texts that are left are a thicket.
constexpr double most_numbered_share = 0.15;

bool overlap(const Box& a, const Box& b) {
  return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
}

bool is_inside(const Box& box, const Box& frame) {
  return box.left >= frame.left && box.right <= frame.right && box.top >= frame.top &&
         box.bottom <= frame.bottom;
}

/// What a label must keep off.
struct Obstacles {
  std::vector<Box> dots;
  std::vector<Box> labels;
  /// The lines from dots to their labels, in small steps.
  std::vector<Box> leaders;
};

bool hits(const Box& box, const std::vector<Box>& others) {
  return std::ranges::any_of(others, [&](const Box& other) { return overlap(box, other); });
}

std::vector<Box> leader_steps(const Labelled& point, const Box& box) {
  const double across = std::clamp(point.x, box.left, box.right) - point.x;
  const double down = std::clamp(point.y, box.top, box.bottom) - point.y;
  const int count = static_cast<int>(std::hypot(across, down) / 4);
  std::vector<Box> steps;
  for (int step = 2; step < count; ++step) {
    const double x = point.x + across * step / count;
    const double y = point.y + down * step / count;
    steps.push_back({x - 1, y - 1, x + 1, y + 1});
  }
  return steps;
}

std::optional<Box> free_place(const Labelled& point, const Obstacles& taken, const Box& frame) {
  constexpr std::array<std::array<int, 2>, 8> directions{
      {{1, 0}, {-1, 0}, {0, -1}, {0, 1}, {1, -1}, {1, 1}, {-1, -1}, {-1, 1}}};
  const double half = text_width(point.text) / 2;
  for (int ring = 0; ring < 12; ++ring) {
    const double gap = point.radius + nearest_label + 9 * ring;
    for (const auto& [across, down] : directions) {
      const double x = point.x + across * (gap + half);
      const double y = point.y + down * (gap + label_height / 2);
      const Box box{x - half, y - label_height / 2, x + half, y + label_height / 2};
      // Two numbers that touched would read as one.
      const Box spaced{box.left - 4, box.top, box.right + 4, box.bottom};
      if (is_inside(box, frame) && !hits(spaced, taken.labels) && !hits(box, taken.dots) &&
          !hits(box, taken.leaders) &&
          std::ranges::none_of(leader_steps(point, box),
                               [&](const Box& step) { return hits(step, taken.labels); })) {
        return box;
      }
    }
  }
  return std::nullopt;
}

std::string label_in(const Box& box, const Labelled& point) {
  const double x = std::clamp(point.x, box.left, box.right);
  const double y = std::clamp(point.y, box.top, box.bottom);
  const char* anchor = x == box.left ? "start" : x == box.right ? "end" : "middle";
  std::string text = text_at(x, (box.top + box.bottom) / 2, anchor, point.text);
  const bool is_far = std::hypot(x - point.x, y - point.y) > point.radius + nearest_label + 1;
  if (!is_far) return text;
  const double rim = point.radius / std::hypot(x - point.x, y - point.y);
  return segment(std::lerp(point.x, x, rim), std::lerp(point.y, y, rim), x, y, "#9aa3ad") + text;
}

/// Adds the texts of some of the points to `markup`. Returns those that found no place.
std::vector<std::size_t> place_texts(const std::vector<Labelled>& points,
                                     const std::vector<std::size_t>& order, const Box& frame,
                                     std::string& markup) {
  Obstacles taken;
  for (const Labelled& p : points) {
    const double reach = p.radius + dot_margin;
    taken.dots.push_back({p.x - reach, p.y - reach, p.x + reach, p.y + reach});
  }
  std::vector<std::size_t> left_out;
  for (const std::size_t k : order) {
    if (const std::optional<Box> box = free_place(points[k], taken, frame)) {
      taken.labels.push_back(*box);
      std::ranges::copy(leader_steps(points[k], *box), std::back_inserter(taken.leaders));
      markup += label_in(*box, points[k]);
    } else {
      left_out.push_back(k);
    }
  }
  return left_out;
}

}  // namespace

PointLabels point_labels(const std::vector<Labelled>& points, const Box& frame) {
  std::vector<std::size_t> labelled;
  for (std::size_t k = 0; k < points.size(); ++k) {
    if (!points[k].text.empty()) labelled.push_back(k);
  }
  std::set<std::size_t> numbered;
  while (true) {
    PointLabels labels;
    std::vector<Labelled> shown = points;
    for (const std::size_t k : numbered) {
      labels.key.push_back(points[k].text);
      shown[k].text = std::to_string(labels.key.size());
    }
    // Numbers are for the dots in crowds, so they choose their places first.
    std::vector<std::size_t> order = labelled;
    std::stable_partition(order.begin(), order.end(),
                          [&](std::size_t k) { return numbered.contains(k); });
    for (const std::size_t k : place_texts(shown, order, frame, labels.markup)) numbered.insert(k);
    if (numbered.size() == labels.key.size()) return labels;
    if (numbered.size() > most_numbered_share * labelled.size()) {
      numbered.insert(labelled.begin(), labelled.end());
    }
  }
}

}  // namespace meparalel::svg
