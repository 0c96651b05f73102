#pragma once

#include <array>
#include <cmath>
#include <set>

#include "dem/job/packing.hpp"

namespace grainpack {

/// Gives a row's class, from 0 for the smallest. A few distinct sizes get a class each; more are
/// cut into as many classes of equal width in the logarithm. For a part, they are those of the
/// whole bed, and making them is collective.
class SizeClasses {
 public:
  explicit SizeClasses(const Packing& packing) : packing_(&packing) {
    constexpr int classes = 10;
    std::set<double> sizes;
    double least = INFINITY;
    double most = 0;
    for (Index body = 0; body < packing.body_count(); ++body) {
      const double radius = packing.whole(body).radius;
      if (radius != least && sizes.size() <= classes) sizes.insert(radius);
      least = std::min(least, radius);
      most = std::max(most, radius);
    }
    // Zeros fill up the few sizes that each process tells the others.
    std::array<double, classes + 1> own{};
    std::ranges::copy(sizes, own.begin());
    lm::Communicator& processes = packing.processes();
    for (const auto& told : processes.gather_all(own)) sizes.insert(told.begin(), told.end());
    sizes.erase(0);
    least = processes.min(least);
    most = processes.max(most);
    starts_.assign(sizes.begin(), sizes.end());
    if (sizes.size() <= classes) return;
    starts_.resize(classes);
    for (int k = 0; k < classes; ++k)
      starts_[k] = least * std::pow(most / least, 1.0 * k / classes);
  }

  Index operator()(Index row) const {
    const double radius = packing_->whole(packing_->body_place(row)).radius;
    return std::ranges::upper_bound(starts_, radius) - starts_.begin() - 1;
  }

 private:
  const Packing* packing_;
  std::vector<double> starts_;
};

}  // namespace grainpack
