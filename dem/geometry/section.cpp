#include "dem/geometry/section.hpp"

#include <algorithm>

namespace grainpack {

void Section::add(Edge edge) {
  edge.from = std::max(edge.from, left_);
  edge.to = std::min(edge.to, right_);
  edge.region = is_kept_.size() - 1;
  if (edge.from < edge.to) edges_.push_back(edge);
}

void Section::add_line(Vec3 from, Vec3 to) {
  if (from.x > to.x) std::swap(from, to);
  if (from.x < to.x) add({from.x, to.x, from.x, from.y, (to.y - from.y) / (to.x - from.x), 0});
}

void Section::add_circle(Vec3 centre, double radius) {
  for (const double half : {-radius, radius})
    add({centre.x - radius, centre.x + radius, centre.x, centre.y, 0, half});
}

double Section::Edge::area_under(double left, double right) const {
  const double flat = (right - left) * (y + slope * ((left + right) / 2 - x));
  if (radius == 0) return flat;
  const auto sector = [&](double at) {
    const double out = at - x;
    const double height = std::sqrt(std::max((radius - out) * (radius + out), 0.0));
    return (out * height + radius * radius * std::atan2(out, height)) / 2;
  };
  return flat + std::copysign(sector(right) - sector(left), radius);
}

std::vector<double> Section::strip_ends() const {
  std::vector<double> ends;
  const auto cross_edges = [&](const Edge& a, const Edge& b) {
    const auto note = [&](double x) {
      if (std::max(a.from, b.from) < x && x < std::min(a.to, b.to)) ends.push_back(x);
    };
    if (b.radius == 0) {
      if (a.slope != b.slope) note(b.x + (b.y - a.y - a.slope * (b.x - a.x)) / (a.slope - b.slope));
      return;
    }
    // Two circles cross on a line too. This is its normal, and how far it is from b's centre.
    const Vec3 apart{a.x - b.x, a.y - b.y, 0};
    if (a.radius != 0 && apart == Vec3{}) return;
    const Vec3 normal = a.radius == 0 ? Vec3{-a.slope, 1, 0} : apart;
    const double length = norm(normal);
    const double distance =
        (a.radius == 0 ? dot(apart, normal)
                       : (length * length + b.radius * b.radius - a.radius * a.radius) / 2) /
        length;
    if (std::abs(distance) > std::abs(b.radius)) return;
    const double half_chord = std::sqrt((b.radius - distance) * (b.radius + distance));
    for (const double sense : {-1.0, 1.0})
      note(b.x + (distance * normal.x + sense * half_chord * normal.y) / length);
  };
  for (const Edge& edge : edges_) {
    ends.insert(ends.end(), {edge.from, edge.to});
    for (auto other = edges_.begin(); other->region < edge.region; ++other) {
      if (other->to <= edge.from || edge.to <= other->from) continue;
      edge.radius == 0 ? cross_edges(edge, *other) : cross_edges(*other, edge);
    }
  }
  std::ranges::sort(ends);
  ends.erase(std::unique(ends.begin(), ends.end()), ends.end());
  return ends;
}

double Section::area() const {
  const std::vector<double> ends = strip_ends();
  std::vector<Edge> waiting = edges_;
  std::ranges::sort(waiting, std::greater(), &Edge::from);
  std::vector<Edge> active;
  std::vector<std::pair<double, std::size_t>> levels;
  std::vector<bool> is_inside;
  double sum = 0;
  for (std::size_t k = 1; k < ends.size(); ++k) {
    for (; !waiting.empty() && waiting.back().from < ends[k]; waiting.pop_back())
      active.push_back(waiting.back());
    std::erase_if(active, [&](const Edge& edge) { return edge.to < ends[k]; });
    levels.clear();
    for (const Edge& edge : active)
      levels.emplace_back(edge.area_under(ends[k - 1], ends[k]), edge.region);
    std::ranges::sort(levels);

    // From below, counting the regions on whose wrong side the way is.
    is_inside.assign(is_kept_.size(), false);
    auto faults = std::count(is_kept_.begin(), is_kept_.end(), true);
    for (std::size_t level = 0; level + 1 < levels.size(); ++level) {
      const std::size_t region = levels[level].second;
      is_inside[region].flip();
      faults += is_inside[region] == is_kept_[region] ? -1 : 1;
      if (faults == 0) sum += levels[level + 1].first - levels[level].first;
    }
  }
  return sum;
}

}  // namespace grainpack
