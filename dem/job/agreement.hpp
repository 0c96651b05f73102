// Work that may fail on some processes only, such as that on files, and that must end alike on all.
#pragma once

#include <functional>
#include <stdexcept>

#include "lm_optimizer/exec/communicator.hpp"

namespace grainpack {

/// All processes throw it at the same call, so they may catch it and go on together.
class AgreedFailure : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Collective, though `work` makes no collective call. If it throws on any process, all throw the
/// message of the lowest of those: as an InputError if it was one, and else as an AgreedFailure.
void agree_on(lm::Communicator& processes, const std::function<void()>& work);

/// The same, for work that only the first process does.
inline void leave_to_first(lm::Communicator& processes, const std::function<void()>& work) {
  agree_on(processes, [&] {
    if (processes.rank() == 0) work();
  });
}

}  // namespace grainpack
