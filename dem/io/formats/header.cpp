#include "dem/io/formats/header.hpp"

#include <fmt/core.h>

#include "dem/files/packing_json.hpp"
#include "dem/mesh/cavity.hpp"
#include "dem/model/errors.hpp"

namespace grainpack {
namespace {

/// Of a bed with friction, so that no version reads it that would drop its tangential forces.
constexpr int frictional_format = 2;
/// Of a bed whose grains are not spheres, with or without friction.
constexpr int shaped_format = 3;

void require(bool holds, std::string_view key) {
  if (!holds) throw InputError(fmt::format("its header has an impossible \"{}\"", key));
}

Vec3 to_point(const Json& json) { return {json.at(0), json.at(1), json.at(2)}; }

/// The walls were stored as the cavity had them, so no region has to be chosen again.
std::shared_ptr<const Cavity> restore(Cavity cavity, const Domain& bounds, const Json& json) {
  require(!cavity.walls.empty() && bounds.dim == 3, "shape");
  arrange_walls(cavity);
  cavity.bounds = bounds;
  cavity.margin = json.at("margin");
  cavity.volume = json.at("volume");
  // One cell leaves every point to a ray, which is quick enough for measuring.
  cavity.grid = {.low = bounds.low, .spacing = norm(bounds.extent()), .counts = {1, 1, 1}};
  cavity.cells = {CellKind::near_wall};
  return std::make_shared<const Cavity>(std::move(cavity));
}

Container to_container(const Json& json, int dim, Cavity cavity) {
  require(dim == 2 || dim == 3, "dim");
  Container container{.bounds = {.dim = dim,
                                 .low = to_point(json.at("min")),
                                 .high = to_point(json.at("max")),
                                 .periodic = json.at("periodic")}};
  container.kind = find_container_kind(json.at("shape").get<std::string>());
  require(container.kind != nullptr, "shape");
  const std::size_t up = std::string_view("xyz").find(json.at("up").get<std::string>());
  require(up < static_cast<std::size_t>(dim), "up");
  container.up = static_cast<int>(up);
  if (json.contains("fill_height")) container.fill_height = json.at("fill_height").get<double>();
  if (container.kind->faceted)
    container.cavity = restore(std::move(cavity), container.bounds, json);
  return container;
}

Material to_material(const Json& json) {
  Material material{json.at("density"), json.at("young"), json.at("poisson"), json.at("gravity")};
  if (json.contains("friction")) material.friction = json.at("friction").get<double>();
  if (json.contains("wall_friction"))
    material.wall_friction = json.at("wall_friction").get<double>();
  material.restitution = json.value("restitution", material.restitution);
  require(has_possible_contacts(material), "material");
  return material;
}

ParsedFile to_stored(const Json& json, Cavity cavity) {
  const int format = json.at("format");
  if (format < json_format || format > shaped_format) {
    throw InputError(fmt::format(
        "it has format {}, and this version reads only formats {} to {}; use a newer grainpack",
        format, json_format, shaped_format));
  }
  const Json& material = json.at("material");
  ParsedFile parsed{
      .container = to_container(json.at("container"), json.at("dim"), std::move(cavity)),
      .periodic_known = true,
      .unit = find_unit(json.at("unit").get<std::string>()),
      .density = material.at("density").get<double>(),
      .material = to_material(material),
      .contact_gap = json.at("contact_gap").get<double>(),
      .recipe = {.version = json.at("version")},
      .has_friction = format == frictional_format};
  if (format == shaped_format) {
    parsed.has_friction = json.at("has_friction");
    parsed.names_clumps = !json.contains("shape");
    if (json.contains("shape"))
      parsed.shape = {json["shape"].at("name"), json["shape"].at("numbers")};
  }
  const auto* state = std::ranges::find(state_names, json.at("state").get<std::string>());
  require(state != state_names.end(), "state");
  parsed.state = static_cast<State>(state - state_names.begin());
  parsed.size_scale = json.at("size_scale");
  require(parsed.unit.has_value(), "unit");
  require(0 <= parsed.contact_gap && parsed.contact_gap <= 0.5, "contact_gap");
  for (const auto& option : json.at("job").items()) {
    parsed.recipe.options.emplace_back(option.key(), option.value().get<std::string>());
  }
  return parsed;
}

}  // namespace

std::string header_json(const PackingReport& report) {
  Json json = packing_json(report.packing);
  if (report.packing.has_friction) json["format"] = frictional_format;
  if (const auto& shapes = report.packing.shapes; !shapes.empty()) {
    json["format"] = shaped_format;
    json["has_friction"] = report.packing.has_friction;
    // Several templates are found again from their spheres.
    if (shapes.size() == 1)
      json["shape"] = {{"name", shapes[0]->definition.name},
                       {"numbers", shapes[0]->definition.numbers}};
  }
  if (const auto& cavity = report.packing.container.cavity) {
    json["container"]["margin"] = cavity->margin;
  }
  json["material"] = material_json(report.material);
  json["state"] = name(report.packing.state);
  json["size_scale"] = report.packing.size_scale;
  json["contact_gap"] = report.statistics.contact_gap;
  json["version"] = report.recipe.version;
  json["job"] = Json::object();
  for (const auto& [option, value] : report.recipe.options) json["job"][option] = value;
  // The name of an input file need not be UTF-8.
  return json.dump(-1, ' ', true, Json::error_handler_t::replace);
}

ParsedFile read_header(const std::string& text, Cavity cavity) {
  try {
    return to_stored(parse_shallow(text), std::move(cavity));
  } catch (const Json::exception& error) {
    throw InputError(fmt::format("its header is damaged: {}", error.what()));
  }
}

}  // namespace grainpack
