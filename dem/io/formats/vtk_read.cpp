// Reads VTK files from any program, if their points have a radius or a diameter.
#include <fmt/format.h>

#include <numeric>
#include <unordered_map>

#include "dem/io/formats/grain_properties.hpp"
#include "dem/io/formats/header.hpp"
#include "dem/io/formats/vtk_data.hpp"
#include "dem/io/formats/vtk_file.hpp"
#include "dem/io/formats/vtk_pieces.hpp"
#include "dem/mesh/cavity.hpp"
#include "dem/model/errors.hpp"
#include "dem/model/limits.hpp"
#include "dem/model/text.hpp"

namespace grainpack {
namespace {

/// The largest bed takes about 13 GiB.
constexpr std::int64_t most_vtk_bytes = std::int64_t{16} << 30;

using ArrayNames = std::initializer_list<std::string_view>;
const ArrayNames radius_names{"radius", "radii"};
const ArrayNames diameter_names{"diameter"};
const ArrayNames id_names{"id", "ids"};
const ArrayNames type_names{"species", "type", "particle type", "phase_id"};
const ArrayNames density_names{"density"};
const ArrayNames body_names{"body"};

/// These follow from the grains, and are worked out anew.
const ArrayNames derived_names{"diameter", "size_class", "contacts", "rattler"};

bool is_named(std::string_view name, ArrayNames names) {
  return std::ranges::find(names, lower_case(name)) != names.end();
}

bool is_needed(std::string_view name) {
  const auto lists = {radius_names, diameter_names, id_names,
                      type_names,   density_names,  body_names};
  return name == header_array || name == walls_array || name == openings_array ||
         name == piece_array || lists_tractions(name) || name == orientation_array ||
         std::ranges::any_of(lists, [&](ArrayNames names) { return is_named(name, names); });
}

/// Null unless one of the names has values.
const VtkArray* find_array(const std::vector<VtkArray>& arrays, ArrayNames names) {
  const auto found = std::ranges::find_if(arrays, [&](const VtkArray& array) {
    return array.size() > 0 && is_named(array.name, names);
  });
  return found != arrays.end() ? &*found : nullptr;
}

Cavity stored_walls(const VtkFile& file) {
  const VtkArray* walls = find_array(file.fields, {walls_array});
  Cavity cavity;
  if (walls == nullptr || walls->components != numbers_per_wall) return cavity;
  for (Index at = 0; at + numbers_per_wall <= walls->size(); at += numbers_per_wall) {
    const auto corner = [&](Index k) {
      const Vec3 point{(*walls)[at + k], (*walls)[at + k + 1], (*walls)[at + k + 2]};
      if (!std::isfinite(norm(point))) refuse_as_damaged("a wall of its container is not finite");
      return point;
    };
    cavity.walls.push_back({corner(0), corner(3), corner(6)});
    cavity.two_sided.push_back((*walls)[at + 9] != 0 ? 1 : 0);
  }
  const VtkArray* openings = find_array(file.fields, {openings_array});
  for (Index i = 0; openings != nullptr && i < openings->size(); ++i) {
    const std::optional<std::uint64_t> opening = openings->whole_number(i);
    if (openings->size() != std::ssize(cavity.walls) || !opening || *opening > cavity.walls.size())
      refuse_as_damaged("the openings of its container do not match its walls");
    cavity.openings.push_back(static_cast<std::int32_t>(*opening));
  }
  return cavity;
}

/// A filter may have dropped grains or changed their order, so they are found by their ids.
std::vector<Traction> stored_tractions(const VtkFile& file,
                                       const std::vector<std::uint64_t>& grain_ids) {
  const VtkArray* ids = find_array(file.fields, {traction_ids_array});
  const VtkArray* values = find_array(file.fields, {tractions_array});
  if (ids == nullptr && values == nullptr) return {};
  if (ids == nullptr || values == nullptr || ids->size() % 2 != 0 ||
      values->size() != ids->size() / 2 * numbers_per_traction)
    refuse_as_damaged("its tangential forces do not match their ids");
  std::unordered_map<std::uint64_t, std::uint32_t> places(grain_ids.size());
  for (std::uint32_t place = 0; place < grain_ids.size(); ++place) places[grain_ids[place]] = place;
  std::vector<Traction> tractions;
  for (Index k = 0; k < ids->size() / 2; ++k) {
    const auto first = places.find(ids->whole_number(2 * k).value_or(0));
    const auto second = places.find(ids->whole_number(2 * k + 1).value_or(0));
    if (first == places.end() || second == places.end()) continue;
    Traction traction{std::min(first->second, second->second),
                      std::max(first->second, second->second)};
    for (int part = 0; part < numbers_per_traction; ++part) {
      const double value = (*values)[numbers_per_traction * k + part];
      if (!(std::abs(value) <= 2 * limits::friction))
        refuse_as_damaged("a tangential force is impossible");
      (part < 3 ? traction.normal : traction.share)[part % 3] =
          static_cast<float>(first->second <= second->second ? value : -value);
    }
    tractions.push_back(traction);
  }
  std::ranges::stable_sort(tractions, {}, &Traction::grains);
  return tractions;
}

/// Gathers the grains of a file's pieces.
class VtkGrains {
 public:
  explicit VtkGrains(const VtkFile& file) {
    const VtkArray* header = find_array(file.fields, {header_array});
    is_own_ = header != nullptr;
    if (!is_own_) return;
    // In a field of strings, each ends in a zero byte.
    parsed_ = read_header(header->bytes.substr(0, header->bytes.find('\0')), stored_walls(file));
  }

