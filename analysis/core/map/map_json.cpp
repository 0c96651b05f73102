#include "analysis/core/map/workload_map.hpp"
#include "analysis/core/trace_json.hpp"

namespace meparalel {
namespace {

constexpr int map_format = 1;

Json by_feature(const double* values) {
  Json json;
  for (const Feature& feature : features) json[std::string(feature.key)] = *values++;
  return json;
}

Json word_or_null(std::string_view word) { return word.empty() ? Json() : Json(word); }

Json entry_of(const Workload& workload) {
  return {{"name", workload.name},
          {"source", workload.source},
          {"device", workload.device},
          {"kernel_seconds", workload.kernel_seconds},
          {"computation", name(workload.computation)},
          {"memory", name(workload.memory)},
          {"occupancy", workload.occupancy},
          {"occupancy_class", word_or_null(grade(workload.occupancy))},
          {"efficiency", workload.efficiency},
          {"efficiency_class", word_or_null(grade(workload.efficiency))},
          {"bound", name(workload.bound)},
          {"declared_intensity", workload.intensity},
          {"resembles", word_or_null(workload.resembles)},
          {"features", by_feature(workload.signature.data())}};
}

}  // namespace

std::string to_json(const WorkloadMap& map) {
  Json json{{"format", map_format},        {"kind", "map"},
            {"remarks", map.remarks},      {"workloads", Json::array()},
            {"components", Json::array()}, {"joins", Json::array()},
            {"redundant", Json::array()},  {"redundant_distance", redundant_distance}};
  for (const Workload& workload : map.workloads) json["workloads"].push_back(entry_of(workload));
  for (const Component& component : map.components) {
    json["components"].push_back({{"variance_share", component.share},
                                  {"weights", by_feature(component.weights.data())},
                                  {"scores", component.scores}});
  }
  for (const Join& join : map.tree.joins) {
    json["joins"].push_back(
        {{"first", join.first}, {"second", join.second}, {"distance", join.height}});
  }
  for (const Redundancy& one : map.redundant) {
    json["redundant"].push_back({{"workload", map.workloads[one.workload].name},
                                 {"represented_by", map.workloads[one.represented_by].name},
                                 {"distance", one.distance}});
  }
  return text_of(json, 1) + "\n";
}

}  // namespace meparalel
