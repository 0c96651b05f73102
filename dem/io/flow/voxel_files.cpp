// Each of the three formats is the same bytes, between a head and a tail of its own.
#include <fmt/format.h>

#include <bit>

#include "dem/io/flow/flow_files.hpp"
#include "dem/io/flow/flow_options.hpp"
#include "lm_optimizer/platform/files.hpp"

namespace grainpack {
namespace {

static_assert(std::endian::native == std::endian::little);

/// The version of the labels and of the grid. NumPy's header has no room for it.
constexpr int voxel_format = 1;

struct Envelope {
  std::string head;
  std::string tail;
};

template <class... Numbers>
std::string raw_bytes(Numbers... numbers) {
  std::string bytes;
  (bytes.append(reinterpret_cast<const char*>(&numbers), sizeof numbers), ...);
  return bytes;
}

Envelope npy_envelope(const VoxelGrid& grid, const Packing& /*packing*/) {
  // With the ten bytes before it, this is 128 long, which aligns the data as NumPy does.
  const std::string header = fmt::format(
      "{:<117}\n",
      fmt::format("{{'descr': '|u1', 'fortran_order': False, 'shape': ({:.0f}, {:.0f}, {:.0f}), }}",
                  grid.counts.z, grid.counts.y, grid.counts.x));
  return {"\x93NUMPY" + raw_bytes(std::uint16_t{1}, static_cast<std::uint16_t>(header.size())) +
          header};
}

Envelope vti_envelope(const VoxelGrid& grid, const Packing& packing) {
  const auto& [origin, spacing, counts] = grid;
  const std::string head = fmt::format(
      R"(<?xml version="1.0"?>
<VTKFile type="ImageData" version="1.0" byte_order="LittleEndian" header_type="UInt64">
<ImageData WholeExtent="{0}" Origin="{1} {2} {3}" Spacing="{4} {5} {6}">
<FieldData>
<DataArray type="Int32" Name="grainpack_format" NumberOfTuples="1" format="ascii">{7}</DataArray>
<DataArray type="Float64" Name="metres_per_unit" NumberOfTuples="1" format="ascii">{8}</DataArray>
</FieldData>
<Piece Extent="{0}">
<CellData Scalars="label">
<DataArray type="UInt8" Name="label" format="appended" offset="0"/>
</CellData>
</Piece>
</ImageData>
<AppendedData encoding="raw">
_)",
      fmt::format("0 {:.0f} 0 {:.0f} 0 {:.0f}", counts.x, counts.y,
                  packing.container.dim() == 3 ? counts.z : 0),
      origin.x, origin.y, origin.z, spacing.x, spacing.y, spacing.z, voxel_format,
      packing.unit.metres());
  return {head + raw_bytes(static_cast<std::uint64_t>(grid.size())),
          "\n</AppendedData>\n</VTKFile>\n"};
}

/// TIFF's fraction of two 32-bit numbers.
std::string tiff_rational(double value) {
  constexpr double most = 4e9;
  const double below = std::max(std::floor(most / std::max(value, 1.0)), 1.0);
  return raw_bytes(static_cast<std::uint32_t>(std::clamp(std::round(value * below), 1.0, most)),
                   static_cast<std::uint32_t>(below));
}

/// A page for each z, with the description from which ImageJ takes the size of a voxel. ImageJ also
/// expects the pages' pixels in one run, so their tags come after it.
Envelope tiff_envelope(const VoxelGrid& grid, const Packing& packing) {
  const auto width = static_cast<std::uint32_t>(grid.counts.x);
  const auto height = static_cast<std::uint32_t>(grid.counts.y);
  const auto pages = static_cast<std::uint32_t>(grid.counts.z);
  std::string description = fmt::format(
      "ImageJ=1.11a\nimages={0}\nslices={0}\nunit={1}\nspacing={2}\ngrainpack_format={3}\n", pages,
      packing.unit.name, grid.spacing.z, voxel_format);
  description += '\0';
  constexpr std::uint32_t resolutions = 8;
  constexpr std::uint32_t text = resolutions + 16;
  const auto pixels = static_cast<std::uint32_t>(text + description.size());
  Envelope file;
  const std::uint32_t end_of_pixels = pixels + width * height * pages;
  // Tags start at an even offset.
  file.tail.resize(end_of_pixels % 2);
  file.head = "II" + raw_bytes(std::uint16_t{42}, end_of_pixels + end_of_pixels % 2) +
              tiff_rational(1 / grid.spacing.x) + tiff_rational(1 / grid.spacing.y) + description;

  enum Type : std::uint16_t { ascii = 2, u16 = 3, u32 = 4, rational = 5 };
  struct Tag {
    std::uint16_t code;
    Type type;
    std::uint32_t count;
    std::uint32_t value;
  };
  for (std::uint32_t page = 0; page < pages; ++page) {
    const std::array tags{
        Tag{256, u32, 1, width},
        Tag{257, u32, 1, height},
        Tag{258, u16, 1, 8},  // Bits a sample
        Tag{259, u16, 1, 1},  // No compression
        Tag{262, u16, 1, 1},  // 0 is black
        Tag{270, ascii, pixels - text, text},
        Tag{273, u32, 1, pixels + page * width * height},  // The one strip's offset
        Tag{277, u16, 1, 1},                               // Samples a pixel
        Tag{278, u32, 1, height},                          // Rows a strip
        Tag{279, u32, 1, width * height},                  // Bytes a strip
        Tag{282, rational, 1, resolutions},
        Tag{283, rational, 1, resolutions + 8},
        Tag{296, u16, 1, 1},  // The description has the unit
    };
    file.tail += raw_bytes(static_cast<std::uint16_t>(tags.size()), tags);
    const auto next = static_cast<std::uint32_t>(end_of_pixels + file.tail.size() + 4);
    file.tail += raw_bytes(page + 1 < pages ? next : 0);
  }
  return file;
}

Outputs::Write voxel_writer(const Settings& settings, const PackingReport& report,
                            Envelope (*wrap)(const VoxelGrid&, const Packing&)) {
  read_voxel_grid(settings, report.packing);
  return [settings, &report, wrap](const std::filesystem::path& path) {
    const VoxelGrid grid = read_voxel_grid(settings, report.packing);
    const Envelope envelope = wrap(grid, report.packing);
    const std::vector<std::uint8_t> labels = voxelize(report.packing, grid, report.threads);
    lm::write_stream(path, [&](std::ostream& out) {
      out << envelope.head;
      out.write(reinterpret_cast<const char*>(labels.data()), std::ssize(labels));
      out << envelope.tail;
    });
  };
}

}  // namespace

Outputs::Write vti_writer(const Settings& settings, const PackingReport& report) {
  return voxel_writer(settings, report, vti_envelope);
}

Outputs::Write tiff_writer(const Settings& settings, const PackingReport& report) {
  return voxel_writer(settings, report, tiff_envelope);
}

Outputs::Write npy_writer(const Settings& settings, const PackingReport& report) {
  return voxel_writer(settings, report, npy_envelope);
}

}  // namespace grainpack
