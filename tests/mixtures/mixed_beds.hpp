// Runs job files, and measures their beds in ways that share no code with the product.
#pragma once

#include <fmt/format.h>

#include <numbers>

#include "dem/run/commands.hpp"
#include "tests/support/brute_force.hpp"
#include "tests/support/command_line.hpp"
#include "tests/support/on_every_backend.hpp"
#include "tests/support/scratch.hpp"

namespace grainpack::test {

inline constexpr double pi = std::numbers::pi;

inline double ball(double radius) { return 4 * pi / 3 * radius * radius * radius; }
/// Of a ball, up to a depth.
inline double cap(double radius, double depth) {
  depth = std::clamp(depth, 0.0, 2 * radius);
  return pi * depth * depth * (radius - depth / 3);
}

/// Of single spheres between two heights, in a container of this cross-section.
inline double fraction_between(const Packing& packing, double low, double high, double area) {
  double solids = 0;
  for (const auto& [at, r] : packing.grains)
    solids += cap(r, high - at.z + r) - cap(r, low - at.z + r);
  return solids / (area * (high - low));
}

/// The job files of these tests have ; for the end of a line.
inline std::string with_lines(std::string text) {
  std::ranges::replace(text, ';', '\n');
  return text;
}

class JobFiles {
 protected:
  Settings settings_of(const std::string& job, const std::string& more = "") const {
    Settings settings = read_job_file(files.write("job.toml", with_lines(job)));
    if (!more.empty()) settings.override_with(flags(more));
    return settings;
  }

  PackingReport pack_job(const std::string& job, const std::string& more = "--backend serial") {
    const Listener listener{.warn = [&](const std::string& text) { warnings += text + "\n"; }};
    return run_pack({settings_of(job, more)}, listener, OutputFile::optional).report;
  }

  PackingReport read(const std::string& file, const std::string& options = "") {
    const Warn warn = [&](const std::string& text) { warnings += text + "\n"; };
    return run_load({options.empty() ? Settings() : flags(options), files / file}, warn,
                    Measure::basics)
        .report;
  }

  Scratch files;
  std::string warnings;
};

class Mixes : public OnEveryBackend, public JobFiles {
 protected:
  PackingReport mix(const std::string& job, const std::string& more = "") {
    return pack_job(
        job, fmt::format("--backend {}{}{}", lm::name(GetParam()), more.empty() ? "" : " ", more));
  }
};

inline const std::string sand_and_rubber =
    ";[[species]];name = 'sand';sizes = 'uniform:1,1.6';young = 1e9;poisson = 0.2;share = 70"
    ";[[species]];name = 'rubber';diameter = 2;density = 1100;young = 3e7;poisson = 0.45;share = "
    "30";

inline const std::string rough_and_smooth =
    ";[[species]];name = 'rough';sizes = 'uniform:1,1.6';young = 1e9;poisson = 0.1;friction = "
    "0.7;share = 2"
    ";[[species]];name = 'smooth';diameter = 1.8;density = 7800;young = 1e8;poisson = 0.45"
    ";friction = 0.15;restitution = 0.8;share = 3";

}  // namespace grainpack::test
