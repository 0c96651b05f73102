#include "dem/io/formats/vtk_data.hpp"

#include <vtkCellArray.h>
#include <vtkIdTypeArray.h>
#include <vtkPolyDataWriter.h>
#include <vtkXMLPolyDataWriter.h>
#include <vtkXMLUnstructuredGridWriter.h>

#include <cerrno>

#include "dem/io/output_file.hpp"

namespace grainpack {
namespace {

constexpr Index most_inline_points = 200'000;

template <class Writer>
void run(Writer& writer, vtkDataSet* data, const std::filesystem::path& path) {
  write_file(path, [&](const std::filesystem::path& temporary) {
    // Failures are reported below, in our own words.
    vtkObject::GlobalWarningDisplayOff();
    writer.SetInputData(data);
    writer.SetFileName(temporary.c_str());
    errno = 0;
    if (writer.Write() == 0 || writer.GetErrorCode() != 0) {
      throw std::system_error(errno != 0 ? errno : EIO, std::generic_category());
    }
  });
}

}  // namespace

vtkSmartPointer<vtkCellArray> consecutive_cells(Index count, int corners) {
  auto cells = vtkSmartPointer<vtkCellArray>::New();
  cells->SetData(
      make_array<vtkIdTypeArray>(nullptr, count + 1, [&](Index i) { return i * corners; }),
      make_array<vtkIdTypeArray>(nullptr, count * corners, [](Index i) { return i; }));
  return cells;
}

void write_xml(const std::filesystem::path& path, vtkDataSet* data) {
  vtkSmartPointer<vtkXMLWriter> writer;
  if (vtkPolyData::SafeDownCast(data) != nullptr) {
    writer = vtkSmartPointer<vtkXMLPolyDataWriter>::New();
  } else {
    writer = vtkSmartPointer<vtkXMLUnstructuredGridWriter>::New();
  }
  // Random coordinates hardly compress.
  writer->SetCompressorTypeToNone();
  writer->SetHeaderTypeToUInt64();
  // Raw bytes after the XML are the quickest by far, but older builds of VTK cannot read them with
  // expat 2.6 or later. Base64 within the XML opens everywhere.
  writer->EncodeAppendedDataOff();
  if (data->GetNumberOfPoints() > most_inline_points) return run(*writer, data, path);

  // In this mode VTK crashes on a full disk, so it writes to memory.
  writer->SetDataModeToBinary();
  writer->WriteToOutputStringOn();
  writer->SetInputData(data);
  writer->Write();
  write_stream(path, [&](std::ostream& out) { out << writer->GetOutputString(); });
}

void write_legacy(const std::filesystem::path& path, vtkPolyData* data) {
  const auto writer = vtkSmartPointer<vtkPolyDataWriter>::New();
  // VTK's text has too few digits to read back exactly.
  writer->SetFileTypeToBinary();
  // The programs that want this format seldom know its later versions.
  writer->SetFileVersion(vtkDataWriter::VTK_LEGACY_READER_VERSION_4_2);
  writer->SetHeader("grainpack");
  run(*writer, data, path);
}

}  // namespace grainpack
