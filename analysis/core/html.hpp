// Reports as one HTML file, with no script and nothing to fetch.
#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "analysis/core/provenance.hpp"
#include "analysis/core/table.hpp"

namespace meparalel {

/// Safe between tags, and inside a quoted attribute.
std::string escape(std::string_view text);

/// An <svg> element whose text is already escaped. It is empty if there was nothing to draw.
struct Svg {
  std::string markup;
  /// It fills the page, and scrolls sideways in a narrow window.
  bool wide = false;
};

/// A drawing as a file that stands alone.
std::string svg_file(const Svg& drawing, std::string_view caption);

/// Names, each with its value.
using Facts = std::vector<std::pair<std::string, std::string>>;

/// Parts appear in the order of the calls. Every string is plain text, and is escaped here.
/// The foot of the page tells where it comes from.
class Page {
 public:
  explicit Page(std::string_view title);

  /// The page opens with this, whenever it is called.
  void result(std::string_view text);
  /// Says under the result that this was a quick run, and what follows from that.
  void quick_run(std::string_view consequence);
  /// Names the GPU among this process's hardware.
  void used_gpu(std::string name) { gpu_ = std::move(name); }
  /// The page shows a recording, which may be from another machine than this.
  void recording(std::string name, Provenance provenance);

  void heading(std::string_view text);
  void paragraph(std::string_view text);
  /// A paragraph that stands out, under a line in bold.
  void notice(std::string_view title, const Facts& details);
  void list(const std::vector<std::string>& items);
  void facts(const Facts& facts);
  /// A cell that is one of the names of `labels` shows its label, with the whole name under the
  /// row.
  void table(const Table& table, const Labels& labels = {});
  /// Figures in a row stand side by side where the window has room. Each has a link that saves it.
  /// An empty drawing gives a sentence instead.
  void figure(const Svg& drawing, std::string_view caption);
  /// `bytes` are the contents of a PNG file.
  void png(std::string_view bytes, std::string_view caption);

  std::string html() const;

 private:
  std::string foot() const;

  std::string title_;
  std::string result_;
  std::string quick_run_;
  std::string body_;
  int figures_ = 0;
  std::string gpu_;
  std::vector<std::pair<std::string, Provenance>> recordings_;
};

}  // namespace meparalel
