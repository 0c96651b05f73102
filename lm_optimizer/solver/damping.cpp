#include "lm_optimizer/solver/damping.hpp"

#include <algorithm>

namespace lm {

void Damping::accept(double gain) {
  const double centred = 2 * gain - 1;
  value_ = std::max(least_, value_ * std::max(1.0 / 3, 1 - centred * centred * centred));
  growth_ = 2;
}

void Damping::reject() {
  value_ *= growth_;
  growth_ *= 2;
}

}  // namespace lm
