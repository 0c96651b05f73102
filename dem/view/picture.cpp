#include "dem/view/picture.hpp"

#include <png.h>

#include <stdexcept>

#include "dem/mesh/box_tree.hpp"
#include "dem/shape/convex_sight.hpp"
#include "dem/view/camera.hpp"
#include "lm_optimizer/exec/for_each.hpp"
#include "lm_optimizer/platform/files.hpp"

namespace grainpack {
namespace {

/// Each pixel is the mean of this many samples each way.
constexpr int samples = 2;
constexpr std::int32_t background = -1;
constexpr std::int32_t on_line = -2;
constexpr std::int32_t on_obstacle = -3;

/// Red, green and blue, from 0 to 1.
using Color = Vec3;

Color size_color(double share) {
  constexpr std::array<Color, 5> stops{{{0.22, 0.42, 0.76},
                                        {0.25, 0.70, 0.76},
                                        {0.70, 0.84, 0.60},
                                        {0.99, 0.80, 0.36},
                                        {0.93, 0.42, 0.20}}};
  const double place = std::clamp(share, 0.0, 1.0) * (stops.size() - 1);
  const std::size_t below = std::min(static_cast<std::size_t>(place), stops.size() - 2);
  return stops[below] + (place - below) * (stops[below + 1] - stops[below]);
}

/// Far apart, for those with any common form of colour blindness too.
Color species_color(std::uint32_t species) {
  constexpr std::array<Color, 7> colors{{{0.95, 0.75, 0.35},
                                         {0.25, 0.52, 0.82},
                                         {0.85, 0.38, 0.18},
                                         {0.15, 0.66, 0.52},
                                         {0.82, 0.52, 0.70},
                                         {0.50, 0.78, 0.93},
                                         {0.42, 0.36, 0.30}}};
  const std::size_t round = (species - 1) / colors.size();
  return (1 - 0.22 * static_cast<double>(round % 3)) * colors[(species - 1) % colors.size()];
}

/// What lies nearest to the viewer at a sample.
struct PixelSample {
  /// Toward the viewer.
  double height = -infinity;
  /// A grain, the background, a line or an obstacle.
  std::int32_t owner = background;
  /// The axis across the cut, if the grain is seen in section. On an obstacle, its facet.
  std::int32_t section = -1;
};

/// Lengths on the canvas count samples: x to the right, y up and z toward the viewer.
class Canvas {
 public:
  Canvas(const Packing& packing, int size)
      : packing_(packing),
        camera_(camera_for(packing.container)),
        lines_(outline(packing.container, camera_.toward)) {
    Box seen;
    Box centres;
    for (const Segment& segment : lines_) {
      for (const Vec3 end : {segment.from, segment.to}) seen.include(camera_.project(end));
    }
    for (Index i = 0; i < packing.count(); ++i) {
      const Vec3 position = packing.grains[i].position;
      const double radius = packing.whole(packing.body_place(i)).radius;
      const Vec3 reach = bounding_radius(i) * Vec3{1, 1, 1};
      seen.include(Box{camera_.project(position) - reach, camera_.project(position) + reach});
      centres.include(position);
      smallest_ = std::min(smallest_, radius);
      largest_ = std::max(largest_, radius);
    }
    const Vec3 extent = seen.extent();
    const double longer = std::max(extent.x, extent.y);
    const double margin = 0.04 * longer;
    scale_ = samples * size / (longer + margin);
    width_ = samples * static_cast<int>(std::lround((extent.x + margin) * scale_ / samples));
    height_ = samples * static_cast<int>(std::lround((extent.y + margin) * scale_ / samples));
    corner_ = seen.low - 0.5 * Vec3{margin, margin, 0};
    cut_corner_ = place(centres.centre());
    samples_.resize(static_cast<std::size_t>(width_) * height_);
  }

