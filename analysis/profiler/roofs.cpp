#include "analysis/profiler/roofs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>

#include "analysis/calibrate/calibration.hpp"
#include "analysis/core/trace_json.hpp"
#include "lm_optimizer/exec/executor.hpp"
#include "lm_optimizer/platform/files.hpp"
#include "lm_optimizer/platform/module_path.hpp"

namespace meparalel {
namespace {

constexpr int roof_format = 1;

/// Throws if the user has no home.
std::filesystem::path cache_path(std::string device) {
  const char* cache = std::getenv("XDG_CACHE_HOME");
  const char* home = std::getenv("HOME");
  const bool named = cache != nullptr && *cache != '\0';
  if (!named && home == nullptr) throw std::runtime_error("no cache folder");
  std::ranges::replace_if(device, [](unsigned char c) { return std::isalnum(c) == 0; }, '-');
  return (named ? cache : std::filesystem::path(home) / ".cache") / "meparalel" /
         (device + ".json");
}

std::optional<Roof> cached_roof(const std::string& device) try {
  const Json json = Json::parse(std::ifstream(cache_path(device)));
  Roof roof = roof_from(json.at("roof"));
  // The first release did not measure a GPU's L2 cache.
  const bool is_whole = known(roof.pinned_bandwidth) == known(roof.l2_bandwidth);
  if (json.at("format") == roof_format && roof.bandwidth > 0 && roof.fp32 > 0 && is_whole)
    return roof;
  return std::nullopt;
} catch (const std::exception&) {
  return std::nullopt;
}

Roof roof_of_device(const std::string& device, int threads) {
  if (const std::optional<Roof> roof = cached_roof(device)) return *roof;
  Roof roof;
  lm::module_function<decltype(meparalel_measure_roof)>("libmeparalel_roofs.so",
                                                        "meparalel_measure_roof")(threads, &roof);
  if (threads == 0 && roof.device != device) {
    throw std::runtime_error(fmt::format("the first GPU is {}; choose {} with CUDA_VISIBLE_DEVICES",
                                         roof.device, device));
  }
  roof.device = device;
  cache_roof(roof);
  return roof;
}

}  // namespace

void cache_roof(const Roof& roof) try {
  const std::filesystem::path path = cache_path(roof.device);
  std::filesystem::create_directories(path.parent_path());
  lm::write_text(path, text_of({{"format", roof_format}, {"roof", json_of(roof)}}, 1));
} catch (const std::runtime_error&) {
  // The next profile measures again.
}

void add_roofs(Trace& trace, int threads) {
  trace.hardware_threads = lm::make_executor(lm::Backend::cpu)->threads();
  trace.threads = threads > 0 && !trace.on_gpu ? threads : trace.hardware_threads;
  // A probe would compete with the other processes, and its wrong figure would stay in the cache.
  if (trace.has_several_processes()) return;
  try {
    if (trace.gpu) trace.gpu_roof = roof_of_device(trace.gpu->name, 0);
    // A program that declares no work has nothing to set against the host's roof.
    if (!trace.is_staged()) return;
    const auto host = lm::make_executor(trace.threads == 1 ? lm::Backend::serial : lm::Backend::cpu,
                                        trace.threads);
    trace.host_roof = roof_of_device(host->description(), trace.threads);
  } catch (const std::exception& error) {
    trace.remarks.push_back(fmt::format("The ceilings could not be measured ({}).", error.what()));
  }
}

}  // namespace meparalel
