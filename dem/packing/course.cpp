#include "dem/packing/course.hpp"

#include <fmt/format.h>

namespace grainpack {

Course::Course(CheckpointStore* store)
    : store_(store), saved_(store != nullptr ? store->take() : std::nullopt) {}

void Course::arrive() {
  if (phases_.size() != retraced_ || retraced_ != saved_->calls.size()) lose_way();
  saved_.reset();
}

void Course::check_arrived() const {
  if (saved_) lose_way();
}

std::vector<Checkpoint::Call> Course::calls() const {
  std::vector<Checkpoint::Call> calls;
  calls.reserve(phases_.size());
  for (const Phase* phase : phases_) calls.push_back(phase->call());
  return calls;
}

void Course::lose_way() const {
  std::string stage;
  for (const Checkpoint::Call& call : saved_->calls) {
    stage += fmt::format("/{}{}{}", call.name, call.part.empty() ? "" : ":", call.part);
  }
  throw store_->refusal(
      fmt::format("it stopped in the stage {}, which this version does not have", stage));
}

Phase::Phase(Course& course, std::string_view name)
    : course_(course), depth_(course.phases_.size()), name_(name) {
  if (resuming()) {
    const bool next = depth_ == course.retraced_++ && depth_ < course.saved()->calls.size();
    if (!next || saved().name != name) course.lose_way();
  }
  course.phases_.push_back(this);
}

bool Phase::due(std::string_view part) {
  part_ = part;
  return !resuming() || saved().part == part;
}

Checkpoint::Call Phase::call() const {
  Checkpoint::Call call{std::string(name_), std::string(part_)};
  for (const auto& variable : kept_) {
    std::visit([&](auto value) { call.values.put(variable.first, value); }, variable.second);
  }
  return call;
}

}  // namespace grainpack