  void add(const VtkPiece& piece) {
    const Index count = piece.points.size() / 3;
    if (count == 0) return;
    const VtkArray* radii = find_array(piece.point_data, radius_names);
    const VtkArray* sizes = radii != nullptr ? radii : find_array(piece.point_data, diameter_names);
    const VtkArray* ids = find_array(piece.point_data, id_names);
    const VtkArray* types = find_array(piece.point_data, type_names);
    const VtkArray* densities = find_array(piece.point_data, density_names);
    const VtkArray* bodies = find_array(piece.point_data, body_names);
    const VtkArray* turns = find_array(piece.point_data, {orientation_array});
    if (turns != nullptr && turns->size() != 4 * count) turns = nullptr;
    if (is_own_ && (ids == nullptr || radii == nullptr)) {
      throw InputError("it has lost the array id or radius, and may be cut off");
    }
    if (sizes == nullptr)
      throw InputError("its points have no array radius or diameter; it may be cut off");
    for (const VtkArray& array : piece.point_data) {
      const bool is_read = &array == sizes || &array == ids || &array == types ||
                           &array == densities || &array == bodies || &array == turns ||
                           (parsed_.shape && array.name == "scale") ||
                           (parsed_.fixed_rows > 0 && array.name == "fixed");
      if (is_read || is_named(array.name, derived_names) ||
          std::ranges::count(unread_, array.name) > 0)
        continue;
      unread_.push_back(array.name);
    }
    for (const std::string& array : piece.cell_data) {
      const std::string name = array + " (of the cells)";
      if (std::ranges::count(unread_, name) == 0) unread_.push_back(name);
    }
    const VtkArray& points = piece.points;
    parsed_.grains.reserve(count);
    for (Index i = 0; i < count; ++i) {
      parsed_.grains.push_back({{points[3 * i], points[3 * i + 1], points[3 * i + 2]},
                                (*sizes)[i] / (sizes == radii ? 1 : 2)});
      if (const auto id = ids != nullptr ? ids->whole_number(i) : std::nullopt)
        parsed_.ids.push_back(*id);
      if (types != nullptr) types_.push_back((*types)[i]);
      if (densities != nullptr) densities_.push_back((*densities)[i]);
      if (bodies != nullptr) parsed_.body_column.push_back(bodies->whole_number(i));
      if (turns != nullptr)
        parsed_.orientations.push_back(
            {(*turns)[4 * i], {(*turns)[4 * i + 1], (*turns)[4 * i + 2], (*turns)[4 * i + 3]}});
    }
    has_ids_ = has_ids_ || ids != nullptr;
  }

  ParsedFile finish() && {
    const std::size_t count = parsed_.grains.size();
    if (parsed_.ids.size() != count) {
      if (has_ids_)
        parsed_.losses.emplace_back("its ids are replaced, as not all are whole numbers from 0 up");
      parsed_.ids.resize(count);
      std::iota(parsed_.ids.begin(), parsed_.ids.end(), 1);
    }
    for (const std::size_t size : {types_.size(), densities_.size(), parsed_.body_column.size(),
                                   parsed_.orientations.size()}) {
      if (size != 0 && size != count) refuse_as_damaged("its pieces do not have the same arrays");
    }
    TypeLabels labels;
    for (const double type : types_) labels.add(fmt::to_string(type));
    std::move(labels).set_species(parsed_);
    set_densities(parsed_, std::move(densities_));
    note_unread(parsed_, unread_);
    return std::move(parsed_);
  }

