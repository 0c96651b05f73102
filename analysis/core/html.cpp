#include "analysis/core/html.hpp"

#include <fmt/format.h>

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
figure.full { display: block; width: auto; margin-right: 0; }
figure.full .wide { margin: 0; }
figure.full svg { min-width: 860px; }
.notice { border-left: 4px solid #d55e00; background: #f3f5f7; padding: 0.4em 0.9em; margin: 0.8em 0;
          max-width: 60em; }
.notice p { margin: 0.2em 0; max-width: none; }
h1, p, li, figcaption { overflow-wrap: anywhere; }
figcaption { font-size: 0.9em; color: #535d68; }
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

Page::Page(std::string_view title) : title_(escape(title)) {}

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
  body_ += drawing.wide ? R"(<figure class="full"><div class="wide">)" + drawing.markup + "</div>"
                        : "<figure>" + drawing.markup;
  body_ += fmt::format("<figcaption>{}</figcaption></figure>\n", escape(caption));
}

void Page::png(std::string_view bytes, std::string_view caption) {
  body_ += fmt::format(
      "<figure><img alt=\"{1}\" src=\"data:image/png;base64,{0}\">"
      "<figcaption>{1}</figcaption></figure>\n",
      base64(bytes), escape(caption));
}

std::string Page::html() const {
  return fmt::format(
      "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
      "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
      "<title>{0}</title>\n<style>{1}</style>\n</head>\n<body>\n<h1>{0}</h1>\n{2}</body>\n</"
      "html>\n",
      title_, style, body_);
}

}  // namespace meparalel
