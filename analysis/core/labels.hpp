// Short labels for long names, such as those of template kernels, which often differ only far in.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace meparalel {

/// Gives each of a set of names a label that no other has. A short name is its own label. A long
/// one keeps its beginning and the words that tell it from the others, with ".." for the rest, and
/// gets a number where that is not enough. The order of the names does not matter.
class Labels {
 public:
  /// In bytes.
  static constexpr std::size_t longest = 44;

  Labels() = default;
  explicit Labels(std::vector<std::string> names);

  /// A name that is not in the set comes back whole.
  std::string operator()(const std::string& name) const;

  /// For a terminal: an empty line, a heading, and the whole name of each label that occurs in
  /// `text`. Empty if none does.
  std::string key_to(std::string_view text) const;

 private:
  /// By name, for the long names only.
  std::map<std::string, std::string> labels_;
};

/// The first bytes of UTF-8 text, at most so many, without a part of a letter.
std::string_view first_bytes(std::string_view text, std::size_t most);

}  // namespace meparalel
