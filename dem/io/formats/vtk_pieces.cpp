// The pieces of a .pvtp are named after their checksum. So a new set never overwrites a piece that
// the earlier index needs, and one rename, that of the index, turns from the old set to the new.
#include "dem/io/formats/vtk_pieces.hpp"

#include <fmt/format.h>
#include <vtkFieldData.h>
#include <vtkPointData.h>
#include <vtkTypeUInt64Array.h>

#include <pugixml.hpp>

#include "analysis/core/html.hpp"
#include "dem/files/checksum.hpp"
#include "dem/files/shared_file.hpp"
#include "dem/io/formats/formats.hpp"
#include "dem/io/formats/header.hpp"
#include "dem/io/formats/vtk_data.hpp"
#include "dem/io/formats/vtk_file.hpp"
#include "dem/job/agreement.hpp"
#include "dem/job/whole_bed.hpp"
#include "dem/model/errors.hpp"
#include "dem/model/limits.hpp"

namespace grainpack {
namespace {

namespace fs = std::filesystem;

/// Beside the file behind any links. Empty if that is no ordinary file.
fs::path pieces_folder(const fs::path& path) {
  const fs::path index = lm::replaceable_file(path);
  if (index.empty()) return {};
  const fs::path name = index.extension() == ".pvtp" ? index.stem() : index.filename();
  return index.parent_path() / (name_for_xml(name) + "_pieces");
}

std::string piece_name(std::uint32_t sum, std::uint64_t number) {
  return fmt::format("{:08x}_{}.vtp", sum, number);
}

bool is_piece_name(const std::string& name) {
  char* end = nullptr;
  const auto sum = static_cast<std::uint32_t>(std::strtoul(name.c_str(), &end, 16));
  return *end == '_' && name == piece_name(sum, std::strtoull(end + 1, nullptr, 10));
}

/// Of all processes' pieces.
std::uint32_t checksum_of_pieces(const PackingReport& report, vtkPolyData& piece) {
  const std::string header = header_json(report);
  std::uint32_t own =
      checksum(bytes_in(*piece.GetPoints()->GetData()), checksum(as_bytes(std::span(header))));
  for (vtkFieldData* arrays :
       std::array<vtkFieldData*, 2>{piece.GetFieldData(), piece.GetPointData()}) {
    for (int k = 0; k < arrays->GetNumberOfArrays(); ++k) {
      if (vtkDataArray* numbers = arrays->GetArray(k)) own = checksum(bytes_in(*numbers), own);
    }
  }
  const std::vector<std::uint32_t> all = report.packing.processes().gather_all(own);
  return checksum(as_bytes(std::span(all)));
}

void write_index(std::ostream& out, const Packing& packing, vtkPolyData& piece,
                 const fs::path& folder, std::uint32_t sum) {
  vtkPointData& arrays = *piece.GetPointData();
  out << fmt::format(R"(<?xml version="1.0"?>
<VTKFile type="PPolyData" version="1.0" byte_order="LittleEndian" header_type="UInt64" grainpack_format="{}" grainpack_rows="{}">
<PPolyData GhostLevel="0">
<PPointData Scalars="{}">
)",
                     pvtp_format, rows_in_bed(packing), arrays.GetScalars()->GetName());
  for (int k = 0; k < arrays.GetNumberOfArrays(); ++k)
    out << fmt::format("<PDataArray {}/>\n", xml_attributes(*arrays.GetArray(k)));
  out << fmt::format("</PPointData>\n<PPoints>\n<PDataArray {}/>\n</PPoints>\n",
                     xml_attributes(*piece.GetPoints()->GetData()));
  for (int number = 0; number < packing.processes().size(); ++number) {
    out << fmt::format("<Piece Source=\"{}/{}\"/>\n", meparalel::escape(folder.filename().string()),
                       piece_name(sum, number));
  }
  out << "</PPolyData>\n</VTKFile>\n";
}

/// With the drafts of a run that was killed. What cannot be removed does no harm.
void remove_other_pieces(const fs::path& folder, std::uint32_t sum) {
  std::error_code ignored;
  const std::string kept = fmt::format("{:08x}_", sum);
  for (fs::directory_iterator entry(folder, ignored), end; entry != end; entry.increment(ignored)) {
    const std::string name = entry->path().filename().string();
    if (lm::Draft::is_name(name) || (is_piece_name(name) && !name.starts_with(kept)))
      fs::remove(entry->path(), ignored);
  }
}

}  // namespace

