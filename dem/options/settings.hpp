// The options of `pack` as text. The command line and job files both lead here.
#pragma once

#include <array>
#include <filesystem>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace grainpack {

enum class Takes { value, values, nothing };

struct Option {
  std::string_view name;
  /// The heading in the help.
  std::string_view group;
  std::string_view placeholder;
  std::string_view help;
  /// Options that name the same choice exclude one another.
  std::string_view choice;
  Takes takes = Takes::value;
};

std::span<const Option> pack_options();

/// As that list spells it, from a name in any letter case and with _ for -.
std::string option_name(std::string_view typed);

/// In any letter case, and with _ for -. Throws an InputError that starts with `place` and suggests
/// the nearest name.
const Option& find_option(std::string_view typed, std::string_view place);

struct Setting {
  /// One, unless the option takes several. A switch has "true" or "false".
  std::vector<std::string> values;
  /// For messages: "--count", or "job.toml line 3: count".
  std::string origin;
  /// Paths are relative to this.
  std::filesystem::path folder;
  /// The numbers that a caller of the library gives in place of a file, if any.
  std::vector<std::vector<double>> columns;

  const std::string& text() const { return values.front(); }
  /// The file that a value names. A lone - stays as it is, and means a standard stream.
  std::filesystem::path path_of(const std::filesystem::path& name) const {
    return name == "-" ? name : folder / name;
  }
  std::filesystem::path path() const { return path_of(text()); }
  /// Throws an InputError that starts with the origin and the value.
  [[noreturn]] void refuse(std::string_view cause) const;
};

/// The arrays of tables that a job may have.
inline constexpr std::array<std::string_view, 2> table_names{"species", "layers"};

/// As `find_option`, among the keys of such a table.
const Option& find_table_key(std::string_view table, std::string_view typed,
                             std::string_view place);

class Settings {
 public:
  /// Throws InputError if the option, or another of its choice, is already set.
  void set(const Option& option, Setting setting);
  /// Each of the others replaces its own option here, and the rest of its choice. An array of
  /// tables replaces the whole array.
  void override_with(const Settings& others);
  /// The option has no choice.
  void erase(std::string_view name) { entries_.erase(name); }
  /// Null if not set.
  const Setting* find(std::string_view name) const;

  /// All that are set.
  std::vector<std::pair<const Option*, const Setting*>> all() const;

  /// By one of `table_names`.
  std::map<std::string_view, std::vector<Settings>> tables;
  std::span<const Settings> tables_of(std::string_view name) const;
  /// Of a table, for messages: "job.toml line 3: species 1".
  std::string origin;

 private:
  struct Entry {
    const Option* option;
    Setting setting;
  };

  /// By choice, or else by name.
  std::map<std::string_view, Entry> entries_;
};

/// Reads a TOML file with one key per option. Throws InputError with the line at fault.
Settings read_job_file(const std::filesystem::path& path);

}  // namespace grainpack
