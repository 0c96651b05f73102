// Times the writing, reading and measuring of a bed of a million grains.
// Usage: [FOLDER for the files, which are removed again]
#include <fmt/format.h>

#include <algorithm>
#include <ctime>
#include <random>

#include "dem/io/load.hpp"
#include "dem/protocols/generate.hpp"
#include "dem/report/summary.hpp"
#include "lm_optimizer/trace/stopwatch.hpp"

namespace {

namespace fs = std::filesystem;
using namespace grainpack;

void report(const std::string& name, const std::function<void()>& work,
            const fs::path& output = {}) {
  std::array<double, 3> seconds{};
  double cpu = 0;
  for (double& taken : seconds) {
    // Replacing a file would time the disk too, since ext4 then starts to flush the new one.
    if (!output.empty()) fs::remove(output);
    const std::clock_t start = std::clock();
    const lm::Stopwatch stopwatch;
    work();
    taken = stopwatch.seconds();
    cpu += static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC / seconds.size();
  }
  std::ranges::sort(seconds);
  fmt::print("{:<14}{:8.3f}{:8.3f}{:8.3f}{:8.3f}\n", name, seconds[1], seconds[0], seconds[2], cpu);
  std::fflush(stdout);
}

/// Voxels are a 512th of the cell's side.
void time_flow_files(const fs::path& folder, lm::Executor& exec) {
  for (const auto& [name, numbers] : {ShapeDefinition{"sphere"}, {"cylinder", {1}}}) {
    const Job job{.shape = name == "sphere" ? nullptr : make_shape({name, numbers}, 3),
                  .count = 100'000,
                  .solid_fraction = 0.55};
    const PackingReport bed{.packing = generate(job, exec).packing};
    fmt::print("{}, as 512^3 voxels\n", count_text(bed.packing));
    Settings settings;
    settings.set(find_option("voxel-size", ""),
                 {{fmt::to_string(bed.packing.container.bounds.extent().x / 512)}});
    for (const std::string file_name : {"bed.npy", "bed.vti", "bed.tif"}) {
      const FormatFile file = find_format((folder / file_name).string(), Access::write);
      report(
          "write " + file_name, [&] { file.format->writer_for(settings, bed)(file.path); },
          file.path);
    }
  }
}

}  // namespace

int main(int argc, char** argv) {
  const fs::path folder = (argc > 1 ? fs::path(argv[1]) : fs::temp_directory_path()) /
                          fmt::format("grainpack-files-{:08x}", std::random_device()());
  fs::create_directory(folder);
  const auto exec = lm::make_executor(lm::Backend::cpu);
  const Job job{.sizes = {{{.low = 1, .high = 2, .share = 1}}, Basis::number, 3},
                .count = 1'000'000,
                .solid_fraction = 0.58};
  PackingReport document{.packing = generate(job, *exec).packing};
  document.statistics = measure(document.packing, *exec);
  fmt::print("{} on {}\n{:<14}{:>8}{:>8}{:>8}{:>8}\n", count_text(document.packing),
             exec->description(), "seconds", "median", "least", "most", "cpu");

  for (const std::string name : {"bed.vtp", "bed.vtu", "bed.vtk", "bed.csv", "bed.png"}) {
    const FormatFile file = find_format((folder / name).string(), Access::write);
    report("write " + name, [&] { file.format->writer_for({}, document)(file.path); }, file.path);
  }
  report("read bed.vtp", [&] { read_vtp(folder / "bed.vtp"); });
  report("read bed.csv", [&] { read_csv(folder / "bed.csv"); });
  // The steps of `grainpack inspect bed.vtp`.
  report("inspect", [&] {
    PackingReport read = load(find_format((folder / "bed.vtp").string(), Access::read), {}, {});
    read.statistics = measure(read.packing, *exec);
    read.structure = measure_structure(read.packing, default_contact_gap);
    inspection_json(read);
  });
  time_flow_files(folder, *exec);
  fs::remove_all(folder);
}
