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
    // "UnderSize" and "OverSize" are one word, and name no size.
    const bool hump =
        upper && 'a' <= before && before <= 'z' && words.back().size() > 2 &&
        !(c == 'S' && (words.back().ends_with("nder") || words.back().ends_with("ver")));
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
  while (!known.empty()) {
    const std::string_view entry = take_word(known);
    if (entry.ends_with('*') ? word.starts_with(entry.substr(0, entry.size() - 1)) : word == entry)
      return true;
  }
  return false;
}

bool has_one_of(const Words& words, std::string_view known) {
  return std::ranges::any_of(words, [&](const auto& word) { return is_one_of(word, known); });
}

bool is_lost_micrometre(const std::string& word) {
  const auto is_lost = [](char c) { return c == '?' || (c & 0x80) != 0; };
  return word.size() > 1 && word.back() == 'm' && !find_unit(word) &&
         std::all_of(word.begin(), word.end() - 1, is_lost);
}

/// "d50", "Dv90", "x10", "Dx (50)" or "D[4,3]".
bool is_d_value(const Words& words) {
  if (words.empty()) return false;
  const std::string& word = words.front();
  const std::size_t digits = std::min(word.find_first_of("0123456789"), word.size());
  if (!is_one_of(word.substr(0, digits), "d dv dx x")) return false;
  return digits == word.size() ? words.size() > 1 && is_numeral(words[1].front())
                               : word.size() == digits + 2;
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

/// Tells the weighings of a sieve apart, once the rest of the heading is read.
void read_weighing(std::string_view text, const Words& words, Heading& heading) {
  if (heading.percent || heading.unit || heading.size) return;
  const bool weighed = heading.grams || heading.amount;
  const bool holder = heading.sieve || has_one_of(words, "tare tara container dish tin");
  const bool with_soil = text.find('+') != text.npos || has_one_of(words, "full loaded incl*") ||
                         (has_one_of(words, "and with plus") &&
                          has_one_of(words, "soil sample material aggregate sand powder"));
  heading.net = has_one_of(words, "net netto");
  heading.gross = !heading.net && (has_one_of(words, "gross brutto") || (holder && with_soil));
  heading.tare = !heading.net && !heading.gross &&
                 (has_one_of(words, "tare") || (weighed && has_one_of(words, "empty")) ||
                  (holder && weighed && !heading.retained && !has_one_of(words, "on in soil")));
  heading.aside = heading.tare || (heading.gross && (weighed || holder));
}

}  // namespace

