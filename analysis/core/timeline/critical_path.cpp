#include "analysis/core/timeline/critical_path.hpp"

#include <algorithm>

#include "analysis/core/timeline/periods.hpp"

namespace meparalel {
namespace {

/// A call that finds nothing to wait for takes no longer than this, and an idle GPU starts its work
/// within this time of the call.
constexpr double call_seconds = 10e-6;
/// One kernel follows another in a stream within this time.
constexpr double back_to_back = 1.5e-6;
/// A host that acts this soon after the GPU has ended some work is taken to have waited for it.
constexpr double reaction_seconds = 30e-6;
/// Chance seldom makes it do so this often.
constexpr std::size_t least_polls = 4;

bool waits_for_gpu(std::string_view function) {
  return is_wait(function) || function.find("Free") != function.npos;
}

/// Operations of one engine share it, so one may wait for another that is under way.
int engine_of(const Operation& operation) {
  return operation.action == Action::upload ? 1 : operation.action == Action::download ? 2 : 0;
}

}  // namespace

/// The new times, event by event.
class CriticalPath::Replay {
 public:
  Replay(const CriticalPath& path, const std::vector<double>& factors)
      : path_(path), factors_(factors), call_begins_(path.calls_.size()), ends_(factors.size()) {}

  void play(const Event& event) {
    switch (event.what) {
      case Happening::call_begins:
        call_begins_[event.place] = event.time - host_lead_;
        return;
      case Happening::call_ends:
        return end_call(event.place);
      case Happening::operation_begins:
        return begin_operation(event.place);
      case Happening::operation_ends:
        done_ = event.time;
        new_done_ = std::max(new_done_, ends_[event.place]);
    }
  }

  double saving() const { return std::min(host_lead_, path_.trace_.seconds - new_done_); }

 private:
  double call_factor(const std::optional<std::size_t>& operation) const {
    return operation && path_.trace_.operations[*operation].is_transfer() ? factors_[*operation]
                                                                          : 1;
  }

  void end_call(std::size_t place) {
    const HostCall& call = path_.calls_[place];
    const double factor = call_factor(call.operation);
    const double whole = call.time.end - call.time.begin;
    const bool waited = done_ > call.time.begin;
    const double own = waited ? std::min(whole, call_seconds) : whole;
    const double after_gpu = waited ? call.time.end - done_ : 0;
    host_lead_ = call.time.end -
                 std::max(call_begins_[place] + factor * own, new_done_ + factor * after_gpu);
  }

  void begin_operation(std::size_t place) {
    const std::vector<Operation>& operations = path_.trace_.operations;
    const Operation& operation = operations[place];
    double after_call = std::max(operation.begin - operation.queued, 0.0);
    double after_gpu = operation.begin - done_;
    std::optional<std::size_t>& ahead = latest_[engine_of(operation)];
    if (ahead && operations[*ahead].end > operation.begin && operation.queued < done_) {
      after_gpu *= factors_[*ahead];
    }
    // The later of the host and the GPU held it up, and the other would have let it start at once.
    if (operation.queued >= done_) {
      after_gpu = std::min(after_gpu, back_to_back);
    } else {
      after_call = std::min(after_call, call_seconds);
    }
    const double queued = operation.queued <= operation.begin ? call_begins_[path_.call_of_[place]]
                                                              : operation.begin - host_lead_;
    const double factor = call_factor(place);
    ends_[place] = std::max(queued + factor * after_call, new_done_ + factor * after_gpu) +
                   factors_[place] * operation.seconds();
    ahead = place;
  }

  const CriticalPath& path_;
  const std::vector<double>& factors_;
  std::vector<double> call_begins_;
  std::vector<double> ends_;
  /// How much earlier the host now comes to where it is.
  double host_lead_ = 0;
  /// When the operations that have ended did so, and when they do now.
  double done_ = 0;
  double new_done_ = 0;
  std::array<std::optional<std::size_t>, 3> latest_;
};

CriticalPath::CriticalPath(const Trace& trace) : trace_(trace) {
  std::vector<Period> in_cuda;
  for (std::size_t k = 0; k < trace.operations.size(); ++k) {
    const Operation& operation = trace.operations[k];
    if (k == 0 || operation.queued != trace.operations[k - 1].queued)
      calls_.push_back({{operation.queued, operation.returned}, k});
    call_of_.push_back(calls_.size() - 1);
    in_cuda.push_back(calls_.back().time);
    events_.push_back({operation.begin, Happening::operation_begins, k});
    // An end at the very time of its begin would be played before it.
    events_.push_back({std::max(operation.end, std::nextafter(operation.begin, INFINITY)),
                       Happening::operation_ends, k});
  }
  for (const Call& call : trace.calls) {
    in_cuda.push_back({call.begin, call.end});
    if (waits_for_gpu(trace.names[call.name])) calls_.push_back({in_cuda.back()});
  }
  in_cuda_ = union_of(std::move(in_cuda));
  add_unseen_waits();
  for (std::size_t k = 0; k < calls_.size(); ++k) {
    const Period& time = calls_[k].time;
    events_.push_back({time.begin, Happening::call_begins, k});
    if (time.end > time.begin) events_.push_back({time.end, Happening::call_ends, k});
  }
  std::ranges::stable_sort(events_, {},
                           [](const Event& event) { return std::pair{event.time, event.what}; });
}

/// A host may poll, or read a flag in pinned memory, and neither leaves a record.
void CriticalPath::add_unseen_waits() {
  const std::vector<double> ends = sorted_ends(trace_);
  // The host's times outside CUDA in which some work ended, and those that ended right after that.
  std::size_t chances = 0;
  std::vector<HostCall> waits;
  for (std::size_t k = 0; k < in_cuda_.size(); ++k) {
    const bool is_last = k + 1 == in_cuda_.size();
    const Period outside{in_cuda_[k].end, is_last ? trace_.seconds : in_cuda_[k + 1].begin};
    const double done = last_until(ends, outside.end);
    if (!(done > outside.begin + reaction_seconds)) continue;
    chances += 1;
    if (is_last || outside.end - done <= reaction_seconds) waits.push_back({{outside.begin, done}});
  }
  // A host that does work of its own meets such an end now and then, so it takes a habit, or a host
  // that has no other way of waiting. The one recorded wait is the profiler's, at the end.
  const auto seen =
      std::ranges::count_if(calls_, [](const HostCall& call) { return !call.operation; });
  const bool is_habit = waits.size() >= least_polls || seen <= 1;
  if (is_habit && 2 * waits.size() > chances)
    calls_.insert(calls_.end(), waits.begin(), waits.end());
}

double CriticalPath::saving(const std::vector<double>& factors) const {
  Replay replay(*this, factors);
  for (const Event& event : events_) replay.play(event);
  return replay.saving();
}

double CriticalPath::host_seconds(const Period& window) const {
  return window.end - window.begin - time_within(in_cuda_, window);
}

}  // namespace meparalel
