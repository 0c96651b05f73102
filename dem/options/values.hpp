// The values of options. Each function refuses, through the setting, what it cannot read.
#pragma once

#include <initializer_list>

#include "dem/files/text_file.hpp"
#include "dem/model/units.hpp"
#include "dem/options/settings.hpp"

namespace grainpack {

/// `part` is a piece of the setting's text.
double number_in(const Setting& setting, std::string_view part);
double positive_number(const Setting& setting);
/// Also written as 1e6.
std::int64_t whole_number(const Setting& setting, std::int64_t least, std::int64_t most);

/// A length of either sign, converted to `unit` if it has a unit of its own, as in "0.2mm".
double coordinate_in(const Setting& setting, std::string_view part, Unit unit);
/// A positive length.
double length_in(const Setting& setting, std::string_view part, Unit unit);

Unit unit_of(const Setting& setting);

/// The place of the setting's text among `words`, in any letter case.
std::size_t one_of(const Setting& setting, const std::vector<std::string_view>& words);

/// The file, or standard input for -, with the encoding that the settings give.
InputFile input_file(const Settings& settings, const std::filesystem::path& path);

bool is_on(const Settings& settings, std::string_view name);

/// Refuses the option if it is set: it means nothing here, and to ignore it would mislead.
void forbid(const Settings& settings, std::string_view name, std::string_view cause);

}  // namespace grainpack
