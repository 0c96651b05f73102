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

  /// Takes those of a later line too.
  void add(Remarks more) { values_.merge(more.values_); }

  /// Keys are in lower case.
  bool has(const std::string& key) const { return values_.contains(key); }
  std::string text(const std::string& key) const;
  std::string as_written(const std::string& key) const;
  std::vector<double> numbers(const std::string& key, std::size_t count) const;
  /// 0 if the key is missing.
  int count(const std::string& key, int most) const;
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
/// it will be read. Each item of a list follows a `line_break`.
std::string container_remarks(const PackingReport& report, const Domain& cell,
                              const WindUp& wind_up, std::string_view line_break = " ");

/// Whether `container_remarks` is among them.
bool describes_container(const Remarks& remarks);
/// Whether their format may go on in the next lines.
bool stored_lists_follow(const Remarks& remarks);
/// Whether they are those of a bed with friction, whose velocities are its wind-up.
bool describes_friction(const Remarks& remarks);

/// Sets the unit, the state, the material and the container. A mesh is not stored, so it leaves no
/// container.
void restore_container(const Remarks& remarks, const Domain& cell, ParsedFile& parsed);

}  // namespace grainpack
