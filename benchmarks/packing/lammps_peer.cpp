#include "benchmarks/packing/peers.hpp"

#include <fmt/format.h>

#include <fstream>

#include "dem/job/bodies.hpp"
#include "dem/measure/statistics.hpp"
#include "lm_optimizer/platform/files.hpp"
#include "lm_optimizer/platform/process.hpp"
#include "lm_optimizer/trace/stopwatch.hpp"

namespace grainpack {
namespace {

/// As in grainpack, the spheres are a little too large, so that a loose tolerance leaves no
/// overlap.
constexpr double inflated = 1.001;
constexpr int table_rows = 2000;

void write_springs(std::ostream& out) {
  out << fmt::format("SPRING\nN {}\n\n", table_rows);
  for (int row = 1; row <= table_rows; ++row) {
    const double distance = inflated * row / table_rows;
    const double overlap = inflated - distance;
    out << fmt::format("{} {} {} {}\n", row, distance, overlap * overlap / 2, overlap);
  }
}

void write_deck(std::ostream& out, Index count, double side) {
  out << fmt::format(
      "region cube block 0 {1} 0 {1} 0 {1}\n"
      "create_box 1 cube\n"
      "create_atoms 1 random {0} 1 cube\n"
      "mass 1 1\n"
      "pair_style table spline {2}\n"
      "pair_coeff 1 1 springs.table SPRING\n"
      "neighbor 0.2 bin\n"
      "neigh_modify every 1 delay 0\n"
      // A minimisation does not sort its atoms, and this run of no steps does.
      "atom_modify sort 1 1.5\n"
      "run 0 post no\n"
      "min_modify line quadratic norm max\n"
      "minimize 0 2e-4 1000000 10000000\n"
      "write_dump all custom centres.dump x y z modify header no format float %.17g\n",
      count, side, table_rows);
}

/// The minimisers of LAMMPS ignore rigid bodies, so this is damped dynamics, with the drag and the
/// time step that are quickest at a solid fraction of 0.68. It ends when no sphere has the energy
/// of a contact that is as deep as the inflation.
constexpr std::string_view dimer_deck = R"deck(atom_style molecular
atom_modify sort 100 1.5
region cube block 0 {side} 0 {side} 0 {side}
create_box 1 cube
mass 1 1
molecule dimer dimer.txt
create_atoms 0 random {count} 1 cube mol dimer 1
pair_style table linear {rows}
pair_coeff 1 1 springs.table SPRING
neighbor 0.2 bin
neigh_modify every 1 delay 0 exclude molecule/intra all
comm_modify cutoff 1.3
fix bodies all rigid/small molecule
fix drag all viscous 0.15
timestep 0.65
compute springs all pe/atom pair
compute worst all reduce max c_springs
variable worst equal c_worst
thermo_style custom step c_worst
thermo 20
fix apart all halt 20 v_worst < {least_energy} error continue
run 20000 post no
write_dump all custom centres.dump xu yu zu modify header no sort id format float %.17g
)deck";

/// A quick squeeze to a loose state, and then a barostat at an inertial number of 0.003, with a
/// light drag.
constexpr std::string_view consolidation_deck = R"deck(units si
atom_style sphere
newton off
comm_modify vel yes
read_data dilute.data
pair_style granular
pair_coeff * * hertz/material 7e10 0.3 0.3 tangential mindlin NULL 1 0.5 damping tsuji
neighbor $(0.15*{size}) bin
neigh_modify delay 0
variable inertial_time equal {size}*sqrt(2650/1e5)
# The longest step that is stable: a quarter of Rayleigh's time.
timestep $(0.25*PI*{least_radius}*sqrt(2650*2.6/7e10)/0.9255)
fix motion all nve/sphere
fix drag all viscous $(0.2*2650*PI/6*{size}^3/v_inertial_time)
variable side equal ({solids}/vol/0.5)^(1/3)
fix squeeze all deform 1 x scale ${{side}} y scale ${{side}} z scale ${{side}}
run $(ceil(-100*ln(v_side)*v_inertial_time/dt)) post no
unfix squeeze
fix barostat all press/berendsen aniso 1e5 1e5 ${{inertial_time}} modulus $(1e5/0.003)
variable net atom sqrt(fx^2+fy^2+fz^2)
compute touching all contact/atom
compute means all reduce ave v_net c_touching
compute forces all pair/local force cutoff radius
if "$(version) > 20231101" then "compute pushes all reduce sum c_forces inputs local" &
  else "compute pushes all reduce sum c_forces"
variable unbalanced equal c_means[1]*c_means[2]*atoms/2/(c_pushes+1e-30)
variable misses equal (abs(pxx-1e5)>1e3)+(abs(pyy-1e5)>1e3)+(abs(pzz-1e5)>1e3)
thermo_style custom step v_unbalanced pxx pyy pzz
label round
run 500 post no
if "$(step) > 2e6" then "quit 1"
if "${{unbalanced}} > 1e-3 || ${{misses}} > 0" then "jump SELF round"
print "$(vol/{solids}-1)" file void_ratio.txt
)deck";

