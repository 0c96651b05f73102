#include "dem/view/picture/depth_buffer.hpp"

#include "dem/shape/convex_sight.hpp"
#include "lm_optimizer/exec/for_each.hpp"

namespace grainpack {
namespace {

/// Of samples. A band stays in the cache while its grains are drawn, and belongs to one thread.
constexpr int band_rows = 64;

/// A band is as many tiles high as a tile is samples.
constexpr int tile_side = 8;
static_assert(band_rows == tile_side * tile_side);

/// Nine samples a pixel, where they take little time.
int fineness_for(const PictureScene& scene, PixelRect area) {
  // Each sample of a polyhedron looks at all its faces.
  const bool has_faces = scene.packing.is_convex() && !scene.packing.shapes.front()->faces.empty();
  return !has_faces && 1.0 * area.width * area.height <= 3e6 &&
                 scene.grains.size() + scene.links.size() <= 200'000
             ? 3
             : 2;
}

/// Items by the bands that they reach into.
class BandLists {
 public:
  explicit BandLists(int rows) : lists_(lm::divide_up(rows, band_rows)) {}

  void add(std::size_t item, const Box& box) {
    const double last = std::min(box.high.y / band_rows, lists_.size() - 1.0);
    for (auto band = static_cast<int>(std::clamp(box.low.y / band_rows, 0.0, 1.0 * lists_.size()));
         band <= last; ++band)
      lists_[band].emplace_back(static_cast<float>(-box.high.z), static_cast<std::uint32_t>(item));
  }
  /// The nearest come first, so that most of the others fail the test of depth at once.
  const std::vector<std::pair<float, std::uint32_t>>& sorted(Index band) {
    std::ranges::sort(lists_[band]);
    return lists_[band];
  }

 private:
  std::vector<std::vector<std::pair<float, std::uint32_t>>> lists_;
};

Box box_round(Vec3 centre, double reach) {
  return {centre - Vec3{reach, reach, reach}, centre + Vec3{reach, reach, reach}};
}

}  // namespace

/// Some rows of the buffer. A line of sight is `start + height * sight_`, in the bed's lengths.
class DepthBuffer::Band {
 public:
  Band(DepthBuffer& buffer, Index first, Index last)
      : buffer_(buffer),
        scene_(buffer.scene_),
        cell_(scene_.packing.container.bounds),
        rows_{{0, 1.0 * first, -infinity}, {buffer.width_ - 1.0, last - 1.0, infinity}},
        sight_((1 / buffer.scale_) * scene_.camera.toward),
        covered_(lm::divide_up(buffer.width_, tile_side) * tile_side) {}

  /// Grains must come in the order of their nearest points.
  void draw_grain(const PlacedGrain& grain) {
    const Packing& packing = scene_.packing;
    const Vec3 centre = buffer_.place(grain.centre);
    const double radius = buffer_.scale_ * grain.reach;
    if (is_covered(box_round(centre, radius))) return;
    const double beyond = scene_.depth_in_cut(grain.centre);
    // What shows through the pores of a section that faces the viewer would pass for a part of it.
    if (beyond > grain.reach || (beyond < -grain.reach && scene_.faces_section())) return;
    const bool is_trimmed = scene_.ends_at_periods && !is_clear_of_periods(grain);
    const bool is_whole = beyond < -grain.reach && !is_trimmed && !scene_.is_flat();
    const bool is_convex = packing.is_convex();
    const auto top = static_cast<float>(centre.z + radius);
    for_samples(box_round(centre, radius), [&](int x, int y, DepthSample& sample) {
      if (sample.height >= top) return;
      const Vec3 offset{x - centre.x, y - centre.y, 0};
      const double squared = radius * radius - dot(offset, offset);
      if (squared <= 0) return;
      const double half = std::sqrt(squared);
      if (is_whole && !is_convex) {
        return put(sample, centre.z + half, (1 / radius) * offset, SeenPart::grain, grain.row);
      }
      const Vec3 start = start_at(x, y);
      Chord chord{centre.z - half, centre.z + half,
                  start + (centre.z + half) * sight_ - grain.centre};
      if (is_convex) chord = through_convex(packing.bodies[grain.row], start - grain.centre);
      const double uncut = chord.leave;
      if (is_trimmed) trim_to_cell(chord, start, cell_.periodic);
      if (!is_whole) cut(chord, start);
      put(sample, chord, SeenPart::grain, grain.row, chord.leave < uncut);
    });
  }