 private:
  ParsedFile parsed_;
  bool is_own_ = false;
  bool has_ids_ = false;
  std::vector<double> types_;
  std::vector<double> densities_;
  std::vector<std::string> unread_;
};

template <class Parse>
ParsedFile read_with(const InputFile& input, Parse parse) try {
  const VtkFile file = parse();
  VtkGrains grains(file);
  for (const VtkPiece& piece : file.pieces) grains.add(piece);
  ParsedFile parsed = std::move(grains).finish();
  if (parsed.has_friction) parsed.tractions = stored_tractions(file, parsed.ids);
  if (find_array(file.fields, {piece_array}) != nullptr) {
    parsed.warnings.push_back(fmt::format(
        "{} is a piece of a .pvtp, or was saved from one, so it may lack grains and tangential "
        "forces; the .pvtp that grainpack wrote has them all",
        input.path.string()));
  }
  return parsed;
} catch (const InputError& error) {
  throw InputError(fmt::format("{}: {}", input.path.string(), error.what()));
}

std::string whole_vtk_xml(const InputFile& file) {
  std::string bytes = read_file(file.path, most_vtk_bytes);
  if (std::string_view(bytes).substr(0, 4096).find("<VTKFile") == std::string_view::npos) {
    throw InputError(fmt::format("{} line 1: this is not a VTK XML file", file.path.string()));
  }
  if (!trim(bytes).ends_with("</VTKFile>")) {
    throw InputError(fmt::format("{} line {}: the file is cut off, with no closing </VTKFile>",
                                 file.path.string(), std::ranges::count(bytes, '\n') + 1));
  }
  return bytes;
}

VtkFile read_listed_piece(const std::filesystem::path& path) {
  if (std::error_code unknown; !is_regular_file(path, unknown))
    throw InputError(fmt::format("its piece {} is missing; keep the index and its pieces together",
                                 path.string()));
  std::string bytes = whole_vtk_xml(path);
  try {
    return parse_vtk_xml(std::move(bytes), is_needed);
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", path.string(), error.what()));
  }
}

/// Takes the mark off one of grainpack's pieces, and returns the checksum of its set.
double take_piece_mark(VtkFile& piece, std::size_t number, const VtkIndex& index) {
  const VtkArray* mark = find_array(piece.fields, {piece_array});
  if (mark == nullptr || mark->size() != 3 || mark->whole_number(0) != number ||
      mark->whole_number(1) != index.pieces.size())
    refuse_as_damaged(fmt::format("{} is not piece {} of {}", index.pieces[number], number + 1,
                                  index.pieces.size()));
  const double sum = (*mark)[2];
  std::erase_if(piece.fields, [](const VtkArray& field) { return field.name == piece_array; });
  return sum;
}

/// The fields are those of the first piece, but in grainpack's own, each has its own tractions.
VtkFile join_pieces(const VtkIndex& index, const std::filesystem::path& folder) {
  VtkFile whole;
  std::optional<double> first_sum;
  Index points = 0;
  for (std::size_t number = 0; number < index.pieces.size(); ++number) {
    VtkFile piece = read_listed_piece(folder / index.pieces[number]);
    const double sum = index.is_own ? take_piece_mark(piece, number, index) : 0;
    if (std::exchange(first_sum, sum).value_or(sum) != sum)
      refuse_as_damaged(fmt::format("{} is a piece of another bed", index.pieces[number]));
    if (number == 0) whole.fields = std::exchange(piece.fields, {});
    for (VtkArray& field : whole.fields) {
      const VtkArray* more = find_array(piece.fields, {field.name});
      if (index.is_own && lists_tractions(field.name) && more != nullptr)
        field.bytes += more->bytes;
    }
    for (VtkPiece& grains : piece.pieces) {
      points += whole.pieces.emplace_back(std::move(grains)).points.size() / 3;
      if (points > limits::grains)
        throw InputError(fmt::format("it is over the limit of {} grains", limits::grains));
    }
  }
  return whole;
}

}  // namespace

ParsedFile read_vtp(const InputFile& file) {
  std::string bytes = whole_vtk_xml(file);
  return read_with(file, [&] { return parse_vtk_xml(std::move(bytes), is_needed); });
}

ParsedFile read_pvtp(const InputFile& file) {
  const std::string text = whole_vtk_xml(file);
  const std::filesystem::path index =
      is_symlink(file.path) ? weakly_canonical(file.path) : file.path;
  return read_with(file, [&] { return join_pieces(parse_vtk_index(text), index.parent_path()); });
}

/// The two differ only in their cells.
ParsedFile read_vtu(const InputFile& file) { return read_vtp(file); }

ParsedFile read_legacy_vtk(const InputFile& file) {
  const std::string bytes = read_file(file.path, most_vtk_bytes);
  if (!without_byte_order_mark(bytes).starts_with("# vtk DataFile")) {
    throw InputError(fmt::format("{} line 1: this is not a legacy VTK file", file.path.string()));
  }
  return read_with(file, [&] { return parse_legacy_vtk(bytes, is_needed); });
}

}  // namespace grainpack
