// Written against grainpack 0.1.0, and frozen: do not edit it to make a change pass.
// It uses every public name of dem/packer.hpp and dem/model/errors.hpp.
#include "dem/packer.hpp"

#include <algorithm>
#include <cmath>
#include <fstream>
#include <type_traits>

#include "check.hpp"
#include "dem/model/errors.hpp"

namespace {

using grainpack::Options;
using grainpack::Specimen;

static_assert(std::is_base_of_v<std::runtime_error, grainpack::InputError>);
static_assert(std::is_base_of_v<std::runtime_error, grainpack::Unreachable>);
static_assert(std::is_base_of_v<std::runtime_error, grainpack::TimeLimit>);
static_assert(std::is_constructible_v<Specimen, std::shared_ptr<const grainpack::Outcome>>);

void check_apart_in_box(const Specimen& bed, double side) {
  const std::vector<std::array<double, 3>> centres = bed.positions();
  const std::vector<double> radii = bed.radii();
  CHECK(centres.size() == bed.count() && radii.size() == bed.count());
  for (std::size_t i = 0; i < radii.size(); ++i) {
    const auto& [x, y, z] = centres[i];
    CHECK(std::min({x, y, z}) >= radii[i] && std::max({x, y, z}) <= side - radii[i]);
    for (std::size_t j = 0; j < i; ++j) {
      CHECK(std::hypot(x - centres[j][0], y - centres[j][1], z - centres[j][2]) >=
            radii[i] + radii[j]);
    }
  }
}

void pack_save_and_load() {
  const grainpack::SieveTable sieve{.sizes = {1, 1.5, 2}, .shares = {0, 60, 100}};
  const grainpack::OptionValue unit = std::string("mm");
  const Options options{{"sieve", sieve},
                        {"unit", unit},
                        {"box", std::vector<double>{6, 6, 6}},
                        {"count", std::int64_t{60}},
                        {"seed", std::uint64_t{5}},
                        {"gap", 0.01},
                        {"decks", true},
                        {"output", "first.data"},
                        {"output", "first.csv"}};
  std::string warnings;
  std::string notes;
  std::vector<double> shares;
  const grainpack::Listener listener{.warn = [&](const std::string& text) { warnings += text; },
                                     .note = [&](const std::string& text) { notes += text; },
                                     .progress = [&](double share) { shares.push_back(share); }};
  const Specimen bed = grainpack::pack(options, listener);
  CHECK(bed.count() == 60 && bed.dim() == 3 && bed.unit() == "mm");
  CHECK(std::ranges::min(bed.radii()) >= 0.5 && std::ranges::max(bed.radii()) <= 1);
  check_apart_in_box(bed, 6);
  const std::vector<std::uint64_t> ids = bed.ids();
  CHECK(ids.size() == 60 && ids.front() == 1 && ids.back() == 60);
  CHECK(has(notes, "back end"));
  CHECK(!shares.empty() && shares.front() >= 0 && shares.back() <= 1);
  CHECK(has(bed.summary(), "\"iterations\"") && has(bed.inspect(), "\"fabric\""));

  bed.save("bed.vtp");
  bed.save("bed.spheres", {{"output", "bed.xyz"},
                           {"decks", true},
                           {"surface", "walls.stl"},
                           {"bonds", "bonds.csv"},
                           {"contacts", "contacts.vtp"}});
  bed.save("shown.vtp", {{"paraview", "view.py"}});
  for (const char* file : {"first.data", "first.lammps.in", "bed.xyz", "bed.yade.py", "walls.stl",
                           "bonds.csv", "contacts.vtp", "view.py"}) {
    CHECK(std::filesystem::exists(file));
  }

  const Specimen again = grainpack::load("bed.vtp");
  CHECK(again.positions() == bed.positions() && again.radii() == bed.radii());
  CHECK(again.ids() == ids && again.unit() == "mm" && has(again.summary(), "\"fabric\""));
  // The file names no unit, which draws a warning.
  warnings.clear();
  Specimen copy = again;
  copy = grainpack::load("first.csv", {{"box", "6,6,6"}}, listener);
  CHECK(copy.positions() == bed.positions() && copy.unit() == "m" && !warnings.empty());
}

void pack_a_job_file() {
  std::ofstream("job.toml") << "dim = 2\ncount = 5\nporosity = 0.6\n";
  const Specimen bed =
      grainpack::pack({{"job", "job.toml"}, {"count", 30}, {"diameter", "2mm"}, {"quiet", true}});
  CHECK(bed.count() == 30 && bed.dim() == 2 && bed.positions()[7][2] == 0);
  CHECK(std::abs(bed.radii()[7] - 0.001) < 1e-15);
  const Specimen listed =
      grainpack::pack({{"diameters", std::vector<double>{1, 3, 2}}, {"box", "9,9,9"}});
  CHECK(listed.radii() == std::vector<double>{0.5, 1.5, 1});
}

void fail() {
  CHECK(throws<grainpack::InputError>([] { grainpack::pack({{"count", -1}}); }));
  CHECK(throws<grainpack::InputError>([] { grainpack::load("missing.vtp"); }));
  CHECK(throws<grainpack::Unreachable>(
      [] { grainpack::pack({{"count", 30}, {"box", "3.5,3.5,auto"}, {"solid-fraction", 0.7}}); }));
  CHECK(throws<grainpack::TimeLimit>(
      [] { grainpack::pack({{"count", 100}, {"time-limit", 1e-9}}); }));
  CHECK(throws<std::domain_error>([] {
    grainpack::pack({{"count", 100}}, {.progress = [](double) { throw std::domain_error("end"); }});
  }));
  CHECK(has(grainpack::InputError("mine").what(), "mine"));
  CHECK(has(grainpack::Unreachable("mine").what(), "mine"));
  CHECK(has(grainpack::TimeLimit("mine").what(), "mine"));
}

}  // namespace

int main() {
  pack_save_and_load();
  pack_a_job_file();
  fail();
  std::puts("All checks passed.");
}
