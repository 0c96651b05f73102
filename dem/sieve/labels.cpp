#include "dem/sieve/labels.hpp"

#include <algorithm>
#include <string>
#include <vector>

#include "dem/model/text.hpp"

namespace grainpack::sieve {
namespace {

using Words = std::vector<std::string>;

bool is_numeral(char c) { return '0' <= c && c <= '9'; }

/// In lower case. "PercentPassing" and "size_mm" are two words each.
Words words_of(std::string_view text) {
  Words words(1);
  char before = ' ';
  for (const char c : text) {
    const bool upper = 'A' <= c && c <= 'Z';
    // A micro sign that was lost on the way must not leave metres behind, so "?m" is one word.
    const bool letter = upper || ('a' <= c && c <= 'z') || c == '?' || (c & 0x80) != 0;
    const bool inside = letter || is_numeral(c);
    const bool hump = upper && 'a' <= before && before <= 'z' && words.back().size() > 2;
    if ((!inside || hump) && !words.back().empty()) words.emplace_back();
    if (inside) words.back() += c;
    before = c;
  }
  if (words.back().empty()) words.pop_back();
  for (std::string& word : words) word = lower_case(word);
  return words;
}

/// `known` is a list of words between spaces. One that ends in '*' takes any ending.
bool is_one_of(std::string_view word, std::string_view known) {
  return std::ranges::any_of(split(known, ' '), [&](std::string_view entry) {
    return entry.ends_with('*') ? word.starts_with(entry.substr(0, entry.size() - 1))
                                : word == entry;
  });
}

/// The one unit of length among the words.
std::optional<Unit> unit_among(const Words& words) {
  std::optional<Unit> found;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const auto unit = find_unit(words[i]);
    // "Size in mm" is not in inches.
    if (!unit || (words[i] == "in" && i + 1 < words.size())) continue;
    // Neither "depth 3 m" nor "1e-6 m" gives the unit of a column.
    if (i > 0 && std::ranges::all_of(words[i - 1], is_numeral)) continue;
    if (found && found != unit) return std::nullopt;
    found = unit;
  }
  return found;
}

}  // namespace

Heading read_heading(std::string_view text) {
  const Words words = words_of(text);
  const auto says = [&](std::string_view known) {
    return std::ranges::any_of(words, [&](const auto& word) { return is_one_of(word, known); });
  };
  const auto is_unit = [](const std::string& word) {
    return find_unit(word) || is_one_of(word, "g kg grams percent");
  };
  Heading heading{.unit = unit_among(words)};
  heading.only_units = std::ranges::all_of(words, is_unit);
  // A lone letter is a symbol only where it starts the heading; "sample D" is a name.
  const bool symbol = !words.empty() && std::all_of(words.begin() + 1, words.end(), is_unit);
  heading.radius = says("radius radii raio rayon radio") || (symbol && words.front() == "r");
  heading.size = heading.radius || (symbol && is_one_of(words.front(), "d dp")) ||
                 says(
                     "size* diam* di\u00e2m* di\u00e1m* dia opening* aperture* abertura* "
                     "ouverture* taille* tama* korngr* maschenweite* durchmesser edge*");
  heading.sieve = says("sieve* screen* peneira* tamis* tamiz* sieb*");

  heading.percent = text.find('%') != std::string_view::npos || says("percent* pct porcent*");
  // Everyday words, such as those of "Over bank", need a percent sign to tell the kind.
  heading.passing = says(
                        "pass passing passed passes passant* passa pasa pasante finer undersize* "
                        "tamisat* durchgang* siebdurchgang* cdf") ||
                    (heading.percent && says("under below smaller"));
  heading.retained = says(
                         "retain* ret retid* retenid* retenu* refus* r\u00fcckstand* "
                         "r\u00dcckstand* rueckstand* siebr* coarser oversize*") ||
                     (heading.percent && says("over above larger"));
  heading.cumulative = says("cum cumul* accum* acum*");
  heading.individual = says("indiv* diff differential incremental");
  heading.grams =
      !heading.percent && (says("kg gram* gm lb lbs") || (says("g") && words.size() > 1) ||
                           text == "g" || text == "(g)" || text == "[g]");
  const bool counts = says("number count counts q0");
  heading.by_number =
      counts && !heading.sieve && (heading.percent || heading.states_kind() || words.size() == 1);
  heading.amount = heading.individual ||
                   says("mass massa masse masa weight wt peso vol volume* freq* share fraction");
  // "Sample M" is not in metres, nor "% volume in" in inches.
  const bool measures = heading.size || heading.sieve || heading.only_units || says("unit*") ||
                        text.find_first_of("([") != std::string_view::npos;
  if (!measures && heading.unit && heading.unit->name != "mm" && heading.unit->name != "um") {
    heading.unit.reset();
  }
  if (heading.unit && heading.unit->name == "in" && heading.is_share()) heading.unit.reset();
  heading.numbering =
      !heading.unit && !heading.is_share() &&
      (says("mesh phi index unnamed") || text == "#" ||
       (heading.sieve && (says("no nr number designation") || text.ends_with('#'))) ||
       (words.size() == 1 && says("no nr id row")));
  heading.aside = says("tare spec specs specification* limit*") ||
                  (heading.sieve && heading.grams &&
                   (!heading.retained || text.find('+') != std::string_view::npos));

  if (says("lower low min minimum from")) heading.edge = Edge::lower;
  if (says("upper high max maximum to")) heading.edge = Edge::upper;
  if (says("mid middle midpoint* centre* center* mean")) heading.edge = Edge::middle;
  return heading;
}

RowLabel read_row_label(std::string_view text) {
  if (text.starts_with('<') && has_digit(text)) return RowLabel::pan;
  if (text.starts_with('>') && has_digit(text)) return RowLabel::oversize;
  const Words words = words_of(text);
  if (words.empty()) return RowLabel::none;
  const std::string& first = words.front();
  if (is_one_of(first, "pan receiver bottom fundo fondo fond prato boden schale")) {
    return RowLabel::pan;
  }
  if (is_one_of(first, "total* sum summe soma suma subtotal")) return RowLabel::total;
  const bool d_value = first.size() == 3 && first[0] == 'd' && is_numeral(first[1]);
  if (d_value || is_one_of(first, "cu cc mean median average loss fineness")) {
    return RowLabel::statistic;
  }
  return RowLabel::none;
}

bool is_sieve_name(std::string_view text) {
  const std::string name = lower_case(text);
  for (const std::string_view prefix : {"#", "no.", "no", "n\u00ba", "n\u00b0"}) {
    if (name.starts_with(prefix)) {
      const std::string_view number = trim(std::string_view(name).substr(prefix.size()));
      if (!number.empty() && std::ranges::all_of(number, is_numeral)) return true;
    }
  }
  return !name.empty() && is_numeral(name.front()) &&
         (name.ends_with('"') || name.ends_with("mesh") || std::ranges::count(name, '/') == 1);
}

bool has_digit(std::string_view text) { return std::ranges::any_of(text, is_numeral); }

}  // namespace grainpack::sieve
