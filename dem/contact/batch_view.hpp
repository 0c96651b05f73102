// How the grains of a mixture differ, as kernels see it. A batch is one species in one layer. All
// figures are shares of those that the solver has for the whole bed.
#pragma once

#include "dem/model/vec3.hpp"
#include "lm_optimizer/sparse/coulomb_law.hpp"

namespace grainpack {

struct BatchTraits {
  /// Its layer, between whose heights it is placed. Each may be off by up to its blur.
  double low = 0;
  double high = 0;
  double low_blur = 0;
  double high_blur = 0;
  double weight = 1;
};

struct BatchPair {
  double modulus = 1;
  /// Of a typical contact, under the same force.
  double strain = 1;
  /// Of the other grain, and its place in `BatchView::grips`.
  int kind = 0;
  int place = 0;
};

/// Empty where all grains are alike.
struct BatchView {
  View<const std::uint32_t> ids;
  /// For each body. The ids of its rows are its place times `ids_each`, and the next ones.
  View<const std::uint32_t> of_body;
  std::uint32_t ids_each = 1;
  /// The axis across the layers, if there are any.
  int up = -1;
  View<const BatchTraits> traits;
  /// A row for each kind. The first is the walls, and then come the batches.
  View<const BatchPair> pairs;
  View<const lm::Grip> grips;

  LM_HOST_DEVICE bool any() const { return traits.size > 0; }
  LM_HOST_DEVICE int kinds() const { return any() ? static_cast<int>(traits.size) + 1 : 0; }
  LM_HOST_DEVICE std::uint32_t of_row(Index i) const {
    return of_body[ids_each == 1 ? ids[i] : ids[i] / ids_each];
  }
  LM_HOST_DEVICE int kind_of(Index i) const { return static_cast<int>(of_row(i)) + 1; }
  LM_HOST_DEVICE double weight(Index i) const { return any() ? traits[of_row(i)].weight : 1; }
};

}  // namespace grainpack
