#include "analysis/cupti/pc_sampling.hpp"

#include <cupti_pcsampling.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <memory>

#include "analysis/cupti/check.hpp"

namespace meparalel {
namespace {

/// Each multiprocessor is sampled about this often, which places a line's share to within 1%.
constexpr double samples_per_multiprocessor = 1000;
constexpr double usual_clock_rate = 2e9;
/// CUPTI hands over the samples of this many instructions at a time.
constexpr std::size_t batch_size = 4096;

/// None for a name that is no stall, or that counts a part of another again.
std::optional<Stall> stall_named(std::string_view name) {
  using enum Stall;
  constexpr std::string_view prefix = "smsp__pcsamp_warps_issue_stalled_";
  if (!name.starts_with(prefix) || name.ends_with("_not_issued")) return std::nullopt;
  static const std::map<std::string_view, Stall> stalls{{"selected", issuing},
                                                        {"not_selected", turn},
                                                        {"long_scoreboard", memory},
                                                        {"drain", memory},
                                                        {"lg_throttle", memory_queue},
                                                        {"tex_throttle", memory_queue},
                                                        {"short_scoreboard", shared},
                                                        {"mio_throttle", shared_queue},
                                                        {"barrier", barrier},
                                                        {"membar", barrier},
                                                        {"math_pipe_throttle", busy_unit},
                                                        {"wait", earlier_result},
                                                        {"branch_resolving", branch},
                                                        {"no_instructions", branch}};
  const auto found = stalls.find(name.substr(prefix.size()));
  return found != stalls.end() ? found->second : other;
}

/// By CUPTI's numbers for them.
std::map<std::uint32_t, Stall> stalls_of(CUcontext context) {
  std::size_t count = 0;
  CUpti_PCSamplingGetNumStallReasonsParams ask{.size = CUpti_PCSamplingGetNumStallReasonsParamsSize,
                                               .ctx = context,
                                               .numStallReasons = &count};
  check_cupti(cuptiPCSamplingGetNumStallReasons(&ask));
  std::vector<std::uint32_t> numbers(count);
  std::vector<std::array<char, CUPTI_STALL_REASON_STRING_SIZE>> texts(count);
  std::vector<char*> names(count);
  std::ranges::transform(texts, names.begin(), [](auto& text) { return text.data(); });
  CUpti_PCSamplingGetStallReasonsParams list{.size = CUpti_PCSamplingGetStallReasonsParamsSize,
                                             .ctx = context,
                                             .numStallReasons = count,
                                             .stallReasonIndex = numbers.data(),
                                             .stallReasons = names.data()};
  check_cupti(cuptiPCSamplingGetStallReasons(&list));
  std::map<std::uint32_t, Stall> stalls;
  for (std::size_t k = 0; k < count; ++k) {
    if (const auto stall = stall_named(names[k])) stalls[numbers[k]] = *stall;
  }
  return stalls;
}

struct SampleBatch {
  explicit SampleBatch(std::size_t stalls) : reasons(batch_size * stalls) {
    for (std::size_t k = 0; k < batch_size; ++k) {
      instructions[k] = {.size = sizeof instructions[k], .stallReason = &reasons[k * stalls]};
    }
  }

