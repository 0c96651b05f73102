#include "analysis/core/compare/difference.hpp"
#include "analysis/core/trace_json.hpp"

namespace meparalel {
namespace {

constexpr int difference_format = 1;

Json entry_of(const ComparedRun& run) {
  return {{"file", run.label},
          {"title", run.title},
          {"processor", run.processor},
          {"method", name(run.method)},
          {"runs", run.runs}};
}

Json entry_of(const TimeChange& change, Json json = {}) {
  json["seconds_a"] = change.seconds_a;
  json["seconds_b"] = change.seconds_b;
  json["speedup"] = change.seconds_a / change.seconds_b;
  json["noise_seconds"] = change.noise;
  json["verdict"] = name(change.verdict());
  return json;
}

}  // namespace

std::string to_json(const Difference& difference) {
  Json json{{"format", difference_format},     {"kind", "comparison"},
            {"a", entry_of(difference.a)},     {"b", entry_of(difference.b)},
            {"warnings", Json::array()},       {"noise_rule", difference.noise_rule},
            {"run", entry_of(difference.run)}, {"stages", Json::array()},
            {"findings", Json::array()}};
  for (const Warning& warning : difference.warnings) {
    json["warnings"].push_back({{"about", warning.about}, {"text", warning.text}});
  }
  for (const TimeChange& stage : difference.stages) {
    json["stages"].push_back(
        entry_of(stage, {{"name", known(stage.seconds_a) ? stage.name_a : stage.name_b},
                         {"name_in_b", known(stage.seconds_b) ? Json(stage.name_b) : Json()}}));
  }
  for (const Outcome& outcome : difference.outcomes) {
    json["findings"].push_back(
        {{"rule", outcome.rule},
         {"stage", outcome.stage.empty() ? "all" : outcome.stage},
         {"fate", name(outcome.fate)},
         {"predicted_seconds", outcome.predicted_seconds},
         {"actual_seconds", outcome.actual_seconds},
         {"predicted_speedup", difference.speedup_from(outcome.predicted_seconds)},
         {"actual_speedup", difference.speedup_from(outcome.actual_seconds)},
         {"left_seconds", outcome.left_seconds}});
  }
  return text_of(json, 1) + "\n";
}

}  // namespace meparalel
