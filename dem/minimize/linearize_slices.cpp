// Pair by pair, a processor waits for each root and each division, and mispredicts which pairs are
// near. So the near pairs of a whole slice of rows are first collected without a branch, and are
// then turned into terms in one loop, which the compiler vectorises.
#include "dem/minimize/linearize_slices.hpp"

namespace grainpack {
namespace {

using FreeLinearize = Linearize<OverlapPenalty, lm::CoarseForm>;

class NearPairs {
 public:
  /// Adds those of a row that fits one segment and has no walls, and returns how many they are.
  /// Adds none and returns -1 if a pair has no direction.
  int add_row(const Contacts& contacts, Index i, double near) {
    const Grain own = contacts.grains[i];
    const double reach_factor = 1 + contacts.inflation + near;
    const Index first = count_;
    const Index lane = i % lm::RowLayout::slice_size;
    Index end = first;
    bool coincide = false;
    for (const NeighborRows& rows : {contacts.pairs.earlier, contacts.pairs.later}) {
      for (Index entry = rows.start[i], last = rows.start[i + 1]; entry < last; ++entry) {
        const Neighbor neighbor{rows.entries[entry]};
        const Grain& other = contacts.grains[neighbor.grain()];
        const Vec3 apart = contacts.pairs.separation(own, other, neighbor.image());
        const double span = own.radius + other.radius;
        const double reach = reach_factor * span;
        const double squared = dot(apart, apart);
        if (neighbor.grain() == i) continue;
        coincide |= !(squared > 0);
        x_[end] = apart.x;
        y_[end] = apart.y;
        z_[end] = apart.z;
        span_[end] = span;
        other_[end] = static_cast<std::uint32_t>(neighbor.grain());
        end += squared < reach * reach ? 1 : 0;
      }
    }
    if (coincide) return -1;
    length_[lane] = static_cast<int>(end - first);
    count_ = end;
    return length_[lane];
  }

  /// Empties the list into the terms of its slice.
  void write(double inflation, lm::CoarseTerm* slice) {
    for (Index k = 0; k < count_; ++k) {
      const Vec3 apart{x_[k], y_[k], z_[k]};
      const double distance = norm(apart);
      const Vec3 normal = (1 / distance) * apart;
      terms_[k] =
          lm::CoarseTerm::make(other_[k], static_cast<float>((1 + inflation) * span_[k] - distance),
                               {static_cast<float>(-normal.x), static_cast<float>(-normal.y),
                                static_cast<float>(-normal.z)},
                               0);
    }
    const lm::CoarseTerm* next = terms_.data();
    for (Index lane = 0; lane < lm::RowLayout::slice_size; ++lane) {
      for (Index k = 0; k < length_[lane]; ++k)
        slice[lane + k * lm::RowLayout::slice_size] = *next++;
    }
    length_ = {};
    count_ = 0;
  }

 private:
  template <class T>
  using Column = std::array<T, lm::RowLayout::slice_size * lm::RowLayout::segment_size>;

  Column<double> x_;
  Column<double> y_;
  Column<double> z_;
  Column<double> span_;
  Column<std::uint32_t> other_;
  Column<lm::CoarseTerm> terms_;
  std::array<int, lm::RowLayout::slice_size> length_{};
  Index count_ = 0;
};

void linearize_slices(const FreeLinearize kernel, Index first, Index last) {
  const Contacts& contacts = kernel.energy.contacts;
  const lm::RowLayout& rows = kernel.model.rows;
  NearPairs pairs;
  for (Index slice = first; slice < last; slice += lm::RowLayout::slice_size) {
    for (Index i = slice; i < std::min(slice + lm::RowLayout::slice_size, last); ++i) {
      const bool is_plain = i < rows.blocks && !kernel.ghosts.has(i) &&
                            contacts.wall_count[i] == 0 &&
                            contacts.row_size(i) <= lm::RowLayout::segment_size;
      const int length = is_plain ? pairs.add_row(contacts, i, kernel.bounds.near) : -1;
      if (length < 0) {
        kernel(i);
      } else {
        kernel.model.length[i] = static_cast<std::uint8_t>(length);
        kernel.set_block(i);
      }
    }
    pairs.write(contacts.inflation, kernel.model.terms.data + rows.first_term(slice));
  }
}

}  // namespace

void run_linearize(lm::Executor& exec, const FreeLinearize& kernel) {
  const Index segments = kernel.model.rows.segments();
  if (exec.backend() == lm::Backend::cuda) return lm::for_each(exec, segments, kernel);
  static_assert(lm::host_chunk % lm::RowLayout::slice_size == 0);
  lm::for_each_chunk(exec.threads(), segments, [&](Index, Index first, Index last) {
    linearize_slices(kernel, first, last);
  });
}

}  // namespace grainpack
