#pragma once

#include <optional>

#include "dem/options/settings.hpp"
#include "dem/view/camera.hpp"
#include "dem/view/picture/grain_arrays.hpp"

namespace grainpack {

namespace limits {
/// Of a picture, in pixels. A smaller one has no room for its legend.
inline constexpr int least_picture_side = 200;
inline constexpr int most_picture_side = 10'000;
}  // namespace limits

struct CutAway {
  enum class Kind { none, corner, plane };
  Kind kind = Kind::none;
  /// Of a plane. It has a coordinate, or a share of the container's length, or neither.
  int axis = 0;
  std::optional<double> place;
  std::optional<double> share;
};

struct PictureOptions {
  /// 0 if it is left to the bed's shape.
  int width = 0;
  int height = 0;
  Camera camera;
  /// Empty if it is left to the view.
  std::optional<CutAway> cut;
  /// Null if it is left to the bed.
  const GrainArray* array = nullptr;
  bool force_chains = false;
};

/// The report may be of a bed that is yet to be made or read. What cannot be known then is let
/// pass. Throws InputError.
PictureOptions read_picture_options(const Settings& settings, const PackingReport& report);

}  // namespace grainpack
