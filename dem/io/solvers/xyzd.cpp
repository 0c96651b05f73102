// The format of Baranau's packing generator: x, y, z and diameter as little-endian doubles.
#include <fmt/format.h>

#include <bit>
#include <cstring>

#include "dem/files/text_file.hpp"
#include "dem/io/solvers/baranau.hpp"
#include "dem/io/solvers/grain_rows.hpp"
#include "dem/io/solvers/solvers.hpp"
#include "dem/model/errors.hpp"
#include "dem/model/limits.hpp"
#include "lm_optimizer/platform/files.hpp"

namespace grainpack {
namespace {

static_assert(std::endian::native == std::endian::little);
using Record = std::array<double, 4>;

}  // namespace

ParsedFile read_xyzd(const InputFile& file) {
  const std::filesystem::path& path = file.path;
  const std::string bytes = read_file(path, limits::grains * std::int64_t{sizeof(Record)});
  if (bytes.empty() || bytes.size() % sizeof(Record) != 0) {
    throw InputError(fmt::format(
        "{} grain {}: the file ends after {} of its 32 bytes; it is cut short, or not .xyzd",
        path.string(), bytes.size() / sizeof(Record) + 1, bytes.size() % sizeof(Record)));
  }
  ParsedFile parsed;
  for (std::size_t at = 0; at < bytes.size(); at += sizeof(Record)) {
    Record record;
    std::memcpy(record.data(), &bytes[at], sizeof(Record));
    parsed.grains.push_back({{record[0], record[1], record[2]}, record[3] / 2});
    parsed.ids.push_back(parsed.grains.size());
    if (const auto fault = grain_fault(parsed.grains.back())) {
      throw InputError(fmt::format("{} grain {}: {}. A .xyzd file holds little-endian doubles",
                                   path.string(), parsed.grains.size(), *fault));
    }
  }
  if (const auto warning = unscaled_diameters(path, parsed.grains)) {
    parsed.warnings.push_back(*warning);
  }
  return parsed;
}

void write_xyzd(const std::filesystem::path& path, const PackingReport& report) {
  lm::write_stream(path, [&](std::ostream& out) {
    for (const auto& [centre, radius] : report.packing.grains) {
      const Record record{centre.x, centre.y, centre.z, 2 * radius};
      out.write(reinterpret_cast<const char*>(record.data()), sizeof(Record));
    }
  });
}

}  // namespace grainpack
