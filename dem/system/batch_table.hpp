// The batches of a mixture, in an executor's memory.
#pragma once

#include "dem/contact/batch_view.hpp"
#include "dem/contact/material_pair.hpp"
#include "lm_optimizer/exec/buffer.hpp"

namespace grainpack {

class BatchTable {
 public:
  /// `shares` are those of the bed's material, as `BatchView::pairs` lists them, but with the
  /// stiffness ratio itself. No modulus is above the bed's.
  BatchTable(lm::Executor& exec, std::span<const std::uint32_t> by_rank,
             std::span<const BatchTraits> traits, int up, std::vector<MaterialPair> shares);

  /// It lacks the ids, and has the bodies in the order of their ranks.
  BatchView view() const;

  /// A protocol starts under a load that would crush the soft species. So while the load is this
  /// many times the true one, they are that much stiffer, and have their true overlaps throughout.
  void stiffen(double overload);
  /// Gives each batch a share of its friction between grains.
  void lubricate(std::span<const double> shares);

 private:
  std::vector<MaterialPair> shares_;
  int up_;
  lm::Buffer<std::uint32_t> by_rank_;
  lm::Buffer<BatchTraits> traits_;
  lm::Buffer<BatchPair> pairs_;
  lm::Buffer<lm::Grip> grips_;
};

}  // namespace grainpack
