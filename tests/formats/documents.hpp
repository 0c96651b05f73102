#pragma once

#include <random>

#include "dem/io/load.hpp"
#include "tests/support/scratch.hpp"

namespace grainpack::test {

using Flags = std::vector<std::pair<std::string, std::string>>;

inline Settings settings_of(const Flags& flags) {
  Settings settings;
  for (const auto& [name, value] : flags) {
    for (const Option& option : pack_options()) {
      if (option.name == name) settings.set(option, {{value}, "--" + name});
    }
  }
  return settings;
}

inline PackingReport load_file(const std::filesystem::path& path, const Flags& flags = {},
                               std::string* warnings = nullptr) {
  return load(find_format(path.string(), Access::read), settings_of(flags),
              [&](const std::string& text) {
                if (warnings != nullptr) *warnings += text;
              });
}

inline void save(const std::filesystem::path& path, const PackingReport& report) {
  find_format(path.string(), Access::write).format->writer_for({}, report)(path);
}

inline PackingReport measured(Packing packing) {
  PackingReport report{.packing = std::move(packing)};
  report.statistics = measure(report.packing, *lm::make_executor(lm::Backend::serial));
  return report;
}

/// Small grains about the middle of a container, with every digit in use and ids of 64 bits.
inline PackingReport random_document(const Container& container, unsigned seed, int count = 40) {
  std::mt19937_64 random(seed);
  std::uniform_real_distribution<double> share(0.3, 0.7);
  const Vec3 extent = container.bounds.extent();
  Packing packing{.container = container, .unit = *find_unit("mm")};
  for (int i = 0; i < count; ++i) {
    Vec3 centre = container.bounds.low;
    for (int axis = 0; axis < 3; ++axis) centre[axis] += share(random) * extent[axis];
    packing.grains.push_back({centre, 0.1 * share(random) * extent.x});
    packing.ids.push_back(random());
  }
  return measured(std::move(packing));
}

/// A box from the origin with walls all round.
inline Container walled_cube(double side) { return {.bounds = {.high = {side, side, side}}}; }

}  // namespace grainpack::test