  /// A rod with round ends, or a flat stroke over the grains of a flat picture or a section.
  void draw_link(const ChainLink& link) {
    const Vec3 from = buffer_.place(link.from);
    const Vec3 run = buffer_.place(link.to) - from;
    const double radius = link_radius(buffer_, link);
    const double squared_run = run.x * run.x + run.y * run.y;

    const auto level = static_cast<std::uint32_t>(
        std::lround(link.force / scene_.largest_force * DepthSample::force_levels));
    for_samples(box_of_link(buffer_, link), [&](int x, int y, DepthSample& sample) {
      const Vec3 to_sample{x - from.x, y - from.y, 0};
      const double along =
          squared_run > 0 ? std::clamp(dot(to_sample, run) / squared_run, 0.0, 1.0) : 0;
      const Vec3 offset{to_sample.x - along * run.x, to_sample.y - along * run.y, 0};
      const double squared = radius * radius - dot(offset, offset);
      if (squared <= 0) return;
      const double height = from.z + along * run.z;
      if (scene_.is_solid())
        return put(sample, height + std::sqrt(squared), (1 / radius) * offset, SeenPart::link,
                   level);
      Chord within{height - radius, height + radius};
      trim_to_cell(within, start_at(x, y), cell_.periodic);
      if (within.enter >= within.leave ||
          (sample.seen() == SeenPart::link && sample.owner >= level))
        return;
      sample = {std::max(sample.height, static_cast<float>(height)), level,
                static_cast<std::uint32_t>(SeenPart::link), 1};
    });
  }

  void draw_obstacle(std::uint32_t number, const std::vector<Triangle>& facets) {
    const Obstacle& obstacle = scene_.obstacles[number];
    if (obstacle.solid) return draw_mesh(number, facets);
    const Vec3 inverse =
        (1 / obstacle.radius) * Vec3{1, 1, obstacle.kind == ObstacleKind::sphere ? 1.0 : 0.0};
    const Vec3 centre{obstacle.core.low.x, obstacle.core.low.y,
                      obstacle.kind == ObstacleKind::sphere ? obstacle.core.low.z : 0};
    for_samples(box_of_obstacle(buffer_, obstacle), [&](int x, int y, DepthSample& sample) {
      const Vec3 start = start_at(x, y);
      Chord chord = whole_line;
      if (obstacle.kind == ObstacleKind::box) {
        trim_to_box(chord, start, obstacle.core, {true, true, true});
      } else {
        chord = through_quadric(inverse, start - centre, sight_);
      }
      const bool is_cut = trim_obstacle(chord, start);
      put(sample, chord, SeenPart::obstacle, number, is_cut);
    });
  }

  static double link_radius(const DepthBuffer& buffer, const ChainLink& link) {
    // A link that is thinner than the samples are apart would fall into dots.
    return std::max(link.force * buffer.scene_.link_radius_per_force * buffer.scale_, 0.6);
  }

  static Box box_of_link(const DepthBuffer& buffer, const ChainLink& link) {
    Box box = box_round(buffer.place(link.from), link_radius(buffer, link));
    box.include(box_round(buffer.place(link.to), link_radius(buffer, link)));
    return box;
  }

  static Box box_of_obstacle(const DepthBuffer& buffer, const Obstacle& obstacle) {
    const Domain& cell = buffer.scene_.packing.container.bounds;
    const auto [low, high] = common(obstacle.bounds(), {cell.low, cell.high});
    Box box;
    for (int k = 0; k < 8; ++k)
      box.include(buffer.place({(k & 1) != 0 ? low.x : high.x, (k & 2) != 0 ? low.y : high.y,
                                (k & 4) != 0 ? low.z : high.z}));
    return box;
  }

 private:
  template <class Visit>
  void for_samples(const Box& box, const Visit& visit) {
    const auto [low, high] = common(box, rows_);
    if (low.x > high.x || low.y > high.y) return;
    const auto left = static_cast<int>(std::ceil(low.x));
    const auto right = static_cast<int>(high.x);
    for (auto y = static_cast<int>(std::ceil(low.y)); y <= high.y; ++y) {
      DepthSample* row = &buffer_.samples_[static_cast<std::size_t>(y) * buffer_.width_];
      for (int x = left; x <= right; ++x) visit(x, y, row[x]);
    }
  }

