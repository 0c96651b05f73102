// Reports as one HTML file, with no script and nothing to fetch.
#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "analysis/core/table.hpp"

namespace meparalel {

/// Safe between tags, and inside a quoted attribute.
std::string escape(std::string_view text);

/// An <svg> element whose text is already escaped.
struct Svg {
  std::string markup;
  /// It fills the page, and scrolls sideways in a narrow window.
  bool wide = false;
};

/// Names, each with its value.
using Facts = std::vector<std::pair<std::string, std::string>>;

/// Parts appear in the order of the calls. Every string is plain text, and is escaped here.
class Page {
 public:
  explicit Page(std::string_view title);

  void heading(std::string_view text);
  void paragraph(std::string_view text);
  /// A paragraph that stands out, under a line in bold.
  void notice(std::string_view title, const Facts& details);
  void list(const std::vector<std::string>& items);
  void facts(const Facts& facts);
  /// A cell that is one of the names of `labels` shows its label, with the whole name under the
  /// row.
  void table(const Table& table, const Labels& labels = {});
  /// Figures in a row stand side by side where the window has room.
  void figure(const Svg& drawing, std::string_view caption);
  /// `bytes` are the contents of a PNG file.
  void png(std::string_view bytes, std::string_view caption);

  std::string html() const;

 private:
  std::string title_;
  std::string body_;
};

}  // namespace meparalel