/// Empty if LAMMPS is not installed.
std::optional<double> run_lammps(const std::filesystem::path& folder, const char* deck) {
  const lm::Stopwatch stopwatch;
  const int status =
      lm::run_process({.command = {"env", "-C", folder, "lmp", "-in", deck, "-screen", "none"},
                       .variables = {"OMP_NUM_THREADS=1"},
                       .errors = "/dev/null"});
  if (status == status_if_missing) return std::nullopt;
  if (status != 0) throw std::runtime_error("LAMMPS failed");
  return stopwatch.seconds();
}

}  // namespace

std::optional<double> consolidate_with_lammps(const Packing& dilute,
                                              const std::filesystem::path& folder) {
  double solids = 0;
  lm::write_stream(folder / "dilute.data", [&](std::ostream& out) {
    out << fmt::format(
        "dilute\n\n{0} atoms\n1 atom types\n0 {1} xlo xhi\n0 {1} ylo yhi\n0 {1} zlo "
        "zhi\n\nAtoms\n\n",
        dilute.count(), dilute.container.bounds.extent().x);
    for (Index i = 0; i < dilute.count(); ++i) {
      const auto& [at, radius] = dilute.grains[i];
      out << fmt::format("{} 1 {} 2650 {} {} {}\n", i + 1, 2 * radius, at.x, at.y, at.z);
      solids += grain_volume(2 * radius, 3);
    }
  });
  const Statistics sizes = measure(dilute, *lm::make_executor(lm::Backend::serial));
  lm::write_text(folder / "in.consolidate",
                 fmt::format(consolidation_deck, fmt::arg("size", sizes.d50),
                             fmt::arg("least_radius", sizes.smallest_diameter / 2),
                             fmt::arg("solids", solids)));
  const std::optional<double> seconds = run_lammps(folder, "in.consolidate");
  if (double ratio = 0; std::ifstream(folder / "void_ratio.txt") >> ratio)
    fmt::print("\nLAMMPS ends at a solid fraction of {:.4f}.\n", 1 / (1 + ratio));
  return seconds;
}

std::optional<PeerResult> pack_dimers_with_lammps(Index count, double solid_fraction,
                                                  const std::filesystem::path& folder) {
  const SharedShape dimer = make_shape({"dimer", {1.4}}, 3);
  const double radius = 1 / dimer->width();
  const double side = std::cbrt(count * grain_volume(2 * radius, 3) / solid_fraction);
  lm::write_stream(folder / "springs.table", write_springs);
  lm::write_text(folder / "dimer.txt",
                 "dimer\n\n2 atoms\n\nCoords\n\n1 0 0 0\n2 0 0 0.4\n\nTypes\n\n1 1\n2 1\n");
  lm::write_text(folder / "in.dimers",
                 fmt::format(dimer_deck, fmt::arg("side", side), fmt::arg("count", count),
                             fmt::arg("rows", table_rows),
                             fmt::arg("least_energy", 0.24 * std::pow(inflated - 1, 2))));
  const std::optional<double> seconds = run_lammps(folder, "in.dimers");
  if (!seconds) return std::nullopt;

  PeerResult result{.packing = {.shapes = {dimer}}, .seconds = *seconds};
  Packing& packing = result.packing;
  Domain& cell =
      packing.container.bounds = {.high = {side, side, side}, .periodic = {true, true, true}};
  std::ifstream centres(folder / "centres.dump");
  for (Vec3 a, b; centres >> a.x >> a.y >> a.z >> b.x >> b.y >> b.z;) {
    packing.bodies.push_back({{cell.wrap(0.5 * (a + b)), radius},
                              rotation_between({0, 0, 1}, normalized(b - a)),
                              packing.bodies.size() + 1});
  }
  if (std::ssize(packing.bodies) != count) throw std::runtime_error("LAMMPS failed");
  set_rows(packing);
  return result;
}

std::optional<PeerResult> pack_with_lammps(Index count, double solid_fraction,
                                           const std::filesystem::path& folder) {
  const double side = std::cbrt(count * grain_volume(1, 3) / solid_fraction);
  lm::write_stream(folder / "springs.table", write_springs);
  lm::write_stream(folder / "in.pack", [&](std::ostream& out) { write_deck(out, count, side); });

  const std::optional<double> seconds = run_lammps(folder, "in.pack");
  if (!seconds) return std::nullopt;

  std::ifstream centres(folder / "centres.dump");
  return PeerResult{read_unit_spheres(centres, count, side), *seconds};
}

}  // namespace grainpack