  Picture draw(int threads) {
    // Each band of rows meets the grains in their order, so no pixel depends on the threads.
    const Index band = lm::divide_up(height_, 2 * Index{threads});
    const auto draw_band = [&](Index, Index first, Index last) {
      for (std::int32_t i = 0; i < packing_.count(); ++i) draw_grain(i, first, last);
    };
    lm::for_each_chunk(threads, height_, draw_band, band);
    for (const Obstacle& obstacle : placed_obstacles(packing_.container)) {
      for (const Triangle& facet : surface_of(obstacle, packing_.container.bounds))
        draw_facet(facet);
    }
    for (const Segment& segment : lines_) draw_line(place(segment.from), place(segment.to));

    Picture picture{width_ / samples, height_ / samples};
    picture.pixels.resize(std::size_t{3} * picture.width * picture.height);
    const auto develop_row = [&](Index row, Index, Index) {
      for (Index column = 0; column < picture.width; ++column) {
        const Color color = pixel(column, picture.height - 1 - row);
        for (int channel = 0; channel < 3; ++channel) {
          picture.pixels[3 * (row * picture.width + column) + channel] =
              static_cast<std::uint8_t>(std::lround(255 * std::min(color[channel], 1.0)));
        }
      }
    };
    lm::for_each_chunk(threads, picture.height, develop_row, 1);
    return picture;
  }

 private:
  Vec3 place(Vec3 point) const { return scale_ * (camera_.project(point) - corner_); }
  bool holds(Index x, Index y) const { return 0 <= x && x < width_ && 0 <= y && y < height_; }
  bool solid() const { return packing_.container.dim() == 3; }

  double bounding_radius(Index i) const {
    return packing_.grains[i].radius *
           (packing_.is_convex() ? packing_.shapes.front()->bounding_radius : 1);
  }

  /// Where a line of sight passes through a convex grain, in heights above its centroid. The normal
  /// is on the canvas.
  std::optional<Chord> sight_through(Index i, Vec3 offset) const {
    const Body& body = packing_.bodies[i];
    const auto local = [&](Vec3 v) {
      return rotate(inverse(body.orientation), (1 / (scale_ * body.radius)) * v);
    };
    std::optional<Chord> chord = chord_through(
        packing_.shape_of(body), local(offset.x * camera_.right + offset.y * camera_.up),
        local(camera_.toward));
    if (chord) chord->normal = camera_.project(rotate(body.orientation, chord->normal));
    return chord;
  }

  /// Where a line of sight leaves the corner that is cut away, and through which of its faces.
  PixelSample cut_at(Index x, Index y) const {
    PixelSample cut;
    const Vec3 across = (x - cut_corner_.x) * camera_.right + (y - cut_corner_.y) * camera_.up;
    for (int axis = 0; axis < 3; ++axis) {
      const double height = cut_corner_.z - across[axis] / camera_.toward[axis];
      if (height > cut.height) cut = {.height = height, .section = axis};
    }
    return cut;
  }

  void draw_grain(std::int32_t i, Index first_row, Index last_row) {
    const Vec3 centre = place(packing_.grains[i].position);
    const double radius = scale_ * bounding_radius(i);
    const bool is_convex = packing_.is_convex();
    const auto above = [](double value) { return static_cast<Index>(std::ceil(value)); };
    const Index right = std::min<Index>(above(centre.x + radius), width_);
    const Index top = std::min(above(centre.y + radius), last_row);
    for (Index y = std::max(above(centre.y - radius), first_row); y < top; ++y) {
      for (Index x = std::max<Index>(above(centre.x - radius), 0); x < right; ++x) {
        PixelSample& nearest = samples_[y * width_ + x];
        if (nearest.height >= centre.z + radius) continue;
        const Vec3 offset{x - centre.x, y - centre.y, 0};
        const double squared = radius * radius - dot(offset, offset);
        if (squared < 0) continue;
        const std::optional<Chord> chord =
            is_convex ? sight_through(i, offset) : Chord{-std::sqrt(squared), std::sqrt(squared)};
        if (!chord) continue;
        PixelSample hit{.height = centre.z + chord->leave};
        if (const PixelSample cut = solid() ? cut_at(x, y) : hit; cut.height < hit.height) {
          if (cut.height < centre.z + chord->enter) continue;
          hit = cut;
        }
        hit.owner = i;
        if (hit.height > nearest.height) nearest = hit;
      }
    }
  }

