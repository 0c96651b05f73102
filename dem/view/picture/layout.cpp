#include "dem/view/picture/layout.hpp"

#include "dem/view/picture/legend.hpp"

namespace grainpack {
namespace {

/// Of the picture's mean side. Printed in a column of 9 cm, the text then has about 7 points.
constexpr double em_share = 0.028;
/// In ems: round the picture, before the legend, and round the bed for the width of its outline.
constexpr double picture_margin = 0.6;
constexpr double legend_gap = 1.4;
constexpr double bed_padding = 0.2;

/// What all but the bed takes, in ems.
Vec3 surround_ems(Vec3 legend) {
  constexpr double edges = 2 * (picture_margin + bed_padding);
  return {edges + (legend.x > 0 ? legend_gap + legend.x : 0), edges + footer_ems.y, 0};
}

PictureLayout arranged(int width, int height, double em, Vec3 bed, Vec3 legend) {
  const Vec3 surround = em * surround_ems(legend);
  const Vec3 room = Vec3{1.0 * width, 1.0 * height, 0} - surround;
  const double scale = std::min(room.x / bed.x, room.y / bed.y);
  // The legend and the footer stay beside the bed, and the whole is centred.
  const Vec3 used{std::max(scale * bed.x, em * footer_ems.x),
                  std::max(scale * bed.y, em * legend.y), 0};
  const double padding = bed_padding * em;
  const Vec3 corner = 0.5 * (room - used) + (picture_margin * em + padding) * Vec3{1, 1, 0};
  const auto rect = [](double left, double top, double across, double down) {
    return PixelRect{static_cast<int>(left), static_cast<int>(top),
                     static_cast<int>(std::ceil(across)), static_cast<int>(std::ceil(down))};
  };
  return {width,
          height,
          em,
          scale,
          rect(corner.x - padding, corner.y - padding, used.x + 2 * padding, used.y + 2 * padding),
          rect(corner.x + used.x + padding + legend_gap * em, corner.y, legend.x * em, used.y),
          rect(corner.x, corner.y + used.y + padding, used.x, footer_ems.y * em)};
}

}  // namespace

PictureLayout layout_within(int width, int height, Vec3 bed, Vec3 legend) {
  // Smaller text is hard to read, and is used only where nothing else fits.
  constexpr double least_em = 11;
  const Vec3 surround = surround_ems(legend);
  // The bed keeps at least half of each side.
  const double most_em = std::min(width / (surround.x + std::max(footer_ems.x, surround.x)),
                                  height / (surround.y + std::max(legend.y, surround.y)));
  const double em = std::max(em_share * std::sqrt(1.0 * width * height), least_em);
  return arranged(width, height, std::min(em, most_em), bed, legend);
}

PictureLayout layout_round(double side, Vec3 bed, Vec3 legend) {
  // Longer pictures are more than viewers and documents take well.
  constexpr double longest = 5000;
  const double scale = std::min(side / std::sqrt(bed.x * bed.y), longest / std::max(bed.x, bed.y));
  const double em = 1.15 * em_share * side;
  const Vec3 surround = em * surround_ems(legend);
  const auto pixels = [](double length) { return static_cast<int>(std::ceil(length)); };
  return arranged(pixels(surround.x + std::max(scale * bed.x, em * footer_ems.x)),
                  pixels(surround.y + std::max(scale * bed.y, em * legend.y)), em, bed, legend);
}

}  // namespace grainpack
