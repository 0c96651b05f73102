// The number formats of spreadsheets, such as 0.0% or 0" mm", as far as they change the meaning.
#pragma once

#include <string>
#include <string_view>

namespace grainpack {

class NumberFormat {
 public:
  explicit NumberFormat(std::string_view code = "General");
  /// One of the formats that a workbook names by number alone.
  static NumberFormat built_in(int id);

  /// With all 15 digits that a spreadsheet keeps, however few the format shows.
  std::string show(double value) const;

 private:
  std::string before_;
  std::string after_;
  bool percent_ = false;
  bool date_ = false;
};

}  // namespace grainpack
