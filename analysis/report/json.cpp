// Seconds, bytes and operations carry no prefixes. What was not measured is null.
#include <nlohmann/json.hpp>

#include "analysis/report/report.hpp"

namespace meparalel {
namespace {

using Json = nlohmann::ordered_json;

template <class T>
Json or_null(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

Json json_of(const Spread& spread) {
  return {{"median", spread.median}, {"low", spread.low}, {"high", spread.high}};
}

Json json_of(const Ceilings& ceilings) {
  return {{"device", ceilings.device},
          {"bandwidth", json_of(ceilings.bandwidth)},
          {"fp32", json_of(ceilings.fp32)},
          {"fp64", json_of(ceilings.fp64)},
          {"integer", json_of(ceilings.integer)}};
}

Json document(const Machine& machine, const Rooflines& rooflines, double seconds) {
  Json json{{"format", 1}, {"seconds", seconds}};
  json["machine"] = {{"cpu", machine.cpu},
                     {"threads", machine.threads},
                     {"gpu", machine.gpu.empty() ? Json() : Json(machine.gpu)}};
  json["ceilings"] = {{"one_core", json_of(rooflines.one_core)},
                      {"cpu", json_of(rooflines.cpu)},
                      {"gpu", rooflines.gpu ? json_of(*rooflines.gpu) : Json()}};
  json["left_out"] = Json::array();
  return json;
}

Json json_of(const Effect& effect) {
  Json json{{"title", effect.title}, {"setting", effect.setting}, {"unit", effect.unit}};
  for (const Curve& curve : effect.curves) {
    Json points;
    for (const auto& [setting, rate] : curve.points) {
      points.push_back(json_of(rate));
      points.back()["at"] = setting;
    }
    json["curves"].push_back({{"name", curve.name}, {"points", points}});
  }
  return json;
}

Json json_of(const Comparison& comparison, const Sweep& sweep, const Row& row) {
  const Kernel& kernel = *sweep.kernel;
  Json json{{"kernel", kernel.name},
            {"model", name(row.model)},
            {"device", row.device},
            {"on_gpu", needs_gpu(row.model)},
            {"size", row.size},
            {"arithmetic", name(kernel.arithmetic)},
            {"verified", row.timing.has_value()},
            {"seconds", nullptr}};
  if (!row.timing) {
    json["error"] = row.failure;
    return json;
  }
  json["seconds"] = row.seconds().median;
  json["quartiles"] = {row.seconds().low, row.seconds().high};
  json["repeats"] = row.timing->repeats;
  json["seconds_with_transfers"] = row.seconds_with_transfers().median;
  json["speedup"] = or_null(sweep.speedup(row, false));
  json["speedup_with_transfers"] = or_null(sweep.speedup(row, true));
  json["bytes"] = row.timing->work.bytes;
  json["flops"] = row.timing->work.flops;
  json["roofline_share"] = or_null(comparison.roofline_share(kernel, row));
  return json;
}

/// What is given once per version, at its last size.
void add_details(Json& json, const Sweep& sweep, const Row& row) {
  if (const std::optional<Effort> effort = effort_of(sweep.kernel->name, row.model)) {
    json["lines"] = effort->lines;
    json["lines_changed"] = effort->changed;
  }
  if (!row.timing) return;
  for (const Model rival : {Model::serial, Model::openmp}) {
    if (!needs_gpu(row.model) || sweep.verified(rival, row.size) == nullptr) continue;
    json["wins_from"][std::string(name(rival))] = or_null(sweep.wins_from(row.model, rival));
  }
  for (const StageTotal& stage : row.timing->stages) {
    json["stages"].push_back({{"name", stage.name},
                              {"seconds", stage.seconds},
                              {"calls", stage.calls},
                              {"bytes", stage.work.bytes},
                              {"flops", stage.work.flops}});
  }
}

}  // namespace

std::string to_json(const Calibration& calibration) {
  const Machine& machine = calibration.machine;
  Json json = document(machine, calibration.rooflines, calibration.seconds);
  if (machine.gpu.empty())
    json["left_out"].push_back({{"what", "gpu"}, {"reason", machine.no_gpu}});
  json["quick"] = calibration.quick;
  json["failures"] = calibration.failures;
  json["limits"] = Json::object();
  json["effects"] = Json::object();
  for (const Limit& limit : calibration.limits) {
    json["limits"][limit.key] = json_of(limit.value);
    json["limits"][limit.key]["unit"] = limit.unit;
  }
  for (const Effect& effect : calibration.effects) json["effects"][effect.key] = json_of(effect);
  return json.dump(1) + "\n";
}

std::string to_json(const Comparison& comparison) {
  Json json = document(comparison.machine, comparison.rooflines, comparison.seconds);
  for (const LeftOut& left : comparison.left_out) {
    json["left_out"].push_back({{"what", name(left.model)}, {"reason", left.reason}});
  }
  json["quick"] = comparison.options.quick;
  json["cache"] = comparison.options.cold ? "cold" : "warm";
  json["seed"] = comparison.options.seed;
  json["runs"] = Json::array();
  json["sweep"] = Json::array();
  for (const Sweep& sweep : comparison.sweeps) {
    for (const Row& row : sweep.rows) {
      Json run = json_of(comparison, sweep, row);
      json["sweep"].push_back(run);
      if (row.size != sweep.last_size()) continue;
      add_details(run, sweep, row);
      json["runs"].push_back(run);
    }
  }
  return json.dump(1) + "\n";
}

}  // namespace meparalel
