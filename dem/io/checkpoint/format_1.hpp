// Checkpoints of format 1, which named the functions that were under way. Such a run goes on from
// its grains and its load, in the stage that does the same work.
#pragma once

#include "dem/files/packing_json.hpp"
#include "dem/job/checkpoint.hpp"

namespace grainpack {

/// In the file's order: the name there, the name now, and the bytes of an item.
inline constexpr std::array<std::tuple<const char*, const char*, std::size_t>, 6> format_1_arrays{
    {{"grains", "bodies.grains", 32},
     {"searched", "bodies.searched", 32},
     {"ranks", "bodies.ids", 4},
     {"momentum", "bodies.momentum", 16},
     {"scalings", "scalings", 16},
     {"costs", "costs", 8}}};

/// `checkpoint` has the file's values and arrays. Throws Json::exception.
inline void upgrade_format_1(const Json& heading, Checkpoint& checkpoint) {
  const std::string state = heading.at("job").at("state");
  const int last_axis = heading.at("job").at("dimension") == "2" ? 1 : 2;
  auto& values = checkpoint.values;
  for (const auto& [name, value] : std::map(values)) {
    if (name.starts_with("plan.")) values["sample." + name.substr(5)] = value;
  }
  values[std::string("bed.searched_corner_") + "xyz"[last_axis]] =
      heading.at("values").at("bed.searched_length");
  std::vector<std::array<double, 4>> scalings;
  for (const auto& [size, length] : checkpoint.array<std::array<double, 2>>("scalings")) {
    scalings.push_back({size, 1, 1, 1});
    scalings.back()[1 + last_axis] = length;
  }
  Archive{checkpoint, true}("scalings", scalings);

  // The innermost part that is named here decides.
  const std::map<std::string, std::string> stages{
      {"free:separate", "place"},     {"free:give_up", "place"},
      {"compress:loosen", "place"},   {"compress:shake", "compress"},
      {"compress:trade", "trade"},    {"compress:ease", "firm"},
      {"rigid:finish", "unload"},     {"stress:ease", "ease"},
      {"stress:hold", "hold"},        {"settle:loosen", "place"},
      {"land:sink", "sink"},          {"land:trickle", "trickle"},
      {"settle:ease", "ease"},        {"settle:last_falls", "last falls"},
      {"settle:rest", "equilibrate"}, {"filled:loosen", "place"},
      {"filled:fill", "close"},       {"fill:rounds", "fill"},
      {"filled:close", "release"}};
  for (const Json& call : heading.at("calls")) {
    const std::string name = call.at("name");
    const auto stage = stages.find(name + ':' + call.at("part").get<std::string>());
    if (stage != stages.end()) checkpoint.stage = stage->second;
    const Json& kept = call.at("values");
    if (kept.contains("start")) values["run.start"] = kept.at("start");
    if (name == "rigid") values["run.failures"] = kept.at("failures");
    if (name == "compress") values["stage.round"] = kept.value("round", 0.0) + 1;
    if (name == "trade") {
      values["stage.step"] = kept.at("steps");
      values["stage.first_factor"] = kept.at("first_factor");
      values["load.most_radius"] = 1;  // The sizes are free, within limits that each step sets.
    }
  }
  // The stages of a filled bed apply their own loads.
  if (checkpoint.stage == "place" || state == "filled") return;
  values["trial.minimization"] = 2;
  values["trial.open_topped"] = state == "settled" ? 1 : 0;
  values["load.law"] = state == "settled" || state == "stressed" ? 1 : 0;
}

}  // namespace grainpack
