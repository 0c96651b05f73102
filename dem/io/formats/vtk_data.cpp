#include "dem/io/formats/vtk_data.hpp"

#include <vtkCellArray.h>
#include <vtkPolyDataWriter.h>
#include <vtkXMLPolyDataWriter.h>
#include <vtkXMLUnstructuredGridWriter.h>

#include <cerrno>

#include "dem/io/formats/vtk_inline_writer.hpp"
#include "dem/io/output_file.hpp"

namespace grainpack {
namespace {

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

template <class Array>
vtkSmartPointer<vtkCellArray> cells_in(Index count, int corners) {
  auto cells = vtkSmartPointer<vtkCellArray>::New();
  cells->SetData(make_array<Array>(nullptr, count + 1, [&](Index i) { return i * corners; }),
                 make_array<Array>(nullptr, count * corners, [](Index i) { return i; }));
  return cells;
}

}  // namespace

vtkSmartPointer<vtkCellArray> consecutive_cells(Index count, int corners) {
  return count * corners <= VTK_TYPE_INT32_MAX ? cells_in<vtkTypeInt32Array>(count, corners)
                                               : cells_in<vtkTypeInt64Array>(count, corners);
}

void write_xml(const std::filesystem::path& path, vtkDataSet* data) {
  if (vtkPolyData::SafeDownCast(data) != nullptr) {
    run(*vtkNew<InlineWriter<vtkXMLPolyDataWriter>>(), data, path);
  } else {
    run(*vtkNew<InlineWriter<vtkXMLUnstructuredGridWriter>>(), data, path);
  }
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
