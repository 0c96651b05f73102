// Reads VTK files from any program, if their points have a radius or a diameter.
#include <fmt/core.h>
#include <vtkDataSetReader.h>
#include <vtkFieldData.h>
#include <vtkPointData.h>
#include <vtkStringArray.h>
#include <vtkVariant.h>
#include <vtkXMLPolyDataReader.h>
#include <vtkXMLUnstructuredGridReader.h>

#include "dem/files/text_file.hpp"
#include "dem/io/formats/formats.hpp"
#include "dem/io/formats/header.hpp"
#include "dem/io/formats/vtk_data.hpp"
#include "dem/io/formats/vtk_messages.hpp"
#include "dem/mesh/cavity.hpp"
#include "dem/model/errors.hpp"
#include "dem/model/text.hpp"

namespace grainpack {
namespace {

constexpr std::int64_t most_vtk_bytes = std::int64_t{16} << 30;

/// VTK's readers go on after most faults, and only their messages tell of them.
vtkDataSet& run(vtkAlgorithm& reader) {
  const VtkMessages messages;
  reader.Update();
  auto* data = vtkDataSet::SafeDownCast(reader.GetOutputDataObject(0));
  if (data == nullptr || messages.any()) {
    throw InputError("it is cut off, damaged, or another kind of VTK file than its name says");
  }
  return *data;
}

/// Null unless there is one number per point under one of the names, in any letter case.
vtkDataArray* point_array(vtkDataSet& data, std::initializer_list<std::string_view> names) {
  for (int k = 0; k < data.GetPointData()->GetNumberOfArrays(); ++k) {
    vtkDataArray* array = data.GetPointData()->GetArray(k);
    if (array != nullptr && array->GetName() != nullptr &&
        array->GetNumberOfValues() == data.GetNumberOfPoints() &&
        std::ranges::find(names, lower_case(array->GetName())) != names.end()) {
      return array;
    }
  }
  return nullptr;
}

Cavity stored_walls(vtkFieldData& fields) {
  Cavity cavity;
  vtkDataArray* walls = fields.GetArray(walls_array);
  if (walls == nullptr || walls->GetNumberOfComponents() != numbers_per_wall) return cavity;
  for (vtkIdType k = 0; k < walls->GetNumberOfTuples(); ++k) {
    const double* w = walls->GetTuple(k);
    cavity.walls.push_back({{w[0], w[1], w[2]}, {w[3], w[4], w[5]}, {w[6], w[7], w[8]}});
    cavity.two_sided.push_back(w[9] != 0 ? 1 : 0);
  }
  return cavity;
}

ParsedFile take_grains(vtkDataSet& data) {
  ParsedFile parsed;
  vtkFieldData& fields = *data.GetFieldData();
  auto* header = vtkStringArray::SafeDownCast(fields.GetAbstractArray(header_array));
  if (header != nullptr && header->GetNumberOfValues() > 0) {
    parsed = read_header(header->GetValue(0), stored_walls(fields));
  }
  vtkDataArray* radii = point_array(data, {"radius", "radii"});
  vtkDataArray* sizes = radii != nullptr ? radii : point_array(data, {"diameter"});
  vtkDataArray* ids = point_array(data, {"id", "ids"});
  if (header != nullptr && (ids == nullptr || radii == nullptr)) {
    throw InputError("it has lost the array id or radius, and may be cut off");
  }
  if (sizes == nullptr) throw InputError("its points have no array radius or diameter");

  parsed.grains.resize(data.GetNumberOfPoints());
  parsed.ids.resize(parsed.grains.size());
  for (vtkIdType i = 0; i < data.GetNumberOfPoints(); ++i) {
    const double* point = data.GetPoint(i);
    parsed.grains[i] = {{point[0], point[1], point[2]},
                        sizes->GetTuple1(i) / (sizes == radii ? 1 : 2)};
    parsed.ids[i] = ids != nullptr ? ids->GetVariantValue(i).ToTypeUInt64() : i + 1;
  }
  return parsed;
}

ParsedFile read_with(vtkAlgorithm& reader, const std::filesystem::path& path) {
  try {
    return take_grains(run(reader));
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", path.string(), error.what()));
  }
}

template <class Reader>
ParsedFile read_xml(const std::filesystem::path& path) {
  const std::string bytes = read_file(path, most_vtk_bytes);
  if (std::string_view(bytes).substr(0, 4096).find("<VTKFile") == std::string_view::npos) {
    throw InputError(fmt::format("{} line 1: this is not a VTK XML file", path.string()));
  }
  if (!trim(bytes).ends_with("</VTKFile>")) {
    throw InputError(fmt::format("{} line {}: the file is cut off, with no closing </VTKFile>",
                                 path.string(), std::ranges::count(bytes, '\n') + 1));
  }
  const auto reader = vtkSmartPointer<Reader>::New();
  reader->ReadFromInputStringOn();
  reader->SetInputString(bytes);
  return read_with(*reader, path);
}

}  // namespace

ParsedFile read_vtp(const InputFile& file) { return read_xml<vtkXMLPolyDataReader>(file.path); }

ParsedFile read_vtu(const InputFile& file) {
  return read_xml<vtkXMLUnstructuredGridReader>(file.path);
}

ParsedFile read_legacy_vtk(const InputFile& file) {
  const std::filesystem::path& path = file.path;
  const std::string bytes = read_file(path, std::numeric_limits<int>::max());
  if (!bytes.starts_with("# vtk DataFile")) {
    throw InputError(fmt::format("{} line 1: this is not a legacy VTK file", path.string()));
  }
  // VTK crashes if the file ends within the field data or the cells, which come before these.
  if (bytes.find("POINT_DATA") == std::string::npos) {
    throw InputError(
        fmt::format("{} has no POINT_DATA with sizes; it may be cut off", path.string()));
  }
  const auto reader = vtkSmartPointer<vtkDataSetReader>::New();
  reader->ReadFromInputStringOn();
  reader->SetBinaryInputString(bytes.data(), static_cast<int>(bytes.size()));
  reader->ReadAllScalarsOn();
  reader->ReadAllFieldsOn();
  return read_with(*reader, path);
}

}  // namespace grainpack
