#include "dem/neighbors/census.hpp"

#include "lm_optimizer/exec/for_each.hpp"

namespace grainpack {

std::vector<SizeClass> take_census(lm::Executor& exec, View<const Grain> grains) {
  const auto find = [&](double largest_radius, int index) {
    return lm::reduce(exec, grains.size, FindClassMembers{grains, largest_radius, index}).members;
  };
  const double largest = find(0, 0).largest_radius;
  std::vector<SizeClass> classes;
  for (Index found = 0; found < grains.size; found += classes.back().count) {
    classes.push_back(find(largest, static_cast<int>(classes.size())));
  }
  return classes;
}

}  // namespace grainpack
