// What the words on a lab sheet say.
#pragma once

#include <optional>
#include <string>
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
  /// Nothing but units and edges, as in "(Lower)".
  bool only_qualifies = false;
  /// What may have been a micro sign stands before an m, as in "?m".
  bool lost_unit = false;
  Edge edge = Edge::unstated;
  /// "Passing sieve (mm)" or "Retained on (mm)". Side by side, they head the edges of classes.
  bool bounds_class = false;

  bool size = false;
  bool radius = false;
  bool sieve = false;
  /// Krumbein's scale: the size is 2^-phi mm.
  bool phi = false;
  /// The Greek letter alone, which engineers also write for a diameter.
  bool phi_sign = false;
  /// A length that says where the sample was taken, such as its depth.
  bool location = false;
  /// Mesh numbers or row numbers.
  bool numbering = false;
  /// One size of a whole sample, such as its d50.
  bool statistic = false;
  /// Has a word such as "sample" or "borehole". A key has little else, as in "Sample ID".
  bool identifies = false;
  bool key = false;
  /// Tare and gross weights, the limits of a specification, and densities.
  bool aside = false;
  /// The weight of the empty sieve, of the sieve with its soil, or outright of the soil alone.
  bool tare = false;
  bool gross = false;
  bool net = false;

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
  /// "1-Q3" of ISO 9276, which is given at the upper edge of a bin, as Q3 is.
  bool complement = false;
  /// A density, as in "q3 [%/um]".
  bool per_size = false;

  bool names_sizes() const { return size || sieve || phi || ((unit || lost_unit) && !location); }
  bool states_kind() const { return passing || retained || cumulative; }
  bool is_share() const { return states_kind() || amount || percent || grams; }
};

Heading read_heading(std::string_view text);

/// What the label of a row says it holds.
enum class RowLabel { none, pan, oversize, total, statistic };

RowLabel read_row_label(std::string_view text);

/// Whether the label is that of a fact about the whole sample, such as "Dry mass (g)".
bool is_property(std::string_view text);

/// Whether the label may be that of soil finer than the last sieve, such as "Washed out".
bool may_be_fines(std::string_view text);

/// Whether the label is that of the whole dry sample's mass.
bool is_sample_mass(std::string_view text);

/// Whether one of the text's words is among `known`, a list between spaces in which a final '*'
/// takes any ending.
bool has_word(std::string_view text, std::string_view known);

/// "#200", "No. 4", "3/8 in" or "1 1/2"".
bool is_sieve_name(std::string_view text);

bool has_digit(std::string_view text);

/// With a blank between them, unless one is empty.
std::string joined(std::string first, std::string_view second);

/// No more of a cell or a title is read, so that a huge one cannot slow the search for the table.
inline constexpr std::size_t most_title_length = 1000;

}  // namespace grainpack::sieve