  /// Whether all tiles that a box reaches are drawn in front of it. This spares the grains inside a
  /// large bed. No later grain is nearer, so a sample that passes is never tested again.
  bool is_covered(const Box& box) {
    const auto [low, high] = common(box, rows_);
    if (low.x > high.x || low.y > high.y) return true;
    const auto top = static_cast<float>(box.high.z);
    for (int i = static_cast<int>(low.x) / tile_side; i * tile_side <= high.x; ++i) {
      for (int j = static_cast<int>(low.y) / tile_side; j * tile_side <= high.y; ++j) {
        for (int& k = covered_[i * tile_side + j % tile_side]; k < tile_side * tile_side; ++k) {
          const int x = i * tile_side + k % tile_side;
          const int y = j * tile_side + k / tile_side;
          if (buffer_.holds(x, y) && buffer_.at(x, y).height < top) return false;
        }
      }
    }
    return true;
  }

  Vec3 start_at(int x, int y) const {
    return buffer_.origin_ +
           (1 / buffer_.scale_) * (x * scene_.camera.right - y * scene_.camera.up);
  }

  static void put(DepthSample& sample, double height, Vec3 normal, SeenPart part,
                  std::uint32_t owner, bool is_cut = false) {
    if (static_cast<float>(height) <= sample.height) return;
    sample = {static_cast<float>(height),
              owner,
              static_cast<std::uint32_t>(part),
              is_cut,
              static_cast<std::int16_t>(INT16_MAX * normal.x),
              static_cast<std::int16_t>(INT16_MAX * normal.y)};
  }

  void put(DepthSample& sample, const Chord& chord, SeenPart part, std::uint32_t owner,
           bool is_cut) const {
    if (chord.enter < chord.leave)
      put(sample, chord.leave, normalized(scene_.project(chord.normal)), part, owner, is_cut);
  }

  bool is_clear_of_periods(const PlacedGrain& grain) const {
    for (int axis = 0; axis < 3; ++axis) {
      if (cell_.periodic[axis] && std::min(grain.centre[axis] - cell_.low[axis],
                                           cell_.high[axis] - grain.centre[axis]) < grain.reach)
        return false;
    }
    return true;
  }

  /// Ends a chord where the line of sight enters what is cut away. A 2D bed is cut in its plane.
  void cut(Chord& chord, Vec3 start) const {
    if (scene_.is_flat()) return clip_chord(chord, unit_vector(2), 0, start, sight_);
    if (scene_.cut == CutAway::Kind::none) return;
    Chord kept{chord.enter, -infinity};
    for (int axis = 0; axis < 3; ++axis) {
      const double side = scene_.cut_side[axis];
      const double room = (scene_.cut_point - start)[axis];
      if (side == 0) continue;
      if (sight_[axis] == 0 && side * room >= 0) return;
      if (sight_[axis] != 0 && room / sight_[axis] > kept.leave)
        kept = {chord.enter, room / sight_[axis], side * unit_vector(axis)};
    }
    if (kept.leave < chord.leave) chord = kept;
  }

  void trim_to_box(Chord& chord, Vec3 start, const Box& box, std::array<bool, 3> axes) const {
    for (int axis = 0; axis < cell_.dim; ++axis) {
      if (!axes[axis]) continue;
      clip_chord(chord, unit_vector(axis), box.high[axis], start, sight_);
      clip_chord(chord, -1 * unit_vector(axis), -box.low[axis], start, sight_);
    }
  }

  void trim_to_cell(Chord& chord, Vec3 start, std::array<bool, 3> axes) const {
    trim_to_box(chord, start, {cell_.low, cell_.high}, axes);
  }

  /// Keeps what lies in the container, and tells whether a cut then ends it. A corner spares the
  /// obstacles, so that they stand out of the bed.
  bool trim_obstacle(Chord& chord, Vec3 start) const {
    trim_to_cell(chord, start, {true, true, true});
    if (const int round_axes = scene_.packing.container.round_axes(); round_axes > 0) {
      const Chord wall = through_quadric((2 / cell_.extent().x) * Vec3{1, 1, round_axes - 2.0},
                                         start - 0.5 * (cell_.low + cell_.high), sight_);
      chord.enter = std::max(chord.enter, wall.enter);
      if (wall.leave < chord.leave) chord = {chord.enter, wall.leave, wall.normal};
    }
    const double uncut = chord.leave;
    if (scene_.cut != CutAway::Kind::corner) cut(chord, start);
    return chord.leave < uncut;
  }

  /// `start` is measured from the body's centroid.
  Chord through_convex(const Body& body, Vec3 start) const {
    const auto local = [&](Vec3 v) {
      return rotate(inverse(body.orientation), (1 / body.radius) * v);
    };
    const std::optional<Chord> chord =
        chord_through(scene_.packing.shape_of(body), local(start), local(sight_));
    if (!chord) return {infinity, -infinity};
    return {chord->enter, chord->leave, rotate(body.orientation, chord->normal)};
  }