  /// The part of it that lies within the container's bounds. Obstacles are not cut away, so that
  /// they stand out.
  void draw_facet(const Triangle& facet) {
    const Domain& bounds = packing_.container.bounds;
    const Triangle seen{place(facet.a), place(facet.b), place(facet.c)};
    const Vec3 normal = area_vector(seen);
    if (normal.z == 0) return;
    facet_normals_.push_back(std::copysign(1.0, normal.z) * normalized(normal));
    const auto [low, high] = common(box_of(seen), {{}, {width_ - 1.0, height_ - 1.0, 0}});
    for (auto y = static_cast<Index>(std::ceil(low.y)); y <= high.y; ++y) {
      for (auto x = static_cast<Index>(std::ceil(low.x)); x <= high.x; ++x) {
        const Vec3 at{1.0 * x, 1.0 * y, 0};
        Vec3 point;
        bool is_inside = true;
        for (int k = 0; k < 3; ++k) {
          const double share = area_vector({at, seen[(k + 1) % 3], seen[(k + 2) % 3]}).z / normal.z;
          is_inside = is_inside && share >= 0;
          point = point + share * facet[k];
        }
        PixelSample& nearest = samples_[y * width_ + x];
        if (is_inside && place(point).z > nearest.height &&
            scale_ * scale_ * squared_gap({bounds.low, bounds.high}, {point, point}) < 1)
          nearest = {place(point).z, on_obstacle,
                     static_cast<std::int32_t>(facet_normals_.size()) - 1};
      }
    }
  }

  void draw_line(Vec3 from, Vec3 to) {
    const Index steps = static_cast<Index>(norm(to - from)) + 1;
    for (Index step = 0; step <= steps; ++step) {
      const Vec3 point = from + (static_cast<double>(step) / steps) * (to - from);
      for (int k = 0; k < samples * samples; ++k) {
        const Index x = static_cast<Index>(point.x) + k % samples;
        const Index y = static_cast<Index>(point.y) + k / samples;
        if (!holds(x, y)) continue;
        PixelSample& nearest = samples_[y * width_ + x];
        if (!solid() || point.z >= nearest.height) nearest.owner = on_line;
      }
    }
  }

  /// The share of the light that gets past what stands around a sample. Pores come out dark.
  double openness(Index x, Index y, Vec3 normal, double reach) const {
    constexpr int looks = 16;
    // A spiral that covers a disc evenly.
    static const std::array<Vec3, looks> spiral = [] {
      constexpr double golden_angle = 2.399963;
      std::array<Vec3, looks> points;
      for (int k = 0; k < looks; ++k) {
        points[k] = std::sqrt((k + 0.5) / looks) *
                    Vec3{std::cos(k * golden_angle), std::sin(k * golden_angle), 0};
      }
      return points;
    }();
    double blocked = 0;
    for (const Vec3 look : spiral) {
      const auto dx = static_cast<Index>(reach * look.x);
      const auto dy = static_cast<Index>(reach * look.y);
      if (!holds(x + dx, y + dy)) continue;
      const double rise =
          samples_[(y + dy) * width_ + x + dx].height - samples_[y * width_ + x].height;
      if (rise == -infinity) continue;
      blocked += std::max(dot(normal, normalized({1.0 * dx, 1.0 * dy, rise})), 0.0);
    }
    return std::max(1 - 1.15 * blocked / looks, 0.12);
  }

  /// Bodies of one size would run into each other, so they differ a little.
  Color color_of(Index row) const {
    const Index body = packing_.body_place(row);
    constexpr double golden_share = 0.618034;
    const double scatter = packing_.bodies.empty() ? 0 : std::fmod(golden_share * body, 1) - 0.5;
    if (!packing_.species.empty())
      return (1 + 0.25 * scatter) * species_color(packing_.species[row]);
    if (largest_ == smallest_) return size_color(0.75 + 0.5 * scatter);
    return (1 + 0.25 * scatter) * size_color(std::log(packing_.whole(body).radius / smallest_) /
                                             std::log(largest_ / smallest_));
  }

