// The fit makes the volume that lies in only one of grain and clump as small as it can, on a grid.
// Each new sphere starts where the most room is left uncovered, and a pattern search (Hooke and
// Jeeves, 1961) then moves and resizes it. Now and then all spheres get that search again.
#include "dem/shape/clump_fit.hpp"

#include "dem/mesh/cavity_view.hpp"
#include "dem/shape/moments.hpp"

namespace grainpack {
namespace {

/// Lengths are in cells.
struct FitTuning {
  /// The grain has so many cells, and so many more for each sphere, unless the grid would then
  /// have over the third.
  static constexpr double grain_cells = 1e5;
  static constexpr double cells_per_sphere = 300;
  static constexpr double most_cells = 4e6;
  /// Spheres may stick out of the grain, by up to this share of its equivalent radius.
  static constexpr double margin = 0.3;
  /// Of that radius. The smallest sphere sets the step of the packing, and of a DEM run.
  static constexpr double least_radius = 0.06;
  static constexpr double finest_move = 0.03;
  /// A sphere that adds fewer cells than this only follows the grid's own steps.
  static constexpr double least_worth = 8;
  /// One search keeps a sphere within this many of its radii from where it was.
  static constexpr double scope = 1.6;
  /// All are searched again each time that their count has grown by this factor, and so many times
  /// at the end.
  static constexpr double growth = 1.3;
  static constexpr int last_rounds = 12;
};

using Cell = std::array<Index, 3>;

/// The cells from `low` up to, and without, `high`.
struct CellBox {
  Cell low{};
  Cell high{};

  Index length(int axis) const { return high[axis] - low[axis]; }

  template <class Visit>
  void for_each(const Visit& visit) const {
    for (Index z = low[2]; z < high[2]; ++z) {
      for (Index y = low[1]; y < high[1]; ++y) {
        for (Index x = low[0]; x < high[0]; ++x) visit(Cell{x, y, z});
      }
    }
  }
};

Vec3 middle_of(const Cell& cell) { return {cell[0] + 0.5, cell[1] + 0.5, cell[2] + 0.5}; }

/// What each cell round a sphere is worth to it, summed along x.
struct RowSums {
  CellBox box;
  std::vector<float> sums;

  double worth_of(const Grain& sphere) const {
    const Vec3 centre = sphere.position;
    double worth = 0;
    CellBox rows = box;
    rows.high[0] = rows.low[0] + 1;
    rows.for_each([&](const Cell& cell) {
      const Vec3 off = middle_of(cell) - centre;
      const double squared = sphere.radius * sphere.radius - off.y * off.y - off.z * off.z;
      if (squared <= 0) return;
      const Index row = (cell[2] - box.low[2]) * box.length(1) + cell[1] - box.low[1];
      worth +=
          up_to(row, centre.x + std::sqrt(squared)) - up_to(row, centre.x - std::sqrt(squared));
    });
    return worth;
  }

  double up_to(Index row, double x) const {
    const double along = std::clamp(x - box.low[0], 0.0, box.length(0) - 1e-9);
    const float* at = &sums[row * (box.length(0) + 1) + static_cast<Index>(along)];
    return at[0] + (along - std::floor(along)) * (at[1] - at[0]);
  }
};

/// The grain in cells along its principal axes, and the spheres that cover those.
class Coverage {
 public:
  Coverage(const Cavity& grain, const Moments& moments, int most_spheres)
      : frame_(eigensystem(moments.inertia()).frame) {
    Box bounds;
    for (const auto& [a, b, c] : grain.walls) {
      for (const Vec3 corner : {a, b, c}) bounds.include(rotate(inverse(frame_), corner));
    }
    const double radius = std::cbrt(moments.volume / grain_volume(2, 3));
    const Vec3 margin = FitTuning::margin * Vec3{radius, radius, radius};
    const Vec3 extent = bounds.extent() + 2 * margin;
    corner_ = bounds.low - margin;
    spacing_ = std::cbrt(std::max(
        moments.volume / (FitTuning::grain_cells + FitTuning::cells_per_sphere * most_spheres),
        extent.x * extent.y * extent.z / FitTuning::most_cells));
    least_radius_ = FitTuning::least_radius * radius / spacing_;
    for (int axis = 0; axis < 3; ++axis)
      all_.high[axis] = static_cast<Index>(extent[axis] / spacing_) + 1;
    const CavityView inside = view(grain);
    all_.for_each([&](const Cell& cell) {
      const Vec3 point = in_mesh({middle_of(cell)}).position;
      depths_.push_back(inside.contains(point)
                            ? static_cast<float>(inside.distance(point, radius) / spacing_)
                            : -1);
    });
    rooms_ = depths_;
    covers_.resize(depths_.size());
  }