void check_pvtp_folder(const fs::path& path, const PackingReport& report, Outputs& outputs) {
  lm::Communicator& processes = report.packing.processes();
  fs::path folder;
  agree_on(processes, [&] {
    if (path != "-") folder = pieces_folder(path);
    if (folder.empty()) {
      throw InputError(
          fmt::format("cannot write {}: a .pvtp has its pieces beside it, so it must be a file; a "
                      ".vtp need not",
                      path.string()));
    }
    if (processes.rank() == 0 && fs::exists(fs::symlink_status(folder)) &&
        !fs::is_directory(folder)) {
      throw InputError(
          fmt::format("the pieces of {} go into the folder {}, but a file has that name",
                      path.string(), folder.string()));
    }
  });
  outputs.check_shared(processes.any(processes.rank() == 0 && fs::exists(folder))
                           ? folder / piece_name(0, 0)
                           : folder);
}

void write_pvtp(const fs::path& path, const PackingReport& report) {
  lm::Communicator& processes = report.packing.processes();
  const bool is_first = processes.rank() == 0;
  const vtkSmartPointer<vtkPolyData> piece = grain_polydata(report);
  const std::uint32_t sum = checksum_of_pieces(report, *piece);
  const std::array<Index, 3> mark{processes.rank(), processes.size(), sum};
  piece->GetFieldData()->AddArray(
      make_array<vtkTypeUInt64Array>(piece_array, mark.size(), [&](Index k) { return mark[k]; }));
  // A mesh may be larger than a piece.
  for (const char* common : {header_array, walls_array, openings_array}) {
    if (!is_first) piece->GetFieldData()->RemoveArray(common);
  }

  fs::path folder;
  bool is_new_folder = false;
  const auto step = [&](const std::function<void()>& work) {
    agree_on_writing(path, processes, work);
  };
  try {
    std::optional<lm::Draft> index;
    std::optional<lm::Draft> own;
    step([&] {
      folder = pieces_folder(path);
      if (!is_first) return;
      is_new_folder = fs::create_directory(folder);
      index.emplace(path).fill(
          [&](std::ostream& out) { write_index(out, report.packing, *piece, folder, sum); });
    });
    step([&] {
      own.emplace(folder / piece_name(sum, processes.rank())).fill([&](std::ostream& out) {
        write_xml(out, piece, report.threads);
      });
    });
    step([&] { own->commit(); });
    step([&] {
      if (!is_first) return;
      index->commit();
      remove_other_pieces(folder, sum);
    });
  } catch (const AgreedFailure&) {
    std::error_code ignored;
    // The call also waits until all drafts have gone.
    if (processes.any(is_new_folder) && is_first) fs::remove_all(folder, ignored);
    throw;
  }
}

VtkIndex parse_vtk_index(const std::string& text) {
  pugi::xml_document document;
  if (const pugi::xml_parse_result parsed = document.load_buffer(text.data(), text.size()); !parsed)
    refuse_as_damaged(fmt::format("at byte {}, it is not XML", parsed.offset));
  const pugi::xml_node root = document.child("VTKFile");
  if (root.child("PPolyData").empty())
    throw InputError("it is not an index of VTK's polygonal data");
  const pugi::xml_attribute format = root.attribute("grainpack_format");
  if (!format.empty() && format.as_int() != pvtp_format) {
    throw InputError(fmt::format(
        "it has format {}, and this version reads only format {}; use a newer grainpack",
        format.as_int(), pvtp_format));
  }
  if (const Index rows = root.attribute("grainpack_rows").as_llong(); rows > limits::grains) {
    throw InputError(fmt::format(
        "it has {} grains, over the limit of {} for one process; pack --mpi writes a bed of any "
        "size as .csv or LAMMPS data",
        rows, limits::grains));
  }
  VtkIndex index{.is_own = !format.empty()};
  for (const pugi::xml_node piece : root.child("PPolyData").children("Piece"))
    index.pieces.emplace_back(piece.attribute("Source").value());
  if (index.pieces.empty()) refuse_as_damaged("it lists no pieces");
  return index;
}

}  // namespace grainpack
