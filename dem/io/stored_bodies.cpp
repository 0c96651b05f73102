#include "dem/io/stored_bodies.hpp"

#include <fmt/format.h>

#include <numeric>

#include "dem/io/formats/grain_properties.hpp"
#include "dem/job/bodies.hpp"
#include "dem/model/errors.hpp"
#include "dem/options/read_shape.hpp"
#include "dem/shape/clump_match.hpp"

namespace grainpack {
namespace {

/// Takes the spheres of one body to the periodic images in which they hang together.
void unwrap(std::vector<Grain>& spheres, const Domain& cell) {
  bool is_sure = true;
  for (Grain& sphere : spheres) {
    const Vec3 apart = sphere.position - spheres[0].position;
    const Vec3 nearest = cell.nearest_image(apart);
    sphere.position = sphere.position + (nearest - apart);
    for (int axis = 0; axis < cell.dim; ++axis)
      is_sure = is_sure && (!cell.periodic[axis] ||
                            std::abs(nearest[axis]) + sphere.radius < cell.extent()[axis] / 4);
  }
  if (is_sure) return;
  std::vector<std::size_t> joined{0};
  std::vector<std::size_t> waiting(spheres.size() - 1);
  std::iota(waiting.begin(), waiting.end(), 1);
  for (std::size_t next = 0; next < joined.size(); ++next) {
    const Grain from = spheres[joined[next]];
    std::erase_if(waiting, [&](std::size_t k) {
      const Vec3 nearest = cell.nearest_image(spheres[k].position - from.position);
      if (norm(nearest) > touching_slack * (from.radius + spheres[k].radius)) return false;
      spheres[k].position = from.position + nearest;
      joined.push_back(k);
      return true;
    });
  }
}

/// Spheres in a row get the frame of a dimer or a rod, and others keep the world's.
SharedShape template_of(std::vector<Grain> spheres, int dim) {
  const Vec3 first = spheres.front().position;
  const Vec3 axis = normalized(spheres.back().position - first);
  const bool is_row = axis != Vec3{} && std::ranges::all_of(spheres, [&](const Grain& sphere) {
                        return norm(cross(sphere.position - first, axis)) < 1e-4 * sphere.radius;
                      });
  if (is_row) {
    for (Grain& sphere : spheres)
      sphere.position = dot(sphere.position - first, axis) * unit_vector(dim == 3 ? 2 : 0);
  }
  return make_shape(define_clump(spheres), dim);
}

class ClumpFinder {
 public:
  ClumpFinder(Packing& packing, const SharedShape& known)
      : packing_(packing), has_known_(known != nullptr) {
    if (known) packing.shapes = {known};
    packing.body_of.resize(packing.grains.size());
  }

  /// Throws InputError with the bare cause.
  void add(std::uint64_t id, std::span<const std::uint32_t> rows) {
    if (std::ssize(rows) > limits::clump_spheres)
      throw InputError(fmt::format("it has {} spheres, and the limit is {}", rows.size(),
                                   limits::clump_spheres));
    const Domain& cell = packing_.container.bounds;
    std::vector<Grain> spheres;
    for (const std::uint32_t row : rows) {
      spheres.push_back(packing_.grains[row]);
      packing_.body_of[row] = static_cast<std::uint32_t>(packing_.bodies.size());
    }
    unwrap(spheres, cell);
    const auto [shape, pose] = find_shape(spheres);
    for (const Grain& sphere : spheres) {
      const Vec3 arm = sphere.position - pose.equivalent.position;
      if (cell.nearest_image(arm) != arm) throw InputError("it is longer than the periodic cell");
    }
    packing_.bodies.push_back({{cell.wrap(pose.equivalent.position), pose.equivalent.radius},
                               pose.orientation,
                               id,
                               shape});
  }

 private:
  /// A bed with more templates than this has about as many as bodies, and trying all would take
  /// the square of that.
  static constexpr std::uint32_t most_tried = 200;

