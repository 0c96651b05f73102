#pragma once

#include <algorithm>
#include <numeric>
#include <vector>

namespace grainpack {

/// Union-find. A set goes by the name of its least member.
class DisjointSets {
 public:
  explicit DisjointSets(std::size_t size) : parent_(size) {
    std::iota(parent_.begin(), parent_.end(), 0);
  }

  int find(int member) {
    while (parent_[member] != member) member = parent_[member] = parent_[parent_[member]];
    return member;
  }

  void join(int a, int b) {
    a = find(a);
    b = find(b);
    parent_[std::max(a, b)] = std::min(a, b);
  }

  /// The members of each set, all in rising order.
  std::vector<std::vector<int>> sets() {
    std::vector<std::vector<int>> all;
    std::vector<std::size_t> place(parent_.size());
    for (int member = 0; member < std::ssize(parent_); ++member) {
      const int name = find(member);
      if (name == member) {
        place[name] = all.size();
        all.emplace_back();
      }
      all[place[name]].push_back(member);
    }
    return all;
  }

 private:
  std::vector<int> parent_;
};

}  // namespace grainpack
