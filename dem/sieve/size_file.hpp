// From a file of sizes, be it text or a workbook, to the text of its table.
#pragma once

#include <functional>

#include "dem/sieve/cells.hpp"

namespace grainpack::sieve {

/// How surely a sheet holds what is sought.
enum class Fit { none, possible, sure };

/// Hands `read` the text of a file, or of a workbook's sheet: the one that `sheet` names, or else
/// the one that fits best. If `fit` throws InputError, the sheet does not fit. `sought` is for
/// messages, such as "a grading". Throws InputError.
void read_size_file(const InputFile& file, const std::optional<std::string>& sheet,
                    std::int64_t most_bytes, std::string_view sought,
                    const std::function<Fit(const TableText&)>& fit,
                    const std::function<void(const TableText&)>& read);

}  // namespace grainpack::sieve