  std::vector<CUpti_PCSamplingStallReason> reasons;
  std::vector<CUpti_PCSamplingPCData> instructions{batch_size};
  CUpti_PCSamplingData data{
      .size = sizeof data, .collectNumPcs = batch_size, .pPcData = instructions.data()};
};

void configure_sampling(CUcontext context, double seconds, std::vector<std::uint32_t>& stalls,
                        SampleBatch& batch) {
  // CUPTI takes the period as a power of 2, from 5 to 31.
  const auto period = static_cast<std::uint32_t>(
      std::clamp(std::log2(seconds * usual_clock_rate / samples_per_multiprocessor), 5.0, 31.0));
  std::array<CUpti_PCSamplingConfigurationInfo, 6> settings{{
      {.attributeType = CUPTI_PC_SAMPLING_CONFIGURATION_ATTR_TYPE_SAMPLING_PERIOD,
       .attributeData = {.samplingPeriodData = {period}}},
      {.attributeType = CUPTI_PC_SAMPLING_CONFIGURATION_ATTR_TYPE_STALL_REASON,
       .attributeData = {.stallReasonData = {stalls.size(), stalls.data()}}},
      // A sixteenth of the default, which takes long to allocate.
      {.attributeType = CUPTI_PC_SAMPLING_CONFIGURATION_ATTR_TYPE_HARDWARE_BUFFER_SIZE,
       .attributeData = {.hardwareBufferSizeData = {32 << 20}}},
      {.attributeType = CUPTI_PC_SAMPLING_CONFIGURATION_ATTR_TYPE_ENABLE_START_STOP_CONTROL,
       .attributeData = {.enableStartStopControlData = {1}}},
      {.attributeType = CUPTI_PC_SAMPLING_CONFIGURATION_ATTR_TYPE_WORKER_THREAD_PERIODIC_SLEEP_SPAN,
       .attributeData = {.workerThreadPeriodicSleepSpanData = {2}}},
      {.attributeType = CUPTI_PC_SAMPLING_CONFIGURATION_ATTR_TYPE_SAMPLING_DATA_BUFFER,
       .attributeData = {.samplingDataBufferData = {&batch.data}}},
  }};
  CUpti_PCSamplingConfigurationInfoParams all{.size = CUpti_PCSamplingConfigurationInfoParamsSize,
                                              .ctx = context,
                                              .numAttributes = settings.size(),
                                              .pPCSamplingConfigurationInfo = settings.data()};
  check_cupti(cuptiPCSamplingSetConfigurationAttribute(&all));
  for (const auto& setting : settings) check_cupti(setting.attributeStatus);
}

void add_samples(const SampleBatch& batch, const std::map<std::uint32_t, Stall>& stalls,
                 std::vector<PcSample>& samples) {
  for (const auto& sampled : std::span(batch.instructions).first(batch.data.totalNumPcs)) {
    if (sampled.functionName == nullptr) continue;
    for (const auto& reason : std::span(sampled.stallReason, sampled.stallReasonCount)) {
      const auto stall = stalls.find(reason.pcSamplingStallReasonIndex);
      if (stall == stalls.end()) continue;
      samples.push_back({sampled.cubinCrc, sampled.functionName, sampled.pcOffset, stall->second,
                         1.0 * reason.samples});
    }
  }
}

}  // namespace

std::vector<PcSample> sample_warps(CUcontext context, double seconds,
                                   const std::function<void()>& work) {
  // CUPTI writes to the first until the sampling is disabled.
  std::optional<SampleBatch> pending;
  CUpti_PCSamplingEnableParams enable{.size = CUpti_PCSamplingEnableParamsSize, .ctx = context};
  check_cupti(cuptiPCSamplingEnable(&enable));
  const std::shared_ptr<CUctx_st> enabled(context, [](CUcontext sampled) {
    CUpti_PCSamplingDisableParams disable{.size = CUpti_PCSamplingDisableParamsSize,
                                          .ctx = sampled};
    cuptiPCSamplingDisable(&disable);
  });
  const std::map<std::uint32_t, Stall> stalls = stalls_of(context);
  std::vector<std::uint32_t> numbers;
  numbers.reserve(stalls.size());
  for (const auto& stall : stalls) numbers.push_back(stall.first);
  configure_sampling(context, seconds, numbers, pending.emplace(stalls.size()));

  CUpti_PCSamplingStartParams start{.size = CUpti_PCSamplingStartParamsSize, .ctx = context};
  check_cupti(cuptiPCSamplingStart(&start));
  work();
  CUpti_PCSamplingStopParams stop{.size = CUpti_PCSamplingStopParamsSize, .ctx = context};
  check_cupti(cuptiPCSamplingStop(&stop));

  std::vector<PcSample> samples;
  SampleBatch batch(stalls.size());
  do {
    CUpti_PCSamplingGetDataParams take{
        .size = CUpti_PCSamplingGetDataParamsSize, .ctx = context, .pcSamplingData = &batch.data};
    check_cupti(cuptiPCSamplingGetData(&take));
    add_samples(batch, stalls, samples);
  } while (batch.data.totalNumPcs > 0);
  return samples;
}

}  // namespace meparalel
