#include "dem/system/batch_table.hpp"

namespace grainpack {

BatchTable::BatchTable(lm::Executor& exec, std::span<const std::uint32_t> by_rank,
                       std::span<const BatchTraits> traits, int up,
                       std::vector<MaterialPair> shares)
    : shares_(std::move(shares)),
      up_(up),
      by_rank_(exec, by_rank),
      traits_(exec, traits),
      pairs_(exec),
      grips_(exec) {
  stiffen(1);
  lubricate(std::vector(traits.size(), 1.0));
}

BatchView BatchTable::view() const {
  return {.of_body = by_rank_.view(),
          .up = up_,
          .traits = traits_.view(),
          .pairs = pairs_.view(),
          .grips = grips_.view()};
}

void BatchTable::stiffen(double overload) {
  std::vector<BatchPair> pairs;
  for (const MaterialPair& share : shares_) {
    const double modulus = std::min(overload * share.hertz_factor, 1.0);
    const auto place = static_cast<int>(pairs.size());
    pairs.push_back({modulus, std::pow(modulus, -2.0 / 3),
                     place % (static_cast<int>(traits_.size()) + 1), place});
  }
  pairs_.assign(pairs);
}

void BatchTable::lubricate(std::span<const double> shares) {
  const std::size_t kinds = shares.size() + 1;
  std::vector<lm::Grip> grips;
  for (std::size_t place = 0; place < shares_.size(); ++place) {
    const auto [first, second] = std::minmax({place / kinds, place % kinds});
    const double kept = first == 0 ? 1 : std::min(shares[first - 1], shares[second - 1]);
    grips.push_back({static_cast<float>(shares_[place].stiffness_ratio),
                     static_cast<float>(kept * shares_[place].friction)});
  }
  grips_.assign(grips);
}

}  // namespace grainpack
