#include "analysis/cupti/launch_counter.hpp"

#include <thread>

#include "analysis/cupti/range_profiler.hpp"

namespace meparalel {
namespace {

/// Another thread's copy that takes longer than this may be waiting for this thread.
constexpr double longest_call_wait = 5;

/// Of the calls that change memory, those that this thread is inside.
thread_local int call_depth = 0;

/// The kernels of NCCL wait for their peers, and would hang if they ran alone.
bool needs_other_processes(std::string_view symbol) { return symbol.find("nccl") != symbol.npos; }

Launch launch_of(const CUpti_CallbackData& call) {
  const std::string_view name = call.functionName;
  if (name.starts_with("cuLaunchKernelEx")) {
    const auto& given = parameters_of<cuLaunchKernelEx_params>(call);
    const std::span attributes(given.config->attrs, given.config->numAttrs);
    return {.function = given.f,
            .config = *given.config,
            .attributes = {attributes.begin(), attributes.end()},
            .parameters = given.kernelParams,
            .extra = given.extra};
  }
  const auto& given = parameters_of<cuLaunchCooperativeKernel_params>(call);
  Launch launch{.function = given.f,
                .config = {given.gridDimX, given.gridDimY, given.gridDimZ, given.blockDimX,
                           given.blockDimY, given.blockDimZ, given.sharedMemBytes, given.hStream},
                .parameters = given.kernelParams};
  if (name.starts_with("cuLaunchKernel")) {
    launch.extra = parameters_of<cuLaunchKernel_params>(call).extra;
  } else {
    launch.attributes = {{.id = CU_LAUNCH_ATTRIBUTE_COOPERATIVE, .value = {.cooperative = 1}}};
  }
  return launch;
}

}  // namespace

LaunchCounter::LaunchCounter(DriverCalls& calls) {
  using Asked = const CUpti_CallbackData&;
  const auto locked = [this](auto handler) {
    return [this, handler](Asked call) {
      const std::lock_guard lock(mutex_);
      if (!stopped_) handler(call);
    };
  };
  calls.on_module([this](std::uint64_t checksum, std::span<const char> cubin) {
    modules_.add(checksum, cubin);
  });
  // What these did during a pause would be undone with the rehearsal, so they wait for its end.
  const std::initializer_list<std::string_view> changing{
      "cuLaunchKernel", "cuLaunchCooperativeKernel",
      "cuGraphLaunch",  "cuMemcpy",
      "cuMemset",       "cuMemAlloc",
      "cuMemFree"};
  calls.before(changing, [this](Asked call) { enter(call); });
  calls.finally(changing, [this](Asked) {
    if (call_depth > 0 && --call_depth == 0) --calls_under_way_;
  });

  calls.after({"cuStreamBeginCapture"}, locked([this](Asked) { ++open_captures_; }));
  calls.before({"cuStreamEndCapture"},
               locked([this](Asked) { open_captures_ = std::max(open_captures_ - 1, 0); }));
  calls.after({"cuGraphInstantiate"}, locked([this](Asked call) {
                const auto& made = parameters_of<cuGraphInstantiateWithFlags_params>(call);
                graphs_[*made.phGraphExec] = copy_of(made.hGraph);
              }));
  calls.before({"cuGraphExec", "cuGraphNodeSetEnabled"}, locked([this](Asked call) {
                 const auto graph =
                     graphs_.find(parameters_of<cuGraphExecDestroy_params>(call).hGraphExec);
                 if (graph != graphs_.end() &&
                     !std::string_view(call.functionName).starts_with("cuGraphExecGet"))
                   graph->second = nullptr;
               }));
}

double LaunchCounter::paused_seconds() {
  const std::lock_guard lock(mutex_);
  double seconds = 0;
  for (const Period& pause : counts_.pauses) seconds += pause.end - pause.begin;
  return seconds;
}

Counts LaunchCounter::stop() {
  const std::lock_guard lock(mutex_);
  stopped_ = true;
  return counts_;
}

void LaunchCounter::enter(const CUpti_CallbackData& call) {
  if (call_depth++ > 0) return;
  const std::lock_guard lock(mutex_);
  const std::string_view name = call.functionName;
  if (may_count() && name.starts_with("cuLaunch")) before_kernel(call);
  if (may_count() && name.starts_with("cuGraphLaunch")) before_graph(call);
  ++calls_under_way_;
}

bool LaunchCounter::may_count() const {
  return !stopped_ && counts_.refusal.empty() && open_captures_ == 0 &&
         now() >= ActivityLog::opening();
}

void LaunchCounter::before_kernel(const CUpti_CallbackData& call) {
  if (call.symbolName == nullptr) return;
  const std::string_view symbol = call.symbolName;
  if (needs_other_processes(symbol)) return;
  auto found = samplers_.find(symbol);
  if (found == samplers_.end()) found = samplers_.emplace(symbol, LaunchSampler()).first;
  LaunchSampler& sampler = found->second;
  if (sampler.is_looking_back()) pause_for([&] { read_times(); });

  untimed_[call.correlationId] = {&sampler, sampler.launches()};
  Launch launch = launch_of(call);
  if (!sampler.take(launch.threads(), kernel_seconds_)) return;
  launch.symbol = symbol;
  pause_for([&] { count(launch, call); });
}

void LaunchCounter::before_graph(const CUpti_CallbackData& call) {
  const auto graph = graphs_.extract(parameters_of<cuGraphLaunch_params>(call).hGraph);
  if (!graph) return;
  pause_for([&] {
    const std::optional<std::vector<Launch>> launches = launches_in(graph.mapped());
    if (!launches || std::ranges::any_of(*launches, needs_other_processes, &Launch::symbol)) {
      counts_.skipped_graph = true;
      return;
    }
    for (const Launch& launch : *launches) {
      // Grids that differ by a factor of 4 may load the GPU differently.
      if (counts_.refusal.empty() &&
          counted_nodes_.emplace(launch.symbol, std::ilogb(launch.threads()) / 2).second)
        count(launch, call);
    }
  });
}

void LaunchCounter::pause_for(const std::function<void()>& work) {
  for (const double asked = now(); calls_under_way_ > 0; std::this_thread::yield()) {
    if (now() - asked > longest_call_wait) return;
  }
  if (cuCtxSynchronize() != CUDA_SUCCESS) return;
  const double begin = now();
  work();
  counts_.pauses.push_back({begin, now()});
}

void LaunchCounter::count(const Launch& launch, const CUpti_CallbackData& call) {
  try {
    if (!by_context_.contains(call.contextUid))
      by_context_.emplace(call.contextUid, metrics_of_context(call.context));
    counts_.launches.push_back(
        {call.correlationId, launch.symbol, launch.blocks(),
         rehearse(launch, call.context, by_context_.at(call.contextUid), modules_)});
    return;
  } catch (const LaunchFailed&) {
    // The program's own call fails in the same way.
  } catch (const std::exception& error) {
    if (cuCtxSynchronize() == CUDA_SUCCESS) counts_.refusal = error.what();
  }
  if (counts_.failed_kernel.empty() && cuCtxSynchronize() != CUDA_SUCCESS)
    counts_.failed_kernel = launch.symbol;
}

void LaunchCounter::read_times() {
  ActivityLog::look([&](const Activity& activity) {
    for (; records_read_ < activity.work.size(); ++records_read_) {
      const Activity::Work& work = activity.work[records_read_];
      const Operation& kernel = work.operation;
      if (work.symbol == nullptr || !known(kernel.begin) || is_paused(counts_.pauses, kernel.begin))
        continue;
      kernel_seconds_ += kernel.seconds();
      if (const auto launch = untimed_.extract(work.call))
        launch.mapped().first->set_seconds(launch.mapped().second, kernel.seconds());
    }
  });
}

}  // namespace meparalel
