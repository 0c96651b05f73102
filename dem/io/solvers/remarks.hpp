// KEY=VALUE pairs on one line. Extended XYZ is built on them, and in them grainpack records the
// unit and the container where a format has only a cell.
#pragma once

#include <map>

#include "dem/io/formats/formats.hpp"
#include "dem/io/solvers/lines.hpp"

namespace grainpack {

class Remarks {
 public:
  /// `text` is part of the present line. A value with blanks stands in quotes or brackets.
  Remarks(const Lines& lines, std::string_view text);

  /// Keys are in lower case.
  bool has(const std::string& key) const { return values_.contains(key); }
  std::string text(const std::string& key) const;
  std::vector<double> numbers(const std::string& key, std::size_t count) const;
  /// Three of T and F.
  std::array<bool, 3> flags(const std::string& key) const;

  [[noreturn]] void refuse(const std::string& key, std::string_view cause) const;

 private:
  std::vector<std::string> items(const std::string& key) const;

  const Lines* lines_;
  Index line_number_;
  std::map<std::string, std::string_view> values_;
};

/// The remarks that lead back to the packing's unit, container, state and material from `cell`, as
/// it will be read.
std::string container_remarks(const PackingReport& report, const Domain& cell,
                              const WindUp& wind_up);

/// Whether `container_remarks` is among them.
bool describes_container(const Remarks& remarks);
/// Whether they are those of a bed with friction, whose velocities are its wind-up.
bool describes_friction(const Remarks& remarks);

/// Sets the unit, the state, the material and the container. A mesh is not stored, so it leaves no
/// container.
void restore_container(const Remarks& remarks, const Domain& cell, ParsedFile& parsed);

}  // namespace grainpack
