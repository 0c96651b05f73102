#include "analysis/core/html.hpp"

#include <fmt/format.h>

#include <cctype>
#include <cstdint>

namespace meparalel {
namespace {

constexpr std::string_view style = R"(
body { font: 15px/1.5 system-ui, sans-serif; color: #1d2329; background: #fff;
       max-width: 1140px; margin: 2em auto; padding: 0 1em; }
h1 { font-size: 1.7em; }
h2 { font-size: 1.2em; margin-top: 2em; border-bottom: 1px solid #d5dae0; }
p, li { max-width: 52em; }
.wide { overflow-x: auto; margin: 1em 0; }
table { border-collapse: collapse; font-size: 0.93em; font-variant-numeric: tabular-nums; }
th, td { padding: 0.25em 0.7em; text-align: left; vertical-align: top; }
thead th { border-bottom: 2px solid #9aa3ad; vertical-align: bottom; }
thead + tbody tr:nth-child(even) { background: #f3f5f7; }
.right { text-align: right; }
td.right { white-space: nowrap; }
td:first-child:not(.right), th + td { overflow-wrap: anywhere; min-width: 9em; }
.named { width: 100%; }
.named thead + tbody tr { background: none; border-top: 1px solid #d5dae0; }
.named thead + tbody tr.whole { border-top: 0; }
.dense th, .dense td { padding-left: 0.45em; padding-right: 0.45em; }
.dense td:nth-child(-n+3):not(.right) { overflow-wrap: anywhere; min-width: 5.5em; }
.whole td { font-size: 0.85em; line-height: 1.3; color: #535d68; padding-top: 0; }
.whole div { max-width: calc(100vw - 5em); }
figure { display: inline-block; vertical-align: top; width: 550px; max-width: 100%;
         margin: 1em 14px 1em 0; }
figure svg, figure img { max-width: 100%; height: auto; }
figure img { max-height: 900px; }
figure.full { display: block; width: auto; margin-right: 0; }
figure.full .wide { margin: 0; }
figure.full svg { min-width: 860px; }
.notice { border-left: 4px solid #d55e00; background: #f3f5f7; padding: 0.4em 0.9em; margin: 0.8em 0;
          max-width: 60em; }
.notice p { margin: 0.2em 0; max-width: none; }
h1, p, li, figcaption { overflow-wrap: anywhere; }
figcaption { font-size: 0.9em; color: #535d68; }
figcaption a { white-space: nowrap; color: #0072b2; }
.result { font-size: 1.25em; font-weight: 600; line-height: 1.35; }
footer { font-size: 0.9em; }
footer td { white-space: pre-wrap; overflow-wrap: break-word; }
@media print { figcaption a { display: none; } figure { break-inside: avoid; } }
)";

std::string base64(std::string_view bytes) {
  constexpr std::string_view digits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text;
  for (std::size_t first = 0; first < bytes.size(); first += 3) {
    const std::string_view group = bytes.substr(first, 3);
    std::uint32_t bits = 0;
    for (std::size_t k = 0; k < group.size(); ++k) {
      bits |= std::uint32_t{static_cast<unsigned char>(group[k])} << (16 - 8 * k);
    }
    for (std::size_t k = 0; k < 4; ++k) {
      text += k <= group.size() ? digits[(bits >> (18 - 6 * k)) & 63] : '=';
    }
  }
  return text;
}

std::string cell(std::string_view tag, Align align, std::string_view text) {
  return fmt::format("<{0}{1}>{2}</{0}>", tag, align == Align::right ? R"( class="right")" : "",
                     escape(text));
}

/// The letters and digits of a title, with dashes between its words.
std::string file_stem(std::string_view title) {
  std::string stem;
  for (const unsigned char c : title) {
    if (c < 128 && std::isalnum(c) != 0) {
      stem += static_cast<char>(std::tolower(c));
    } else if (!stem.empty() && stem.back() != '-') {
      stem += '-';
    }
  }
  return stem.empty() || stem.back() == '-' ? stem : stem + '-';
}

Facts provenance_facts(const Provenance& provenance) {
  Facts facts{{"Version", provenance.version},
              {"Date", provenance.date},
              {"Compiler", provenance.compiler},
              {"Hardware", provenance.hardware},
              {"Command", provenance.command}};
  for (auto& fact : facts) {
    if (fact.second.empty()) fact.second = "not recorded";
  }
  return facts;
}

}  // namespace

std::string escape(std::string_view text) {
  constexpr std::string_view special = "&<>\"'";
  constexpr std::string_view entities[] = {"&amp;", "&lt;", "&gt;", "&quot;", "&#39;"};
  std::string escaped;
  for (const char c : text) {
    if (const std::size_t k = special.find(c); k != std::string_view::npos) {
      escaped += entities[k];
    } else {
      escaped += c;
    }
  }
  return escaped;
}

Page::Page(std::string_view title) : title_(title) {}

void Page::result(std::string_view text) {
  result_ += fmt::format("<p class=\"result\">{}</p>\n", escape(text));
}

void Page::quick_run(std::string_view consequence) {
  quick_run_ =
      fmt::format("<p class=\"notice\"><b>This was a quick run.</b> {}</p>\n", escape(consequence));
}

void Page::recording(std::string name, Provenance provenance) {
  recordings_.emplace_back(std::move(name), std::move(provenance));
}

void Page::heading(std::string_view text) { body_ += fmt::format("<h2>{}</h2>\n", escape(text)); }

void Page::paragraph(std::string_view text) { body_ += fmt::format("<p>{}</p>\n", escape(text)); }

void Page::notice(std::string_view title, const Facts& details) {
  body_ += fmt::format("<div class=\"notice\"><p><b>{}</b></p>", escape(title));
  for (const auto& [name, text] : details) {
    body_ += fmt::format("<p><em>{}:</em> {}</p>", escape(name), escape(text));
  }
  body_ += "</div>\n";
}

void Page::list(const std::vector<std::string>& items) {
  body_ += "<ul>\n";
  for (const std::string& item : items) body_ += fmt::format("<li>{}</li>\n", escape(item));
  body_ += "</ul>\n";
}

void Page::facts(const Facts& facts) {
  body_ += "<div class=\"wide\"><table>\n";
  for (const auto& [name, value] : facts) {
    body_ += fmt::format("<tr><th>{}</th><td>{}</td></tr>\n", escape(name), escape(value));
  }
  body_ += "</table></div>\n";
}

void Page::table(const Table& table, const Labels& labels) {
  std::string rows;
  bool has_labels = false;
  for (const auto& row : table.rows) {
    std::string whole;
    rows += "<tr>";
    for (std::size_t k = 0; k < table.columns.size(); ++k) {
      const std::string label = labels(row.at(k));
      rows += cell("td", table.columns[k].align, label);
      if (label != row[k]) whole += cell("div", Align::left, row[k]);
    }
    rows += "</tr>\n";
    if (whole.empty()) continue;
    has_labels = true;
    rows += fmt::format("<tr class=\"whole\"><td colspan=\"{}\">{}</td></tr>\n",
                        table.columns.size(), whole);
  }
  const bool is_dense = table.columns.size() >= 9;
  body_ += fmt::format("<div class=\"wide\"><table{}>\n<thead><tr>",
                       has_labels ? R"( class="named dense")"
                       : is_dense ? R"( class="dense")"
                                  : "");
  for (const Column& column : table.columns) body_ += cell("th", column.align, column.heading);
  body_ += fmt::format("</tr></thead>\n<tbody>\n{}</tbody></table></div>\n", rows);
}

void Page::figure(const Svg& drawing, std::string_view caption) {
  if (drawing.markup.empty()) {
    return paragraph(fmt::format("There are no values to draw for this figure: {}", caption));
  }
  body_ += drawing.wide ? R"(<figure class="full"><div class="wide">)" + drawing.markup + "</div>"
                        : "<figure>" + drawing.markup;
  body_ += fmt::format(
      R"(<figcaption>{} <a download="{}{}.svg" href="data:image/svg+xml;base64,{}">)"
      "Save as SVG</a></figcaption></figure>\n",
      escape(caption), file_stem(title_), ++figures_, base64(svg_file(drawing, caption)));
}

void Page::png(std::string_view bytes, std::string_view caption) {
  body_ += fmt::format(
      "<figure><img alt=\"{1}\" src=\"data:image/png;base64,{0}\">"
      "<figcaption>{1}</figcaption></figure>\n",
      base64(bytes), escape(caption));
}

std::string Page::foot() const {
  const Provenance own = present_provenance(gpu_);
  Page foot("");
  foot.heading("Provenance");
  if (recordings_.empty()) {
    foot.facts(provenance_facts(own));
    return foot.body_;
  }
  if (recordings_.size() == 1) {
    const Provenance& recorded = recordings_.front().second;
    foot.facts(provenance_facts(recorded));
    if (recorded.command == own.command) return foot.body_;
  } else {
    Table table{.columns = {{"Recording"}}};
    for (const auto& fact : provenance_facts({})) table.columns.push_back({fact.first});
    for (const auto& [name, recorded] : recordings_) {
      auto& row = table.rows.emplace_back(1, name);
      for (const auto& fact : provenance_facts(recorded)) row.push_back(fact.second);
    }
    foot.table(table);
  }
  foot.paragraph(fmt::format(
      "The table tells of the recording. This page was drawn on {} by {} ({}). Its command: {}",
      own.date, own.version, own.compiler, own.command));
  return foot.body_;
}

std::string Page::html() const {
  return fmt::format(
      "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
      "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
      "<title>{0}</title>\n<style>{1}</style>\n</head>\n<body>\n<h1>{0}</h1>\n{2}{3}{4}"
      "<footer>\n{5}</footer>\n</body>\n</html>\n",
      escape(title_), style, result_, quick_run_, body_, foot());
}

}  // namespace meparalel
