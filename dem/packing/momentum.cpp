#include "dem/packing/momentum.hpp"

namespace grainpack {

void save_momentum(const lm::SparseStep& solver, Checkpoint& checkpoint) {
  const lm::SparseStep::Carried carried = solver.carried();
  checkpoint.momentum.reserve(carried.momentum.size());
  for (const lm::Displacement& own : carried.momentum) {
    checkpoint.momentum.push_back({own.x, own.y, own.z, own.growth});
  }
  checkpoint.values.put("solver.age", carried.age);
  checkpoint.values.put("solver.cautious", carried.cautious);
}

void restore_momentum(lm::SparseStep& solver, const Checkpoint& checkpoint, const Bed& bed) {
  lm::SparseStep::Carried carried;
  carried.momentum.reserve(checkpoint.momentum.size());
  for (const auto& [x, y, z, growth] : checkpoint.momentum) {
    carried.momentum.push_back({x, y, z, growth});
  }
  checkpoint.values.get("solver.age", carried.age);
  checkpoint.values.get("solver.cautious", carried.cautious);
  solver.resume(carried);
  solver.reorder(bed.order());
}

}  // namespace grainpack
