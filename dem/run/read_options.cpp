#include "dem/run/option_sets.hpp"

#include <fmt/format.h>

namespace grainpack {
namespace {

/// Spells a value as it would be typed.
struct Spell {
  const Option& option;

  template <class Scalar>
  Setting operator()(const Scalar& value) const {
    return {.values = {fmt::to_string(value)}};
  }

  Setting operator()(const std::vector<double>& list) const {
    if (option.name == "diameters") return {.values = {"(array)"}, .columns = {list}};
    return {.values = {fmt::to_string(fmt::join(list, ","))}};
  }

  Setting operator()(const SieveTable& table) const {
    if (option.name != "sieve") {
      throw InputError(fmt::format("--{} takes no table; only --sieve does", option.name));
    }
    return {.values = {"(table)"}, .columns = {table.sizes, table.shares}};
  }
};

}  // namespace

Settings read_options(const Options& options, const OptionSet& taken, std::string_view task) {
  Settings settings;
  std::map<const Option*, Setting> lists;
  for (const auto& [name, value] : options) {
    const Option& option = find_option(name, name);
    if (!is_among(option, taken)) {
      throw InputError(fmt::format("{} is not an option of {}", name, task));
    }
    Setting setting = std::visit(Spell{option}, value);
    setting.origin = fmt::format("--{}", option.name);
    if (option.takes != Takes::values) {
      settings.set(option, std::move(setting));
    } else if (const auto [list, is_new] = lists.try_emplace(&option, setting); !is_new) {
      list->second.values.push_back(setting.text());
    }
  }
  for (auto& [option, list] : lists) settings.set(*option, std::move(list));
  return settings;
}

}  // namespace grainpack
