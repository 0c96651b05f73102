// The hottest kernel, tuned for x86 processors. `Sweep` is its reference.
#pragma once

#include "lm_optimizer/sparse/sweep.hpp"

namespace lm {

/// Whether this processor can run `sweep_with_avx2`.
bool has_avx2();

/// Runs the kernel on blocks [first, last), eight at a time. `first` is a multiple of eight.
template <class Form>
void sweep_with_avx2(const Sweep<Form>& kernel, Index first, Index last);

}  // namespace lm
