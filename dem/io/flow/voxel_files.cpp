// Voxels as VTK image data, as a TIFF stack and as a NumPy array.
#include <fmt/format.h>
#include <vtkCellData.h>
#include <vtkImageData.h>
#include <vtkIntArray.h>
#include <vtkUnsignedCharArray.h>

#include <bit>

#include "dem/io/flow/flow_files.hpp"
#include "dem/io/flow/flow_limits.hpp"
#include "dem/io/formats/vtk_data.hpp"
#include "lm_optimizer/platform/files.hpp"

namespace grainpack {
namespace {

static_assert(std::endian::native == std::endian::little);

/// The version of the labels and of the grid. NumPy's header has no room for it.
constexpr int voxel_format = 1;

/// What stands before and after the voxels, in a format that holds them as they are.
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

template <Envelope (*wrap)(const VoxelGrid&, const Packing&)>
void write_wrapped(const std::filesystem::path& path, const VoxelGrid& grid,
                   const PackingReport& report) {
  const Envelope envelope = wrap(grid, report.packing);
  const std::vector<std::uint8_t> labels = voxelize(report.packing, grid, report.threads);
  lm::write_stream(path, [&](std::ostream& out) {
    out << envelope.head;
    out.write(reinterpret_cast<const char*>(labels.data()), std::ssize(labels));
    out << envelope.tail;
  });
}

void write_image_data(const std::filesystem::path& path, const VoxelGrid& grid,
                      const PackingReport& report) {
  const Packing& packing = report.packing;
  std::vector<std::uint8_t> labels = voxelize(packing, grid, report.threads);
  vtkNew<vtkUnsignedCharArray> array;
  array->SetName("label");
  array->SetArray(labels.data(), std::ssize(labels), /*save=*/1);
  const auto& [origin, spacing, counts] = grid;
  vtkNew<vtkImageData> image;
  image->SetExtent(0, static_cast<int>(counts.x), 0, static_cast<int>(counts.y), 0,
                   packing.container.dim() == 3 ? static_cast<int>(counts.z) : 0);
  image->SetOrigin(origin.x, origin.y, origin.z);
  image->SetSpacing(spacing.x, spacing.y, spacing.z);
  image->GetCellData()->SetScalars(array);
  image->GetFieldData()->AddArray(
      make_array<vtkIntArray>("grainpack_format", 1, [](Index) { return voxel_format; }));
  image->GetFieldData()->AddArray(make_array<vtkDoubleArray>(
      "metres_per_unit", 1, [&](Index) { return packing.unit.metres(); }));
  write_xml(path, image);
}

Outputs::Write voxel_writer(const Settings& settings, const PackingReport& report,
                            void (*write)(const std::filesystem::path&, const VoxelGrid&,
                                          const PackingReport&)) {
  read_voxel_grid(settings, report.packing);
  return [settings, &report, write](const std::filesystem::path& path) {
    write(path, read_voxel_grid(settings, report.packing), report);
  };
}

}  // namespace

Outputs::Write vti_writer(const Settings& settings, const PackingReport& report) {
  return voxel_writer(settings, report, write_image_data);
}

Outputs::Write tiff_writer(const Settings& settings, const PackingReport& report) {
  return voxel_writer(settings, report, write_wrapped<tiff_envelope>);
}

Outputs::Write npy_writer(const Settings& settings, const PackingReport& report) {
  return voxel_writer(settings, report, write_wrapped<npy_envelope>);
}

}  // namespace grainpack
