// Makes, reads and writes packings, as the command does. This is the packer's public header.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "dem/model/errors.hpp"

namespace grainpack {

/// A grading in memory, for the option "sieve": the two columns of a sieve file.
struct SieveTable {
  /// In "sieve-unit", or else in "unit".
  std::vector<double> sizes;
  /// Percent passing, unless "sieve-kind" says otherwise.
  std::vector<double> shares;
};

/// Text is read as on the command line. A list is the numbers of an option such as "box", or the
/// grains of "diameters".
using OptionValue = std::variant<std::string, bool, std::int64_t, std::uint64_t, double,
                                 std::vector<double>, SieveTable>;

/// The command's options by their long names, such as {"count", 1000}. "output", "mesh" and
/// "obstacle" may come several times. For `pack`, "job" names a job file, which the others
/// override, and the keys of tables are named as in "species.1.share" and "layers.2.height".
using Options = std::vector<std::pair<std::string, OptionValue>>;

/// What the command prints to standard error. Each is called on the caller's thread.
struct Listener {
  std::function<void(const std::string&)> warn = [](const std::string&) {};
  std::function<void(const std::string&)> note = [](const std::string&) {};
  /// Receives the share of the solve that seems done, at each iteration. Throw to end the run.
  std::function<void(double)> progress = [](double) {};
};

struct Outcome;

/// Grains in a container. It never changes, and copies share their data. Lengths are in `unit()`.
class Specimen {
 public:
  explicit Specimen(std::shared_ptr<const Outcome> outcome) : outcome_(std::move(outcome)) {}

  /// The rows of the arrays below. A clump has one for each of its spheres, and a convex grain has
  /// one, with the radius of equal volume.
  std::size_t count() const;
  /// 2 or 3. In 2D, z is 0.
  int dim() const;
  std::string unit() const;
  std::vector<std::array<double, 3>> positions() const;
  std::vector<double> radii() const;
  std::vector<std::uint64_t> ids() const;
  /// Counted from 1. These are the types of a file that was read.
  std::vector<std::uint32_t> species() const;
  /// In kg/m^3.
  std::vector<double> densities() const;
  /// The id of each row's body. A single sphere is a body of its own.
  std::vector<std::uint64_t> bodies() const;
  /// Of each row's body: w, x, y and z of the rotation from its own frame to the world's.
  std::vector<std::array<double, 4>> orientations() const;
  /// Of convex grains: the corners of each triangle of one, anticlockwise from outside, in its own
  /// frame and for a radius of 1. Empty if the rows are spheres or discs.
  std::vector<std::array<double, 9>> grain_surface() const;

  /// What `--json` writes: that of `pack`, or for a file that of `inspect`.
  std::string summary() const;
  /// What `grainpack inspect --json` writes. It is measured at each call.
  std::string inspect() const;
  /// The same with the options of that command, as for this bed in a .vtp. Throws InputError.
  std::string inspect(const Options& options, const Listener& listener = {}) const;

  /// `file` is as for `-o`, and the options are those of `grainpack convert`. One that changes the
  /// bed, such as "unit" or "tile", acts on the files alone, as it would on this bed in a .vtp.
  void save(const std::filesystem::path& file, const Options& options = {}) const;
  /// The same, and warns of what a packing that was loaded loses in this format.
  void save(const std::filesystem::path& file, const Options& options,
            const Listener& listener) const;

  /// The bytes of a .png, with the options for that, such as "view".
  std::string picture(const Options& options = {}, const Listener& listener = {}) const;

  /// All of the bed and of its run, for `deserialize` in another process or a later version.
  std::string serialize() const;

 private:
  std::shared_ptr<const Outcome> outcome_;
};

/// As `grainpack pack`, but no output file is needed.
/// Throws InputError, Unreachable or TimeLimit, and std::runtime_error for any other fault.
Specimen pack(const Options& options, const Listener& listener = {});

/// Reads a packing from any program, with the options of `grainpack inspect`. Throws InputError.
Specimen load(const std::filesystem::path& file, const Options& options = {},
              const Listener& listener = {});

/// The rows of a bed, as a `Specimen` gives them. All but the first two may be empty.
struct GrainArrays {
  std::vector<std::array<double, 3>> positions;
  std::vector<double> radii;
  std::vector<std::uint64_t> ids = {};
  std::vector<std::uint32_t> species = {};
  std::vector<double> densities = {};
  /// Rows with one number are the spheres of a clump.
  std::vector<std::uint64_t> bodies = {};
  /// Without `bodies`, each row is then a whole grain of the option "shape".
  std::vector<std::array<double, 4>> orientations = {};
};

/// Checks and measures grains as `load` does. The options give the container, the unit, the shape
/// and the material. Throws InputError.
Specimen from_arrays(const GrainArrays& arrays, const Options& options,
                     const Listener& listener = {});

/// Takes what `Specimen::serialize` gave. Throws InputError if that is damaged, or is from a later
/// version with a newer format.
Specimen deserialize(std::string_view bytes);

/// The options of a job that was `Unreachable`, with the changes that its estimate advises.
Options amended(Options options, const Estimate& estimate);

}  // namespace grainpack
