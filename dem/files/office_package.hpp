// The container of an .xlsx file: a zip archive of XML parts, which name one another through
// relationships (ECMA-376, part 2).
#pragma once

#include <zip.h>

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <pugixml.hpp>
#include <string>
#include <string_view>

namespace grainpack {

inline constexpr std::string_view zip_signature = "PK\x03\x04";
/// Of .xls, and of an .xlsx that is locked with a password.
inline constexpr std::string_view compound_file_signature = "\xD0\xCF\x11\xE0";

/// Writers differ in the prefixes that they give to XML names.
inline bool has_local_name(std::string_view name, std::string_view local) {
  return name.substr(name.find(':') + 1) == local;
}

template <class Use>
void for_each_element(pugi::xml_node parent, std::string_view name, Use use) {
  for (const pugi::xml_node child : parent) {
    if (has_local_name(child.name(), name)) use(child);
  }
}

/// Every function throws InputError for a file that is damaged or over the limits.
class OfficePackage {
 public:
  struct Link {
    std::string type;
    std::string part;
  };

  explicit OfficePackage(const std::filesystem::path& path);

  [[noreturn]] void refuse(std::string_view why) const;
  [[noreturn]] void damaged(std::string_view why) const;

  /// Counts what is unpacked, so that a small file cannot fill the memory.
  void spend(std::size_t bytes);

  bool has(const std::string& part) const;
  pugi::xml_document xml(const std::string& part);
  /// By id. The package's own are those of the empty name.
  std::map<std::string, Link> links(const std::filesystem::path& part);

 private:
  std::string name_;
  std::string bytes_;
  std::unique_ptr<zip_t, void (*)(zip_t*)> archive_{nullptr, zip_discard};
  std::int64_t spent_ = 0;
};

}  // namespace grainpack
