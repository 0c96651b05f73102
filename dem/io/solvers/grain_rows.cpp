#include "dem/io/solvers/grain_rows.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "dem/model/limits.hpp"
#include "dem/model/text.hpp"

namespace grainpack {

std::optional<std::string> grain_fault(const Grain& grain) {
  const double diameter = 2 * grain.radius;
  if (std::isnan(diameter) || diameter < limits::least_length || diameter > limits::most_length) {
    return fmt::format("the diameter is {}; it must be from {:g} to {:g}", diameter,
                       limits::least_length, limits::most_length);
  }
  for (int axis = 0; axis < 3; ++axis) {
    const double coordinate = grain.position[axis];
    if (std::isnan(coordinate) || std::abs(coordinate) > limits::most_length) {
      return fmt::format("{} is {}; it must be within {:g} of 0", "xyz"[axis], coordinate,
                         limits::most_length);
    }
  }
  return std::nullopt;
}

void GrainRows::add(const Columns& columns) {
  Grain grain{.radius = lines_.number(columns.size) / (columns.size_is_diameter ? 2 : 1)};
  for (int axis = 0; axis < 3; ++axis) {
    if (const auto column = columns.position[axis]) grain.position[axis] = lines_.number(*column);
  }
  if (const auto fault = grain_fault(grain)) lines_.refuse(*fault);
  stored_.grains.push_back(grain);
  stored_.ids.push_back(columns.id ? lines_.whole_number(*columns.id) : stored_.grains.size());
  if (columns.type) {
    const std::string_view type = lines_.word(*columns.type);
    const auto declared = type_numbers_.find(type);
    types_.add(declared == type_numbers_.end() ? type : declared->second);
  }
  if (columns.density) densities_.push_back(to_number(lines_.word(*columns.density)).value_or(0));
  if (columns.body)
    add_body_number(stored_, to_number(lines_.word(*columns.body)), columns.first_body);
  line_numbers_.push_back(lines_.line_number());
}

ParsedFile GrainRows::finish() && {
  const std::vector<std::uint64_t>& ids = stored_.ids;
  if (ids.empty()) lines_.refuse("the file holds no grains");
  std::vector<std::uint64_t> sorted = ids;
  std::ranges::sort(sorted);
  if (const auto twice = std::ranges::adjacent_find(sorted); twice != sorted.end()) {
    const auto first = std::ranges::find(ids, *twice);
    const auto second = std::find(first + 1, ids.end(), *twice);
    lines_.refuse_at(
        line_numbers_[second - ids.begin()],
        fmt::format("id {} is already on line {}", *twice, line_numbers_[first - ids.begin()]));
  }
  const BodyColumn& bodies = stored_.body_column;
  if (std::ranges::none_of(bodies, [](const auto& body) { return body.has_value(); }))
    stored_.body_column.clear();
  std::move(types_).set_species(stored_);
  set_densities(stored_, std::move(densities_));
  return std::move(stored_);
}

}  // namespace grainpack
