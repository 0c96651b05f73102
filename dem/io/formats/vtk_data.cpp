#include "dem/io/formats/vtk_data.hpp"

#include <fmt/format.h>
#include <vtkCellArray.h>
#include <vtkImageData.h>
#include <vtkPolyDataWriter.h>
#include <vtkXMLImageDataWriter.h>
#include <vtkXMLPolyDataWriter.h>
#include <vtkXMLUnstructuredGridWriter.h>

#include <cerrno>

#include "dem/files/text_file.hpp"
#include "dem/io/formats/vtk_inline_writer.hpp"
#include "dem/io/formats/vtk_messages.hpp"
#include "lm_optimizer/platform/files.hpp"

namespace grainpack {
namespace {

/// Passes bytes on, and never fails. VTK overlooks some failed writes, and on others it deletes the
/// file, be that a device. So only `out` learns of them.
class Relay final : public std::streambuf {
 public:
  explicit Relay(std::ostream& out) : out_(out) {}

 private:
  std::streamsize xsputn(const char* bytes, std::streamsize count) override {
    out_.write(bytes, count);
    return count;
  }

  int_type overflow(int_type byte) override {
    if (byte != traits_type::eof()) out_.put(traits_type::to_char_type(byte));
    return 0;
  }

  std::ostream& out_;
};

class LegacyWriter final : public vtkPolyDataWriter {
 public:
  static LegacyWriter* New() { VTK_STANDARD_NEW_BODY(LegacyWriter); }

  std::ostream* OpenVTKFile() override {
    std::ostream* stream = vtkPolyDataWriter::OpenVTKFile();
    stream->rdbuf(sink);
    return stream;
  }

  std::streambuf* sink = nullptr;
};

template <class Writer>
void run(Writer& writer, vtkDataSet* data, std::ostream& file) {
  Relay relay(file);
  // Failures are reported below, in our own words.
  const VtkMessages silenced;
  writer.SetInputData(data);
  // The string stays empty, as the writer turns its stream to the sink.
  writer.WriteToOutputStringOn();
  writer.sink = &relay;
  if (writer.Write() == 0 || writer.GetErrorCode() != 0) {
    throw std::system_error(EIO, std::generic_category());
  }
}

template <class Array>
vtkSmartPointer<vtkCellArray> cells_in(Index count, int corners, int threads) {
  auto cells = vtkSmartPointer<vtkCellArray>::New();
  cells->SetData(make_array<Array>(
                     nullptr, count + 1, [&](Index i) { return i * corners; }, threads),
                 make_array<Array>(nullptr, count * corners, [](Index i) { return i; }, threads));
  return cells;
}

}  // namespace

vtkSmartPointer<vtkCellArray> consecutive_cells(Index count, int corners, int threads) {
  return count * corners <= VTK_TYPE_INT32_MAX
             ? cells_in<vtkTypeInt32Array>(count, corners, threads)
             : cells_in<vtkTypeInt64Array>(count, corners, threads);
}

std::span<const std::byte> bytes_in(vtkDataArray& array) {
  return {static_cast<const std::byte*>(array.GetVoidPointer(0)),
          static_cast<std::size_t>(array.GetNumberOfValues() * array.GetDataTypeSize())};
}

std::string xml_attributes(vtkDataArray& array) {
  const bool is_real = array.GetDataType() == VTK_FLOAT || array.GetDataType() == VTK_DOUBLE;
  return fmt::format(R"(type="{}{}" Name="{}" NumberOfComponents="{}")",
                     is_real                      ? "Float"
                     : array.GetDataTypeMin() < 0 ? "Int"
                                                  : "UInt",
                     8 * array.GetDataTypeSize(), array.GetName(), array.GetNumberOfComponents());
}

std::string name_for_xml(const std::string& name) {
  const unsigned char last = is_utf8(name) ? 255 : 127;
  std::string plain;
  for (const unsigned char c : name)
    plain += c < ' ' || c > last ? fmt::format("_{:02X}", c) : std::string(1, static_cast<char>(c));
  return plain;
}

void write_xml(const std::filesystem::path& path, vtkDataSet* data, int threads) {
  lm::write_stream(path, [&](std::ostream& out) { write_xml(out, data, threads); });
}

void write_xml(std::ostream& out, vtkDataSet* data, int threads) {
  if (vtkPolyData* const polygonal = vtkPolyData::SafeDownCast(data)) {
    // VTK would first index all vertices on one thread, only to learn the types of the cells.
    vtkNew<vtkPolyData> shown;
    shown->ShallowCopy(polygonal);
    shown->SetVerts(nullptr);
    const auto writer = inline_writer<vtkXMLPolyDataWriter>(threads);
    writer->on_start = [&] { shown->SetVerts(polygonal->GetVerts()); };
    run(*writer, shown, out);
  } else if (vtkImageData::SafeDownCast(data) != nullptr) {
    run(*inline_writer<vtkXMLImageDataWriter>(threads), data, out);
  } else {
    run(*inline_writer<vtkXMLUnstructuredGridWriter>(threads), data, out);
  }
}

void write_legacy(const std::filesystem::path& path, vtkPolyData* data) {
  const auto writer = vtkSmartPointer<LegacyWriter>::New();
  // VTK's text has too few digits to read back exactly.
  writer->SetFileTypeToBinary();
  // The programs that want this format seldom know its later versions.
  writer->SetFileVersion(vtkDataWriter::VTK_LEGACY_READER_VERSION_4_2);
  writer->SetHeader("grainpack");
  lm::write_stream(path, [&](std::ostream& out) { run(*writer, data, out); });
}

}  // namespace grainpack
