#include "lm_optimizer/exec/halo.hpp"

#include "lm_optimizer/exec/offsets.hpp"

namespace lm {

Buffer<std::uint32_t> rows_where(Executor& exec, Ghosts ghosts, bool is_ghost) {
  Buffer<std::uint32_t> flags(exec, ghosts.owners.size + 1);
  for_each(exec, ghosts.owners.size, FlagGhosts{ghosts, is_ghost, flags.view()});
  return flagged_places(exec, flags.view());
}

Halo::Halo(Executor& exec, Communicator& processes, View<const std::uint32_t> owners,
           Transfer copies)
    : processes_(processes), copies_(std::move(copies)), own_(exec), ghosts_(exec) {
  const Ghosts ghosts{owners, static_cast<std::uint32_t>(processes.rank())};
  own_ = rows_where(exec, ghosts, false);
  ghosts_ = rows_where(exec, ghosts, true);
  Buffer<std::uint32_t> ranks(exec, ghosts_.size());
  for_each(exec, ranks.size(), Gather<std::uint32_t>{ghost_rows(), owners, ranks.view()});
  exec.sort_by_key(ranks.view(), ghosts_.view(), processes.size());
  LM_EXPECT(count_by_process(exec, ranks.view(), processes.size()) == copies_.senders());
}

}  // namespace lm
