#pragma once

#include <nlohmann/json.hpp>

#include "dem/job/packing.hpp"
#include "dem/job/whole_bed.hpp"
#include "dem/model/grain.hpp"

namespace grainpack {

using Json = nlohmann::ordered_json;

/// The version of the summaries, and of the header of packing files.
inline constexpr int json_format = 1;

inline Json triple(Vec3 v) { return {v.x, v.y, v.z}; }

inline Json material_json(const Material& material) {
  Json json{{"density", material.density},
            {"young", material.young},
            {"poisson", material.poisson},
            {"gravity", material.gravity}};
  if (material.friction) json["friction"] = *material.friction;
  if (material.wall_friction) json["wall_friction"] = *material.wall_friction;
  if (material.restitution != Material{}.restitution) json["restitution"] = material.restitution;
  return json;
}

/// As --obstacle takes them. A mesh has only its bounds here.
inline Json obstacles_json(const Container& container) {
  Json list = Json::array();
  for (const Obstacle& obstacle : container.listed_obstacles()) {
    Json& json = list.emplace_back(Json{{"shape", obstacle.name()}});
    if (obstacle.solid) {
      json.update({{"min", triple(obstacle.core.low)}, {"max", triple(obstacle.core.high)}});
    } else {
      json["numbers"] = numbers_of(obstacle, container.dim());
    }
  }
  return list;
}

/// The keys that all of those start with.
inline Json packing_json(const Packing& packing) {
  const Container& container = packing.container;
  Json vessel{{"shape", container.kind->name},        {"min", triple(container.bounds.low)},
              {"max", triple(container.bounds.high)}, {"periodic", container.bounds.periodic},
              {"volume", container.volume()},         {"up", std::string(1, "xyz"[container.up])}};
  if (container.fill_height) vessel["fill_height"] = *container.fill_height;
  if (container.kind->has_core) vessel["inner_diameter"] = container.core_diameter;
  if (container.obstacles) vessel["obstacles"] = obstacles_json(container);
  return {{"format", json_format},
          {"count", bodies_in_bed(packing)},
          {"dim", container.dim()},
          {"unit", packing.unit.name},
          {"container", vessel}};
}

/// Parses JSON from a file. What is nested deeper than in any of our files is left out, as the
/// parser copies values by recursion and would overflow the stack. Throws Json::exception.
inline Json parse_shallow(const std::string& text) {
  return Json::parse(text, [](int depth, Json::parse_event_t, const Json&) { return depth < 16; });
}

}  // namespace grainpack
