#include "analysis/core/point_labels.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include "analysis/core/svg.hpp"

namespace meparalel::svg {
namespace {

constexpr double dot_reach = 5;
constexpr double nearest_label = 7;
constexpr double label_height = 14;

bool overlap(const Box& a, const Box& b) {
  return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
}

bool is_inside(const Box& box, const Box& frame) {
  return box.left >= frame.left && box.right <= frame.right && box.top >= frame.top &&
         box.bottom <= frame.bottom;
}

std::optional<Box> free_place(const Labelled& point, const std::vector<Box>& taken,
                              const Box& frame) {
  constexpr std::array<std::array<int, 2>, 8> directions{
      {{1, 0}, {-1, 0}, {0, -1}, {0, 1}, {1, -1}, {1, 1}, {-1, -1}, {-1, 1}}};
  const double half = letter_width * point.text.size() / 2;
  for (int ring = 0; ring < 12; ++ring) {
    const double gap = nearest_label + 9 * ring;
    for (const auto& [across, down] : directions) {
      const double x = point.x + across * (gap + half);
      const double y = point.y + down * (gap + label_height / 2);
      const Box box{x - half, y - label_height / 2, x + half, y + label_height / 2};
      const auto is_hit = [&](const Box& other) { return overlap(box, other); };
      if (is_inside(box, frame) && std::ranges::none_of(taken, is_hit)) return box;
    }
  }
  return std::nullopt;
}

std::string label_in(const Box& box, const Labelled& point) {
  const double x = std::clamp(point.x, box.left, box.right);
  const double y = std::clamp(point.y, box.top, box.bottom);
  const char* anchor = x == box.left ? "start" : x == box.right ? "end" : "middle";
  const std::string text = text_at(x, (box.top + box.bottom) / 2, anchor, point.text);
  const bool is_far = std::hypot(x - point.x, y - point.y) > nearest_label + 1;
  return is_far ? segment(point.x, point.y, x, y, "#9aa3ad") + text : text;
}

}  // namespace

std::string point_labels(const std::vector<Labelled>& points, const Box& frame) {
  std::vector<Box> taken;
  taken.reserve(2 * points.size());
  for (const Labelled& p : points) {
    taken.push_back({p.x - dot_reach, p.y - dot_reach, p.x + dot_reach, p.y + dot_reach});
  }
  std::string markup;
  for (const Labelled& point : points) {
    if (point.text.empty()) continue;
    if (const std::optional<Box> box = free_place(point, taken, frame)) {
      taken.push_back(*box);
      markup += label_in(*box, point);
    }
  }
  return markup;
}

}  // namespace meparalel::svg