  Grain in_mesh(const Grain& sphere) const {
    return {rotate(frame_, corner_ + spacing_ * sphere.position), spacing_ * sphere.radius};
  }
  Grain in_cells(const Grain& sphere) const {
    return {(1 / spacing_) * (rotate(inverse(frame_), sphere.position) - corner_),
            sphere.radius / spacing_};
  }

  void cover(const Grain& sphere, int change) {
    around(sphere.position, sphere.radius).for_each([&](const Cell& cell) {
      if (squared_distance(middle_of(cell), sphere.position) < sphere.radius * sphere.radius)
        covers_[place(cell)] += change;
    });
  }

  /// The largest sphere that is inside the grain, and outside all that this was told of.
  Grain largest_gap() const {
    const Index best = std::ranges::max_element(rooms_) - rooms_.begin();
    return {middle_of({best % all_.high[0], best / all_.high[0] % all_.high[1],
                       best / all_.high[0] / all_.high[1]}),
            rooms_[best]};
  }
  void forget_gaps() { rooms_ = depths_; }
  void leave_out_of_gaps(const Grain& sphere, double largest_room) {
    around(sphere.position, sphere.radius + largest_room).for_each([&](const Cell& cell) {
      float& room = rooms_[place(cell)];
      if (room > 0)
        room = std::min(
            room, static_cast<float>(norm(middle_of(cell) - sphere.position) - sphere.radius));
    });
  }

  /// Moves a sphere that covers nothing yet to a better place, and returns its worth there: the
  /// cells of the grain that it would be the first to cover, less those outside the grain.
  double improve(Grain& sphere) const {
    sphere.radius = std::max(sphere.radius, least_radius_);
    const Grain start = sphere;
    const double scope = FitTuning::scope * start.radius + 2;
    const RowSums sums = row_sums(around(start.position, scope));
    double worth = sums.worth_of(sphere);
    for (double move = start.radius / 4; move > FitTuning::finest_move;) {
      const double before = worth;
      for (const Grain& way : moves()) {
        const Grain tried{sphere.position + move * way.position, sphere.radius + move * way.radius};
        if (tried.radius < least_radius_ ||
            norm(tried.position - start.position) + tried.radius > scope || !holds(tried))
          continue;
        const double tried_worth = sums.worth_of(tried);
        if (tried_worth <= worth) continue;
        worth = tried_worth;
        sphere = tried;
      }
      if (worth == before) move /= 2;
    }
    return worth;
  }

  double intersection_over_union(std::span<const Grain> spheres) {
    std::ranges::fill(covers_, 0);
    for (const Grain& sphere : spheres) cover(in_cells(sphere), 1);
    double both = 0;
    double either = 0;
    for (std::size_t k = 0; k < covers_.size(); ++k) {
      both += covers_[k] > 0 && depths_[k] >= 0 ? 1 : 0;
      either += covers_[k] > 0 || depths_[k] >= 0 ? 1 : 0;
    }
    return both / std::max(either, 1.0);
  }