  std::pair<std::uint32_t, ClumpPose> find_shape(const std::vector<Grain>& spheres) {
    std::vector<SharedShape>& shapes = packing_.shapes;
    const auto count = static_cast<std::uint32_t>(shapes.size());
    for (std::uint32_t k = 0; k < std::min(count, most_tried); ++k) {
      if (const auto pose = match_clump(*shapes[k], spheres)) return {k, *pose};
    }
    if (has_known_) throw InputError("its spheres are not those of the shape, in its order");
    if (find_detached(spheres) != 0) throw InputError("its spheres do not hang together");
    shapes.push_back(template_of(spheres, packing_.container.dim()));
    return {count, match_clump(*shapes.back(), spheres).value()};
  }

  Packing& packing_;
  bool has_known_;
};

/// Empty, or why the rows are no clumps. A row that is in none is a body of its own.
std::string find_clumps(Packing& packing, const BodyColumn& column, const SharedShape& known) {
  std::vector<std::uint32_t> rows(column.size());
  std::iota(rows.begin(), rows.end(), 0);
  // LAMMPS writes the spheres of a clump in any order, but keeps their ids.
  std::ranges::sort(rows, {}, [&](std::uint32_t row) {
    return std::pair(column[row].value_or(UINT64_MAX), packing.ids[row]);
  });
  ClumpFinder finder(packing, known);
  std::uint64_t id = 0;
  for (std::size_t first = 0, last = 1; first < rows.size(); first = last++) {
    const std::optional<std::uint64_t>& named = column[rows[first]];
    while (named && last < rows.size() && column[rows[last]] == named) ++last;
    id = named.value_or(id + 1);
    try {
      finder.add(id, std::span(rows).subspan(first, last - first));
    } catch (const InputError& error) {
      return fmt::format("body {} is no clump, as {}", id, error.what());
    }
  }
  return {};
}

/// Each row is a body's sphere of equal volume.
void place_shape(Packing& packing, const SharedShape& shape,
                 const std::vector<Quaternion>& orientations) {
  packing.shapes = {shape};
  for (Index i = 0; i < packing.count(); ++i) {
    const auto& [w, v] = orientations[i];
    const double length = std::sqrt(w * w + dot(v, v));
    if (!(std::abs(length - 1) < 0.01) || (shape->dim == 2 && std::hypot(v.x, v.y) > 1e-6)) {
      throw InputError(fmt::format("the orientation of grain {} is no unit quaternion{}",
                                   packing.ids[i], shape->dim == 2 ? " about z" : ""));
    }
    // One that is whole keeps its last digits.
    packing.bodies.push_back(
        {packing.grains[i],
         std::abs(length - 1) < 1e-14 ? orientations[i] : unit_quaternion(orientations[i]),
         packing.ids[i]});
  }
  set_rows(packing);
  const auto by_rows = [&](auto& values) {
    const auto by_bodies = std::exchange(values, {});
    for (std::size_t row = 0; row < packing.body_of.size() && !by_bodies.empty(); ++row)
      values.push_back(by_bodies[packing.body_of[row]]);
  };
  by_rows(packing.species);
  by_rows(packing.densities);
}

/// A clump has one density, which gives it the mass of its spheres. With `adds_masses`, the file's
/// program counts their overlaps twice.
void pool_densities(ParsedFile& parsed, const Settings& settings, PackingReport& report) {
  Packing& packing = report.packing;
  if (packing.densities.empty() && !(parsed.adds_masses && parsed.density)) return;
  std::vector<double> masses(packing.bodies.size());
  std::vector<double> volumes(masses.size());
  for (Index row = 0; row < packing.count(); ++row) {
    const double volume = grain_volume(2 * packing.grains[row].radius, 3);
    masses[packing.body_of[row]] += volume * packing.density_of(row, {parsed.density.value_or(0)});
    volumes[packing.body_of[row]] += volume;
  }
  for (std::size_t b = 0; b < masses.size(); ++b)
    masses[b] /= parsed.adds_masses ? grain_volume(2 * packing.bodies[b].radius, 3) : volumes[b];
  merge_roundings(masses);
  const double stated = parsed.material.value_or(Material{}).density;
  std::vector<double> densities;
  densities.reserve(packing.body_of.size());
  for (const std::uint32_t body : packing.body_of)
    densities.push_back(std::abs(masses[body] / stated - 1) < 1e-5 ? stated : masses[body]);
  const bool had_one = packing.densities.empty();
  const double of_spheres = std::exchange(parsed.density, std::nullopt).value_or(0);
  if (const double most = std::ranges::max(densities); had_one && most > 1.01 * of_spheres &&
                                                       most != stated &&
                                                       settings.find("density") == nullptr) {
    report.source->losses.push_back(fmt::format(
        "its spheres have the density {0:g} and overlap, so a clump of their summed mass has up to "
        "{1:g}; if {0:g} is the material's, give --density {0:g}",
        of_spheres, most));
  }
  parsed.densities.clear();
  set_densities(parsed, std::move(densities));
  packing.densities = std::move(parsed.densities);
}

bool joins_rows(BodyColumn column) {
  std::erase(column, std::nullopt);
  std::ranges::sort(column);
  return std::ranges::adjacent_find(column) != column.end();
}

void find_bodies(ParsedFile& parsed, const Settings& settings, PackingReport& report,
                 const Warn& warn) {
  Packing& packing = report.packing;
  Source& source = report.source.value();
  const Setting* asked = settings.find("shape");
  SharedShape shape = read_shape(settings, packing.container.dim());
  if (parsed.shape && asked != nullptr && (!shape || shape->definition != *parsed.shape))
    asked->refuse(fmt::format("{} has a shape of its own; leave this out", source.name));
  try {
    if (parsed.shape && !shape) shape = make_shape(*parsed.shape, packing.container.dim());
    source.has_template = shape != nullptr;
    source.names_shape = shape || parsed.names_clumps;
    if (shape && !parsed.orientations.empty() && (parsed.body_column.empty() || !shape->is_clump()))
      return place_shape(packing, shape, parsed.orientations);
    if (shape && (!shape->is_clump() || parsed.body_column.empty()))
      throw InputError(fmt::format("its grains have no {}, which their shape needs",
                                   shape->is_clump() ? "body or orientation" : "orientation"));
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", source.name, error.what()));
  }
  if (!parsed.orientations.empty() && parsed.body_column.empty() && asked == nullptr) {
    warn(
        fmt::format("{} has orientations and no shape, so its grains count as spheres, and those "
                    "are left out; give --shape",
                    source.name));
  }
  if (parsed.body_column.empty() && parsed.names_clumps)
    throw InputError(
        fmt::format("{} has lost the bodies of its clumps, and may be cut off", source.name));
  if (parsed.body_column.empty()) return;
  const bool has_clumps =
      source.names_shape || (asked == nullptr && joins_rows(parsed.body_column));
  const std::string fault = has_clumps ? find_clumps(packing, parsed.body_column, shape) : "";
  if (has_clumps && fault.empty()) return pool_densities(parsed, settings, report);
  const std::string remedy = "; if the bed is periodic, give its --box and --periodic";
  if (source.names_shape) throw InputError(fmt::format("{}: {}{}", source.name, fault, remedy));
  if (has_clumps)
    warn(fmt::format("{}: its grains count as single spheres, since {}{}", source.name, fault,
                     remedy));
  packing.shapes.clear();
  packing.bodies.clear();
  packing.body_of.clear();
  source.body_column = std::move(parsed.body_column);
}

}  // namespace

void restore_bodies(ParsedFile& parsed, const Settings& settings, PackingReport& report,
                    const Warn& warn) {
  const Packing& packing = report.packing;
  const bool may_be_2d = !report.source->has_container && packing.container.dim() == 3 &&
                         settings.find("dim") == nullptr &&
                         std::ranges::all_of(packing.grains, [&](const Grain& grain) {
                           return grain.position.z == packing.grains.front().position.z;
                         });
  find_bodies(parsed, settings, report, warn);
  if (may_be_2d && packing.has_clumps()) {
    warn(fmt::format(
        "{} has one z for all its rows, yet its clumps count as 3D; for discs, give --dim 2",
        report.source->name));
  }
}

}  // namespace grainpack
