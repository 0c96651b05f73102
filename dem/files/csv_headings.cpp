#include "dem/files/csv_headings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "dem/model/text.hpp"

namespace grainpack::csv {
namespace {

bool is_among(std::string_view word, std::string_view words) {
  return fmt::format(" {} ", words).find(fmt::format(" {} ", word)) != std::string::npos;
}

}  // namespace

Role role_of(const std::string& heading, Column& column) {
  std::string plain = lower_case(heading);
  for (char& c : plain) {
    if (std::string_view("_-.:#/()[]").find(c) != std::string_view::npos) c = ' ';
  }
  std::string name;
  for (const std::string_view word : split(plain, ' ')) {
    if (const auto found = find_unit(word)) {
      column.unit = found;
    } else if (!is_among(word,
                         "particle grain physical pos position center centre coord coordinate")) {
      name += word;
    }
  }
  // What is left of g/cm3, g cm-3 and the like.
  if (is_among(name, "densitygcm3 densitygcm^3 densitygcm³ densityg3 densitygcc densitygml")) {
    column.factor = 1000;
    return density;
  }
  constexpr std::array<std::string_view, roles> names{
      "x posx points0",
      "y posy points1",
      "z posz points2",
      "radius r rad",
      "diameter d dia diam",
      "id identifier particleid",
      "species type types typeid particletype material materialid matid phase phaseid",
      "density rho densitykgm3 densitykgm^3 densitykgm³ densitykg3",
      "body bodyid clump clumpid",
      "qw",
      "qx",
      "qy",
      "qz"};
  const auto* found = std::ranges::find_if(names, [&](auto all) { return is_among(name, all); });
  return static_cast<Role>(found - names.begin());
}

}  // namespace grainpack::csv