 private:
  /// Along each axis, also with a change of size that keeps one side where it is.
  static const std::vector<Grain>& moves() {
    static const std::vector<Grain> all = [] {
      std::vector<Grain> ways{{{}, 1}, {{}, -1}};
      for (int axis = 0; axis < 3; ++axis) {
        for (const double sense : {-1.0, 1.0}) {
          for (const double growth : {0.0, -0.7, 0.7})
            ways.push_back({sense * unit_vector(axis), growth});
        }
      }
      return ways;
    }();
    return all;
  }

  Index place(const Cell& cell) const {
    return (cell[2] * all_.high[1] + cell[1]) * all_.high[0] + cell[0];
  }

  bool holds(const Grain& sphere) const {
    bool inside = true;
    for (int axis = 0; axis < 3; ++axis)
      inside = inside && sphere.radius <= sphere.position[axis] &&
               sphere.position[axis] + sphere.radius <= all_.high[axis];
    return inside;
  }

  CellBox around(Vec3 centre, double reach) const {
    CellBox box;
    for (int axis = 0; axis < 3; ++axis) {
      box.low[axis] =
          std::clamp<Index>(static_cast<Index>(centre[axis] - reach), 0, all_.high[axis]);
      box.high[axis] =
          std::clamp<Index>(static_cast<Index>(centre[axis] + reach) + 1, 0, all_.high[axis]);
    }
    return box;
  }

  RowSums row_sums(const CellBox& box) const {
    RowSums rows{box};
    box.for_each([&](const Cell& cell) {
      if (cell[0] == box.low[0]) rows.sums.push_back(0);
      const Index k = place(cell);
      rows.sums.push_back(rows.sums.back() + (covers_[k] > 0    ? 0.0F
                                              : depths_[k] >= 0 ? 1.0F
                                                                : -1.0F));
    });
    return rows;
  }

