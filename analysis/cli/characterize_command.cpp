#include <algorithm>

#include "analysis/characterize/profile_files.hpp"
#include "analysis/characterize/profiles.hpp"
#include "analysis/cli/commands.hpp"
#include "analysis/core/map/workload_map.hpp"
#include "analysis/core/profile_json.hpp"
#include "analysis/harness/machine.hpp"

namespace meparalel::cli {
namespace {

struct OwnProfile {
  const char* source;
  const char* program;
  const char* suite;
};

/// The profiles that the command makes, in their order on the map. Each reference kernel is a
/// program of its own.
constexpr std::array<OwnProfile, 3> own_profiles{{{"reference", "", "meparalel"},
                                                  {"pack", "pack", "grainpack"},
                                                  {"dense", "dense", "grainpack"}}};

std::string kept_path(const Arguments& arguments, const std::string& source) {
  return std::filesystem::path(arguments.keep) / (source + ".json");
}

void check_kept_files(const Arguments& arguments) {
  std::error_code error;
  std::filesystem::create_directories(arguments.keep, error);
  if (error) throw BadInput(fmt::format("--keep {}: {}", arguments.keep, error.message()));
  std::vector<std::string> files(own_profiles.size());
  std::ranges::transform(own_profiles, files.begin(),
                         [&](const OwnProfile& own) { return kept_path(arguments, own.source); });
  check_outputs(arguments, files);
}

/// A profile goes by its file's stem, or by its path if another has that name.
Survey survey_given(const std::vector<ProfileFile>& files, bool with_own) {
  std::vector<std::string> taken(files.size());
  std::ranges::transform(files, taken.begin(), &ProfileFile::program);
  if (with_own)
    std::ranges::transform(own_profiles, std::back_inserter(taken), &OwnProfile::source);
  Survey survey;
  for (const auto& [path, program, suite] : files) {
    const std::string& source = std::ranges::count(taken, program) > 1 ? path : program;
    if (survey.add(load_profile(path), source, program, suite) == 0) {
      throw BadInput(
          fmt::format("{}: this profile has no counters; make it on a GPU, with --counters", path));
    }
  }
  return survey;
}

/// The dense solver's job is there for the stages that the sparse one lacks.
Profile only_dense_stages(Profile dense) {
  std::erase_if(dense.stages, [](const StageProfile& stage) {
    return stage.name != lm::stage::normal_matrix && stage.name != lm::stage::factor;
  });
  dense.timeline.clear();
  return dense;
}

/// Returns whether all of the profiles could be made, and had counters.
bool survey_gpu(const Arguments& arguments, Survey& survey) {
  std::map<std::string, Profile> profiles;
  const auto measure = [&](const char* source, const auto& make) {
    try {
      profiles.emplace(source, make());
    } catch (const std::runtime_error& error) {
      survey.remarks.push_back(fmt::format("Failed: {}: {}.", source, error.what()));
      return;
    }
    if (!arguments.keep.empty())
      lm::write_text(kept_path(arguments, source), to_json(profiles[source]));
  };
  // The other processes come first, while this one has not touched the counters.
  measure("pack", [] {
    fmt::print(stderr, "Counting a packing of a million spheres\n");
    return profile_packing({"--backend", "cuda", "--count", "1000000", "--solid-fraction", "0.62"});
  });
  measure("dense", [] {
    fmt::print(stderr, "Counting the dense solver\n");
    return only_dense_stages(profile_packing(
        {"--backend", "cuda", "--solver", "dense", "--count", "1000", "--solid-fraction", "0.3"}));
  });
  measure("reference", [] {
    return profile_kernels(Model::cuda, &Ladder::full, [](const Kernel& kernel) {
      fmt::print(stderr, "Counting {}\n", kernel.name);
    });
  });

  std::size_t counted = 0;
  for (const auto& [source, program, suite] : own_profiles) {
    if (profiles.contains(source) && survey.add(profiles[source], source, program, suite) > 0) {
      counted += 1;
    }
  }
  return counted == own_profiles.size();
}

}  // namespace

bool run_characterize(const Arguments& arguments) {
  const std::vector<ProfileFile> files = find_profile_files(arguments.profiles);
  // No output may replace a profile that a folder stands for.
  Arguments with_files = arguments;
  with_files.profiles.resize(files.size());
  std::ranges::transform(files, with_files.profiles.begin(), &ProfileFile::path);
  check_outputs(with_files);
  const Machine machine = open_machine();
  const bool has_gpu = !machine.gpu.empty();
  const Survey given = survey_given(files, has_gpu);

  Survey survey;
  bool complete = true;
  if (has_gpu) {
    if (!arguments.keep.empty()) check_kept_files(with_files);
    complete = survey_gpu(arguments, survey);
  } else {
    survey.remarks.push_back(fmt::format(
        "No GPU can be used ({}), so the reference kernels and the packing were not measured.",
        machine.no_gpu));
  }
  survey.workloads.insert(survey.workloads.end(), given.workloads.begin(), given.workloads.end());
  survey.remarks.insert(survey.remarks.end(), given.remarks.begin(), given.remarks.end());
  survey.recordings.insert(survey.recordings.end(), given.recordings.begin(),
                           given.recordings.end());
  if (survey.workloads.empty()) {
    std::string message = "there is nothing to map; name profiles that were made with --counters";
    for (const std::string& remark : survey.remarks) message.append("\n  ").append(remark);
    throw std::runtime_error(message);
  }
  write_reports(map_workloads(std::move(survey)), arguments);
  return complete;
}

}  // namespace meparalel::cli