  Color shade(Index x, Index y) const {
    const PixelSample& sample = samples_[y * width_ + x];
    if (sample.owner == background) return {1, 1, 1};
    if (sample.owner == on_line) return {0.25, 0.28, 0.32};
    const Vec3 light = normalized({-0.1, 0.6, 0.8});
    const auto diffuse = [&](Vec3 normal) {
      return 0.45 + 0.65 * std::max(dot(normal, light), 0.0);
    };
    if (sample.owner == on_obstacle)
      return diffuse(facet_normals_[sample.section]) * Color{0.62, 0.64, 0.68};
    const Grain& grain = packing_.grains[sample.owner];
    const Vec3 offset = Vec3{1.0 * x, 1.0 * y, sample.height} - place(grain.position);
    const Vec3 normal = sample.section >= 0 ? camera_.project(unit_vector(sample.section))
                        : packing_.is_convex()
                            ? sight_through(sample.owner, offset).value_or(Chord{}).normal
                            : normalized(offset);
    const Color own = color_of(sample.owner);
    const double facing = std::max(dot(normal, normalized(light + unit_vector(2))), 0.0);
    const double gloss = sample.section >= 0 ? 0 : 0.22 * std::pow(facing, 40);
    const double open = solid() ? openness(x, y, normal, 3 + 1.5 * scale_ * grain.radius) : 1;
    return open * (diffuse(normal) * own + Color{gloss, gloss, gloss});
  }

  Color pixel(Index x, Index y) const {
    Color sum;
    for (int k = 0; k < samples * samples; ++k) {
      sum = sum + shade(samples * x + k % samples, samples * y + k / samples);
    }
    return (1.0 / (samples * samples)) * sum;
  }

  const Packing& packing_;
  Camera camera_;
  std::vector<Segment> lines_;
  double smallest_ = infinity;
  double largest_ = 0;
  /// Samples per length, and the projected point at the lower left.
  double scale_ = 1;
  Vec3 corner_;
  Vec3 cut_corner_;
  int width_ = 0;
  int height_ = 0;
  std::vector<PixelSample> samples_;
  std::vector<Vec3> facet_normals_;
};

}  // namespace

Picture draw_picture(const Packing& packing, int size, int threads) {
  return Canvas(packing, size).draw(lm::make_executor(lm::Backend::cpu, threads)->threads());
}

std::string encode_png(const Picture& picture) {
  png_image image{.version = PNG_IMAGE_VERSION,
                  .width = static_cast<png_uint_32>(picture.width),
                  .height = static_cast<png_uint_32>(picture.height),
                  .format = PNG_FORMAT_RGB};
  // Noise, which does not compress, stays well within this.
  std::string bytes(2 * picture.pixels.size() + 1024, '\0');
  png_alloc_size_t length = bytes.size();
  if (png_image_write_to_memory(&image, bytes.data(), &length, 0, picture.pixels.data(), 0,
                                nullptr) == 0) {
    throw std::runtime_error(std::string("cannot encode the picture: ") + image.message);
  }
  bytes.resize(length);
  return bytes;
}

static void write_png(const std::filesystem::path& path, const PackingReport& report) {
  // Large beds get more pixels, so that single grains still show.
  const int size = report.packing.count() > 50'000 ? 1600 : 1000;
  const std::string bytes = encode_png(draw_picture(report.packing, size, report.threads));
  lm::write_text(path, bytes);
}

Outputs::Write png_writer(const Settings&, const PackingReport& report) {
  return [&report](const std::filesystem::path& path) { write_png(path, report); };
}

std::function<CaptionedPicture()> page_picture(const Settings&, const PackingReport& report) {
  return [&report] {
    return CaptionedPicture{encode_png(draw_picture(report.packing, 1000, report.threads)),
                            "Coloured by diameter."};
  };
}

}  // namespace grainpack