  Quaternion frame_;
  Vec3 corner_;
  double spacing_ = 1;
  double least_radius_ = 0;
  CellBox all_;
  /// From the grain's surface, and negative outside.
  std::vector<float> depths_;
  /// The same, or the distance from the nearest sphere if that is less.
  std::vector<float> rooms_;
  /// By how many spheres.
  std::vector<int> covers_;
};

/// Drops the spheres that others have made useless.
void improve_all(Coverage& coverage, std::vector<Grain>& spheres) {
  std::vector<Grain> kept;
  for (Grain& sphere : spheres) {
    coverage.cover(sphere, -1);
    if (coverage.improve(sphere) < FitTuning::least_worth && !kept.empty()) continue;
    coverage.cover(sphere, 1);
    kept.push_back(sphere);
  }
  spheres = std::move(kept);
}

std::vector<Grain> cover_grain(Coverage& coverage, int most_spheres) {
  std::vector<Grain> spheres;
  double next_round = 2;
  for (int tries = 0; std::ssize(spheres) < most_spheres && tries < 4 * most_spheres; ++tries) {
    const Grain gap = coverage.largest_gap();
    if (gap.radius <= 0) break;
    Grain sphere = gap;
    // It may have far to go into the grain.
    for (int search = 0; search < 3; ++search) coverage.improve(sphere);
    coverage.leave_out_of_gaps(gap, gap.radius);
    if (coverage.improve(sphere) < FitTuning::least_worth && !spheres.empty()) continue;
    coverage.cover(spheres.emplace_back(sphere), 1);
    coverage.leave_out_of_gaps(sphere, gap.radius);
    if (spheres.size() < next_round) continue;
    next_round = FitTuning::growth * spheres.size();
    for (int round = 0; round < 2; ++round) improve_all(coverage, spheres);
    coverage.forget_gaps();
    for (const Grain& each : spheres)
      coverage.leave_out_of_gaps(each, coverage.largest_gap().radius);
  }
  for (int round = 0; round < FitTuning::last_rounds; ++round) improve_all(coverage, spheres);
  return spheres;
}

/// A thin grain may get spheres that do not touch. The nearest ones are then drawn together.
void join_pieces(std::vector<Grain>& spheres) {
  constexpr double touching = 0.98;
  std::vector<double> gaps(spheres.size(), INFINITY);
  std::vector<Grain> nearest(spheres.size());
  for (std::size_t joined = 1; joined < spheres.size(); ++joined) {
    const Grain& last = spheres[joined - 1];
    for (std::size_t k = joined; k < spheres.size(); ++k) {
      const double gap =
          norm(spheres[k].position - last.position) - touching * (spheres[k].radius + last.radius);
      if (gap < gaps[k]) nearest[k] = last;
      gaps[k] = std::min(gaps[k], gap);
    }
    const auto next = std::min_element(gaps.begin() + joined, gaps.end()) - gaps.begin();
    std::swap(spheres[joined], spheres[next]);
    std::swap(gaps[joined], gaps[next]);
    std::swap(nearest[joined], nearest[next]);
    Grain& sphere = spheres[joined];
    sphere.position = sphere.position + std::max(gaps[joined], 0.0) *
                                            normalized(nearest[joined].position - sphere.position);
  }
}

Vec3 sorted_moments(const Moments& moments) {
  const Vec3 values = eigensystem(moments.inertia()).values;
  std::array sorted{values.x, values.y, values.z};
  std::ranges::sort(sorted);
  return {sorted[0], sorted[1], sorted[2]};
}

/// Large triangles are probed at several points.
void measure_distances(const Cavity& grain, ClumpFit& fit) {
  const double diameter = std::cbrt(fit.volume / grain_volume(1, 3));
  const std::size_t stride = 1 + grain.walls.size() / 50'000;
  double area = 0;
  for (std::size_t k = 0; k < grain.walls.size(); k += stride) {
    const auto& [a, b, c] = grain.walls[k];
    const double own_area = norm(area_vector(grain.walls[k]));
    const int cuts = 1 + static_cast<int>(30 * std::sqrt(own_area) / diameter);
    for (int i = 0; i < cuts; ++i) {
      for (int j = 0; i + j < cuts; ++j) {
        const Vec3 point = a + (i + 1.0 / 3) / cuts * (b - a) + (j + 1.0 / 3) / cuts * (c - a);
        double distance = INFINITY;
        for (const Grain& sphere : fit.spheres)
          distance = std::min(distance, norm(point - sphere.position) - sphere.radius);
        fit.mean_distance += 2 * own_area / (cuts * (cuts + 1)) * std::abs(distance) / diameter;
        fit.most_distance = std::max(fit.most_distance, std::abs(distance) / diameter);
      }
    }
    area += own_area;
  }
  fit.mean_distance /= area;
}

}  // namespace

ClumpFit fit_clump(const Cavity& grain, int most_spheres) {
  // Moments about a far origin would lose their digits.
  const Vec3 origin = grain.bounds.low;
  std::vector<Triangle> surface;
  surface.reserve(grain.walls.size());
  for (const auto& [a, b, c] : grain.walls) surface.push_back({a - origin, c - origin, b - origin});
  const Moments wanted = moments_of_surface(surface);
  Coverage coverage(grain, wanted, most_spheres);
  ClumpFit fit{cover_grain(coverage, most_spheres), wanted.volume};
  if (fit.spheres.empty()) return fit;
  join_pieces(fit.spheres);
  std::ranges::stable_sort(fit.spheres, std::greater(), &Grain::radius);

  for (Grain& sphere : fit.spheres)
    sphere = {coverage.in_mesh(sphere).position - origin, coverage.in_mesh(sphere).radius};
  const Moments found = moments_of_union(fit.spheres, 3);
  const double factor = std::cbrt(wanted.volume / found.volume);
  for (Grain& sphere : fit.spheres)
    sphere = {origin + found.centroid() + factor * (sphere.position - found.centroid()),
              factor * sphere.radius};
  for (int axis = 0; axis < 3; ++axis)
    fit.inertia_ratios[axis] =
        factor * factor * sorted_moments(found)[axis] / sorted_moments(wanted)[axis];
  fit.intersection_over_union = coverage.intersection_over_union(fit.spheres);
  measure_distances(grain, fit);
  return fit;
}

}  // namespace grainpack
