// What the words on a lab sheet say.
#pragma once

#include <optional>
#include <string_view>

#include "dem/model/units.hpp"

namespace grainpack::sieve {

/// Which point of its bin a size is.
enum class Edge { unstated, lower, middle, upper };

/// What a heading says about the numbers under it. Any number of these may hold.
struct Heading {
  std::optional<Unit> unit;
  /// Nothing but units, as in the second row of a header: "(mm)", "%".
  bool only_units = false;
  Edge edge = Edge::unstated;

  bool size = false;
  bool radius = false;
  bool sieve = false;
  /// Mesh numbers, phi values or row numbers.
  bool numbering = false;
  /// Tare weights and the limits of a specification.
  bool aside = false;

  bool passing = false;
  bool retained = false;
  bool cumulative = false;
  /// Says outright that each share is one sieve's or one bin's own.
  bool individual = false;
  /// Mass, volume or frequency.
  bool amount = false;
  bool percent = false;
  bool grams = false;
  bool by_number = false;

  bool states_kind() const { return passing || retained || cumulative; }
  bool is_share() const { return states_kind() || amount || percent || grams; }
};

Heading read_heading(std::string_view text);

/// What the label of a row says it holds.
enum class RowLabel { none, pan, oversize, total, statistic };

RowLabel read_row_label(std::string_view text);

/// "#200", "No. 4", "3/8 in" or "1 1/2"".
bool is_sieve_name(std::string_view text);

bool has_digit(std::string_view text);

}  // namespace grainpack::sieve
