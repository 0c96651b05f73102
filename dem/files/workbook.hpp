// Workbooks in the .xlsx format (ECMA-376), read as the tables that a spreadsheet program shows.
#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

namespace grainpack {

/// Whether the file starts as .xlsx, .xls and .ods files do. The name does not tell, since
/// instruments call their text files .xls too.
bool is_workbook(const std::filesystem::path& path);

/// Every function throws InputError for a file that is damaged, over the limits, or no .xlsx.
class Workbook {
 public:
  struct Tab {
    std::string name;
    bool hidden = false;
  };

  struct Cells {
    /// A line for each row, with tabs between the cells, which are quoted where they need it.
    std::string text;
    /// The program that wrote the file left the results of its formulas out.
    bool uncalculated = false;
  };

  explicit Workbook(const std::filesystem::path& path);
  ~Workbook();

  const std::string& name() const { return name_; }
  /// At least one. Sheets that hold only a chart are among them, and have no cells.
  const std::vector<Tab>& tabs() const { return tabs_; }
  const Cells& cells(std::size_t tab);

 private:
  struct Contents;

  std::string name_;
  std::vector<Tab> tabs_;
  std::unique_ptr<Contents> contents_;
};

}  // namespace grainpack