Heading read_heading(std::string_view text) {
  const Words words = words_of(text);
  const auto says = [&](std::string_view known) { return has_one_of(words, known); };
  const auto shows = [&](std::string_view part) { return text.find(part) != text.npos; };
  const auto is_unit = [](const std::string& word) {
    return find_unit(word) || is_lost_micrometre(word) || is_one_of(word, "g kg grams percent");
  };
  Heading heading{.unit = unit_among(words)};
  heading.only_units = std::ranges::all_of(words, is_unit);
  heading.only_qualifies = std::ranges::all_of(words, [&](const std::string& word) {
    return is_unit(word) || is_one_of(word, "lower upper mid middle center centre");
  });
  heading.lost_unit = std::ranges::any_of(words, is_lost_micrometre);
  // A lone letter is a symbol only where it starts the heading; "sample D" is a name.
  const bool symbol = !words.empty() && std::all_of(words.begin() + 1, words.end(), is_unit);
  heading.radius = says("radius radii raio rayon radio") || (symbol && words.front() == "r");
  heading.size = heading.radius || (symbol && is_one_of(words.front(), "d dp")) ||
                 says(
                     "size* diam* di\u00e2m* di\u00e1m* dia opening* aperture* abertura* "
                     "ouverture* taille* tama* korngr* maschenweite* durchmesser edge* "
                     "feret minferet eqdia* ecd");
  heading.sieve = says("sieve* screen* peneira* tamis* tamiz* sieb*");

  // Under "g or %", the shares are scaled by their sum.
  heading.percent = (shows("%") && !shows("g or %")) || says("percent* pct porcent*");
  // Everyday words, such as those of "Over bank", need a percent sign to tell the kind.
  heading.passing = says(
                        "pass passing passed passes passant* passa pasa pasante finer undersize* "
                        "tamisat* durchgang* siebdurchgang* cdf perp") ||
                    (heading.percent && says("under below smaller"));
  heading.retained = says(
                         "retain* ret retid* retenid* retenu* refus* r\u00fcckstand* "
                         "r\u00dcckstand* rueckstand* siebr* coarser oversize*") ||
                     (heading.percent && says("over above larger"));
  // In ISO 9276, a capital Q is cumulative, and 3 means by volume and 0 by number.
  const bool capital_q = heading.percent && says("q3 q0") && shows("Q");
  heading.cumulative = says("cum cumul* accum* acum*") || capital_q;
  if ((heading.cumulative || heading.percent) && !has_digit(text)) {
    heading.passing = heading.passing || shows("<");
    heading.retained = heading.retained || shows(">");
  }
  heading.complement = capital_q && (shows("1-Q") || shows("1 - Q") || shows("100-Q"));
  heading.retained = heading.retained || heading.complement;
  heading.per_size =
      (heading.unit && (shows("%/") || shows("[1/") || shows("(1/"))) || says("q3lg q0lg");
  heading.individual = says("indiv* diff differential incremental");
  heading.grams =
      !heading.percent && (says("kg gram* gm lb lbs") || (says("g") && words.size() > 1) ||
                           text == "g" || text == "(g)" || text == "[g]");
  const bool counts = says("number count counts q0 p0");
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
  heading.bounds_class = heading.unit && text.find_first_of("([") != text.npos &&
                         !heading.percent && !heading.grams && !heading.amount &&
                         is_one_of(words.front(), "pass* retain*");
  if (heading.bounds_class) {
    heading.edge = heading.passing ? Edge::upper : Edge::lower;
    heading.passing = heading.retained = false;
  }
  read_weighing(text, words, heading);
  heading.phi = !heading.unit && !heading.is_share() && says("phi \u03c6 \u03a6 \u03d5");
  heading.phi_sign = heading.phi && !says("phi");
  heading.location = !heading.size && !heading.sieve &&
                     says("depth elevation easting northing chainage tiefe profond* profund*");
  heading.statistic = is_d_value(words);
  const std::string_view samples =
      "sample specimen borehole amostra muestra probe echantillon \u00e9chantillon";
  heading.identifies = says(samples);
  heading.key =
      heading.identifies && std::ranges::all_of(words, [&](const std::string& word) {
        return is_one_of(word, samples) || is_one_of(word, "id identity name no nr number ref");
      });
  heading.numbering =
      !heading.unit && !heading.is_share() &&
      (says("mesh index unnamed") || text == "#" ||
       (heading.sieve && (says("no nr number designation") || text.ends_with('#'))) ||
       (words.size() == 1 && says("no nr id row")));
  heading.aside = heading.aside || heading.per_size || says("spec specs specification* limit*");

  if (says("lower low min minimum from")) heading.edge = Edge::lower;
  if (says("upper high max maximum to")) heading.edge = Edge::upper;
  if (says("mid middle midpoint* centre* center* mean")) heading.edge = Edge::middle;
  return heading;
}

RowLabel read_row_label(std::string_view text) {
  if (text.starts_with('<') && has_digit(text) && !text.ends_with('>')) return RowLabel::pan;
  if (text.starts_with('>') && has_digit(text)) return RowLabel::oversize;
  const Words words = words_of(text);
  if (words.empty()) return RowLabel::none;
  const std::string& first = words.front();
  if (is_one_of(first, "pan receiver bottom fundo fondo fond prato boden schale")) {
    // "Pan No." and "Bottom depth" are facts of the test, but "Pan (No. 200)" is the pan.
    const bool is_fact =
        !has_digit(text) && has_one_of(words, "no nr number id tare empty depth elevation level");
    return is_fact ? RowLabel::statistic : RowLabel::pan;
  }
  if (lower_case(text).find(" in pan") != text.npos && first != "total") return RowLabel::pan;
  if (is_one_of(first, "total* sum summe soma suma subtotal")) return RowLabel::total;
  if ((first.front() == 'd' && is_d_value(words)) ||
      is_one_of(first, "cu cc mean median average loss fineness")) {
    return RowLabel::statistic;
  }
  return RowLabel::none;
}

bool is_property(std::string_view text) {
  return text.ends_with(':') || has_word(text,
                                         "mass* weight wt peso moisture water humid* density "
                                         "gravity depth date operator temperature cobble* "
                                         "gravel sand");
}

bool may_be_fines(std::string_view text) {
  return has_word(text, "fines wash* decant* passing finer") && !has_word(text, "before after");
}

bool is_sample_mass(std::string_view text) {
  const Heading heading = read_heading(text);
  return has_word(text, "mass weight wt") && has_word(text, "total dry initial original sample") &&
         !has_word(text, "wet moist") && !heading.percent && !heading.aside;
}

bool has_word(std::string_view text, std::string_view known) {
  return has_one_of(words_of(text), known);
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

std::string joined(std::string first, std::string_view second) {
  if (!first.empty() && !second.empty()) first += ' ';
  return std::move(first.append(second));
}

}  // namespace grainpack::sieve
