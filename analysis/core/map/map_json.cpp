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
          {"features", by_feature(workload.signature.data())},
          {"stage", workload.stage},
          {"program", workload.program},
          {"suite", word_or_null(workload.suite)}};
}

Json entry_of(const Program& program) {
  return {{"name", program.name},
          {"suite", word_or_null(program.suite)},
          {"workloads", program.workloads},
          {"kernel_seconds", program.kernel_seconds},
          {"computation", name(program.computation.kind)},
          {"computation_share", program.computation.share},
          {"memory", name(program.memory.kind)},
          {"memory_share", program.memory.share},
          {"bound", name(program.bound.kind)},
          {"bound_share", program.bound.share},
          {"occupancy", program.occupancy},
          {"occupancy_class", word_or_null(grade(program.occupancy))},
          {"efficiency", program.efficiency},
          {"efficiency_class", word_or_null(grade(program.efficiency))},
          {"features", by_feature(program.signature.data())}};
}

Json entry_of(const Suite& suite, const std::vector<Program>& programs) {
  Json json{{"name", suite.name},
            {"programs", Json::array()},
            {"spread", suite.spread},
            {"greatest_distance", suite.greatest_distance},
            {"redundant", Json::array()}};
  for (const std::size_t place : suite.programs) json["programs"].push_back(programs[place].name);
  for (const Redundancy& one : suite.redundant) {
    json["redundant"].push_back({{"program", programs[one.place].name},
                                 {"represented_by", programs[one.represented_by].name},
                                 {"distance", one.distance}});
  }
  return json;
}

}  // namespace

std::string to_json(const WorkloadMap& map) {
  Json json{{"format", map_format},        {"kind", "map"},
            {"remarks", map.remarks},      {"workloads", Json::array()},
            {"components", Json::array()}, {"joins", Json::array()},
            {"redundant", Json::array()},  {"redundant_distance", redundant_distance},
            {"programs", Json::array()},   {"suites", Json::array()}};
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
    json["redundant"].push_back({{"workload", map.workloads[one.place].name},
                                 {"represented_by", map.workloads[one.represented_by].name},
                                 {"distance", one.distance}});
  }
  for (const Program& program : map.programs) json["programs"].push_back(entry_of(program));
  for (const Suite& suite : map.suites) json["suites"].push_back(entry_of(suite, map.programs));
  return text_of(json, 1) + "\n";
}

}  // namespace meparalel