  /// Where the nearest facet behind a cut is turned away, the cut passes through the solid.
  void draw_mesh(std::uint32_t number, const std::vector<Triangle>& facets) {
    struct Crossing {
      Chord kept = whole_line;
      bool is_cut = false;
      double height = -infinity;
      Vec3 normal;
    };
    const Box box = common(box_of_obstacle(buffer_, scene_.obstacles[number]), rows_);
    if (box.low.x > box.high.x || box.low.y > box.high.y) return;
    const auto left = static_cast<int>(box.low.x);
    const auto top = static_cast<int>(box.low.y);
    const std::size_t columns = static_cast<int>(box.high.x) - left + 1;
    std::vector<Crossing> crossings(columns * (static_cast<int>(box.high.y) - top + 1));
    const auto crossing_at = [&](int x, int y) -> Crossing& {
      return crossings[(y - top) * columns + x - left];
    };
    for_samples(box, [&](int x, int y, DepthSample&) {
      crossing_at(x, y).is_cut = trim_obstacle(crossing_at(x, y).kept, start_at(x, y));
    });
    for (const Triangle& facet : facets) {
      const Triangle seen{buffer_.place(facet.a), buffer_.place(facet.b), buffer_.place(facet.c)};
      const double area = area_vector(seen).z;
      if (area == 0) continue;
      for_samples(common(box_of(seen), box), [&](int x, int y, DepthSample&) {
        double height = 0;
        for (int k = 0; k < 3; ++k) {
          const double share =
              area_vector({{1.0 * x, 1.0 * y, 0}, seen[(k + 1) % 3], seen[(k + 2) % 3]}).z / area;
          // A sample on an edge must not slip between its two facets.
          if (share < -1e-9) return;
          height += share * seen[k].z;
        }
        Crossing& crossing = crossing_at(x, y);
        if (height <= crossing.height || height > crossing.kept.leave) return;
        crossing.height = height;
        crossing.normal = area_vector(facet);
      });
    }
    for_samples(box, [&](int x, int y, DepthSample& sample) {
      const auto& [kept, is_cut, height, normal] = crossing_at(x, y);
      const bool is_inside = dot(normal, sight_) < 0;
      put(sample, is_inside ? kept : Chord{kept.enter, height, normal}, SeenPart::obstacle, number,
          is_inside && is_cut);
    });
  }

  DepthBuffer& buffer_;
  const PictureScene& scene_;
  const Domain& cell_;
  Box rows_;
  Vec3 sight_;
  /// For each tile, how many of its samples are known to hide all the grains that are to come.
  std::vector<int> covered_;
};

DepthBuffer::DepthBuffer(const PictureScene& scene, PixelRect area, double scale, int threads)
    : scene_(scene),
      area_(area),
      fineness_(fineness_for(scene, area)),
      scale_(fineness_ * scale),
      width_(fineness_ * area.width),
      height_(fineness_ * area.height),
      samples_(static_cast<std::size_t>(width_) * height_) {
  const Vec3 corner = scene.frame.centre() - (0.5 / scale_) * Vec3{width_ - 1.0, height_ - 1.0, 0};
  origin_ =
      corner.x * scene.camera.right - corner.y * scene.camera.up + corner.z * scene.camera.toward;

  BandLists grains(height_);
  BandLists obstacles(height_);
  BandLists links(height_);
  std::vector<std::vector<Triangle>> facets;
  for (std::size_t k = 0; k < scene.grains.size(); ++k)
    grains.add(k, box_round(place(scene.grains[k].centre), scale_ * scene.grains[k].reach));
  for (std::size_t k = 0; k < scene.links.size(); ++k)
    links.add(k, Band::box_of_link(*this, scene.links[k]));
  for (const Obstacle& obstacle : scene.obstacles) {
    obstacles.add(facets.size(), Band::box_of_obstacle(*this, obstacle));
    facets.push_back(obstacle.solid ? surface_of(obstacle, {}) : std::vector<Triangle>());
  }
  const auto draw_band = [&](Index number, Index first, Index last) {
    Band band(*this, first, last);
    for (const auto& [depth, k] : obstacles.sorted(number)) band.draw_obstacle(k, facets[k]);
    for (const auto& [depth, k] : grains.sorted(number)) band.draw_grain(scene.grains[k]);
    for (const auto& [depth, k] : links.sorted(number)) band.draw_link(scene.links[k]);
  };
  lm::for_each_chunk(threads, height_, draw_band, band_rows);
}

}  // namespace grainpack
