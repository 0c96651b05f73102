// The rows of an array that belong to other processes.
//
// A process keeps copies, called ghosts, of the rows that lie near its own. They stand among those
// as ordinary rows, so kernels need not know of them. What a kernel makes of a ghost is wrong if it
// depends on the ghost's neighbours. It is then left out of sums, or replaced by the owner's value.
#pragma once

#include "lm_optimizer/exec/for_each.hpp"
#include "lm_optimizer/exec/transfer.hpp"

namespace lm {

/// For the few kernels that save work on ghosts. Empty where there are none.
struct Ghosts {
  View<const std::uint32_t> owners;
  std::uint32_t rank = 0;

  LM_HOST_DEVICE bool has(Index row) const { return owners.size > 0 && owners[row] != rank; }
};

/// The rows that are ghosts, or those that are not.
Buffer<std::uint32_t> rows_where(Executor& exec, Ghosts ghosts, bool is_ghost);

class Halo {
 public:
  /// `copies` lists the own rows that others have as ghosts. Any two rows must stand in the same
  /// order on all processes that have both.
  Halo(Executor& exec, Communicator& processes, View<const std::uint32_t> owners, Transfer copies);

  Communicator& processes() const { return processes_; }
  View<const std::uint32_t> own_rows() const { return own_.view(); }
  View<const std::uint32_t> ghost_rows() const { return ghosts_.view(); }

  /// Collective. Gives the ghosts their owners' values.
  template <class T>
  void update(View<T> values) {
    copies_.send<T>(values, values, ghost_rows());
  }

 private:
  Communicator& processes_;
  Transfer copies_;
  Buffer<std::uint32_t> own_;
  /// By their owners.
  Buffer<std::uint32_t> ghosts_;
};

// In these, `halo` is null for a process that has all `count` rows to itself.

/// As `reduce`, over the own rows of all processes.
template <class Kernel>
ValueOf<Kernel> sum_over(Executor& exec, const Halo* halo, Index count, const Kernel& kernel) {
  if (halo == nullptr) return reduce(exec, count, kernel);
  return halo->processes().sum(reduce(exec, halo->own_rows().size, kernel, halo->own_rows().data));
}

/// The same for a kernel whose writes the ghosts need too.
template <class Kernel>
ValueOf<Kernel> apply_and_sum(Executor& exec, const Halo* halo, Index count, const Kernel& kernel) {
  if (halo != nullptr) reduce(exec, halo->ghost_rows().size, kernel, halo->ghost_rows().data);
  return sum_over(exec, halo, count, kernel);
}

struct FlagGhosts {
  Ghosts ghosts;
  bool is_ghost;
  View<std::uint32_t> flags;

  LM_HOST_DEVICE void operator()(Index row) const { flags[row] = ghosts.has(row) == is_ghost; }
};

}  // namespace lm
