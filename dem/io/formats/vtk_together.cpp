// One .vtp from the parts of a bed. VTK's writer needs all of an array in one place, so the XML is
// written here, with each array as one run of base64 across the processes.
#include <fmt/format.h>
#include <vtkBase64Utilities.h>
#include <vtkFieldData.h>
#include <vtkPointData.h>
#include <vtkStringArray.h>
#include <vtkTypeInt64Array.h>

#include "dem/files/shared_file.hpp"
#include "dem/io/formats/vtk_data.hpp"

namespace grainpack {
namespace {

/// The bytes of all processes, after their count.
void add_base64(Sections& file, lm::Communicator& processes, std::span<const std::byte> own) {
  const Index total = processes.sum(std::ssize(own));
  std::vector<unsigned char> bytes;
  bytes.reserve(sizeof total + own.size() + 2);
  const auto append = [&](const void* more, std::size_t count) {
    bytes.insert(bytes.end(), static_cast<const unsigned char*>(more),
                 static_cast<const unsigned char*>(more) + count);
  };
  if (processes.rank() == 0) append(&total, sizeof total);
  append(own.data(), own.size());

  // Bytes are encoded in threes, each by the process that has the first of the three.
  struct Start {
    std::array<unsigned char, 2> bytes{};
    std::uint16_t count = 0;
  } start{.count = static_cast<std::uint16_t>(std::min<std::size_t>(2, bytes.size()))};
  std::copy_n(bytes.begin(), start.count, start.bytes.begin());
  const std::vector<Start> starts = processes.gather_all(start);
  const std::size_t lent =
      std::min<std::size_t>((3 - processes.sum_before(std::ssize(bytes)) % 3) % 3, bytes.size());
  const auto missing = [&] { return (3 - (bytes.size() - lent) % 3) % 3; };
  for (const Start& later : std::span(starts).subspan(processes.rank() + 1))
    append(later.bytes.data(), std::min<std::size_t>(missing(), later.count));

  const std::span encoded = std::span(bytes).subspan(lent);
  const auto fill = [&](std::ostream& out) {
    std::vector<unsigned char> text(1 << 16);
    const std::size_t most = text.size() / 4 * 3;
    for (std::size_t at = 0; at < encoded.size(); at += most) {
      const auto length = vtkBase64Utilities::Encode(
          &encoded[at], std::min(most, encoded.size() - at), text.data());
      out.write(reinterpret_cast<const char*>(text.data()), static_cast<std::streamsize>(length));
    }
  };
  file.add_parts(fill, (std::ssize(encoded) + 2) / 3 * 4);
}

/// Of an array that is the same on all processes, only the first gives its own.
void add_data_array(Sections& file, lm::Communicator& processes, vtkDataArray& array,
                    bool gives = true) {
  file.add_once(fmt::format(R"(<DataArray {} NumberOfTuples="{}" format="binary">)",
                            xml_attributes(array),
                            processes.sum<Index>(gives ? array.GetNumberOfTuples() : 0)));
  add_base64(file, processes, gives ? bytes_in(array) : std::span<const std::byte>());
  file.add_once("</DataArray>\n");
}

void add_field_arrays(Sections& file, lm::Communicator& processes, vtkFieldData& fields) {
  const bool is_first = processes.rank() == 0;
  // A string ends in a zero byte.
  const std::string header =
      vtkStringArray::SafeDownCast(fields.GetAbstractArray(header_array))->GetValue(0) + '\0';
  file.add_once(fmt::format(R"(<Array type="String" Name="{}" NumberOfTuples="1" format="binary">)",
                            header_array));
  add_base64(file, processes, as_bytes(std::span(header).first(is_first ? header.size() : 0)));
  file.add_once("</Array>\n");
  for (int k = 0; k < fields.GetNumberOfArrays(); ++k) {
    if (vtkDataArray* array = fields.GetArray(k))
      add_data_array(file, processes, *array, is_first || lists_tractions(array->GetName()));
  }
}

}  // namespace

void write_xml_together(const std::filesystem::path& path, vtkPolyData& points,
                        const BedPart& part) {
  lm::Communicator& processes = *part.processes;
  write_together(path, processes, [&](Sections& file) {
    file.add_once(R"(<?xml version="1.0"?>
<VTKFile type="PolyData" version="1.0" byte_order="LittleEndian" header_type="UInt64">
<PolyData>
<FieldData>
)");
    add_field_arrays(file, processes, *points.GetFieldData());
    vtkPointData& arrays = *points.GetPointData();
    file.add_once(fmt::format(R"(</FieldData>
<Piece NumberOfPoints="{0}" NumberOfVerts="{0}" NumberOfLines="0" NumberOfStrips="0" NumberOfPolys="0">
<PointData Scalars="{1}">
)",
                              part.rows, arrays.GetScalars()->GetName()));
    for (int k = 0; k < arrays.GetNumberOfArrays(); ++k)
      add_data_array(file, processes, *arrays.GetArray(k));
    file.add_once("</PointData>\n<Points>\n");
    add_data_array(file, processes, *points.GetPoints()->GetData());
    file.add_once("</Points>\n<Verts>\n");
    const auto add_rows_from = [&](const char* name, Index first) {
      add_data_array(file, processes,
                     *make_array<vtkTypeInt64Array>(name, points.GetNumberOfPoints(),
                                                    [&](Index i) { return first + i; }));
    };
    add_rows_from("connectivity", part.first_row);
    add_rows_from("offsets", part.first_row + 1);
    file.add_once("</Verts>\n</Piece>\n</PolyData>\n</VTKFile>\n");
  });
}

}  // namespace grainpack
