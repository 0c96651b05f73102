// A trace as JSON. Its long lists are rows of numbers, with times in whole nanoseconds.
#pragma once

#include <nlohmann/json.hpp>

#include "analysis/core/recorder.hpp"

namespace meparalel {

/// It writes what is not finite as null.
using Json = nlohmann::ordered_json;

/// Names come from programs, and need not be UTF-8. Without an indent, all is on one line.
inline std::string text_of(const Json& json, int indent = -1) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

Json json_of(const Roof& roof);
Json json_of(const Processes& processes);
Json json_of(const Trace& trace);
Json json_of(const RunRequest& request);

/// These throw std::exception for JSON of another shape.
Roof roof_from(const Json& json);
Processes processes_from(const Json& json);
Trace trace_from(const Json& json);
RunRequest request_from(const Json& json);

}  // namespace meparalel
