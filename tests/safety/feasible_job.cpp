#include "tests/safety/feasible_job.hpp"

#include <fmt/format.h>

#include <numbers>

#include "dem/options/read_job.hpp"
#include "dem/protocols/generate.hpp"
#include "tests/safety/trials.hpp"
#include "tests/support/brute_force.hpp"
#include "tests/support/command_line.hpp"
#include "tests/support/meshes.hpp"

namespace grainpack::test {
namespace {

/// Each draw is a statement of its own, since compilers differ in the order of arguments.
class FeasibleDraw {
 public:
  FeasibleDraw(int seed, const Scratch& scratch, lm::Executor& exec, bool has_friction)
      : dice_(seed), scratch_(scratch), exec_(exec), has_friction_(has_friction) {
    line_ = fmt::format("--seed {} --dim {} --unit mm ", seed, dim_);
    draw_sizes();
    draw_container();
    if (state_ == "free") draw_fraction();
    draw_amount();
    draw_material();
    if (has_friction) draw_friction();
    add("state", state_);
  }

  const std::string& line() const { return line_; }

 private:
  template <class Value>
  void add(const char* option, const Value& value) {
    line_ += fmt::format("--{} {} ", option, value);
  }

  Job read(const std::string& more) const { return read_job(flags(line_ + more), Feedback().warn); }

  /// The count is raised until the grains could fill a container some of the largest wide.
  void draw_sizes() {
    const std::string kind =
        dice_.one_of({"equal", "uniform", "loguniform", "lognormal", "classes"});
    const double smallest = largest_ / dice_.magnitude(1.2, state_ == "filled" ? 4
                                                            : thin_            ? 1.5
                                                                               : 10);
    if (state_ == "filled" || kind.ends_with("uniform")) {
      add("sizes",
          fmt::format("{}:{},{}", kind == "uniform" ? kind : "loguniform", smallest, largest_));
    } else if (kind == "lognormal") {
      add("sizes", fmt::format("lognormal:{},{}", largest_, dice_.between(0, thin_ ? 0.1 : 0.4)));
    } else if (kind == "classes") {
      add("sizes", fmt::format("classes:{}=1,{}={}", smallest, largest_, dice_.magnitude(0.2, 9)));
    } else {
      add("diameter", largest_);
    }
    const SizeDistribution sizes = read("--count 1").sizes;
    for (;; count_ += count_ / 4) {
      const std::vector<double> diameters = sizes.diameters(count_);
      // Where the count follows from the container, it may bring a larger grain.
      largest_ = sizes.diameters(2 * count_).front();
      volume_ = solid_volume(diameters, dim_) / (dim_ == 3 ? 0.55 : 0.78);
      if (thin_ || side() > 3 * largest_) break;
    }
  }

  /// Of a cube that the jammed grains would fill.
  double side() const { return std::pow(volume_, 1.0 / dim_); }

  void draw_container() {
    std::string shape = dice_.one_of({"none", "box", "box", "cylinder", "sphere", "mesh", "mesh"});
    if (thin_ && shape != "cylinder") shape = "box";
    if (dim_ == 2 && (shape == "cylinder" || shape == "mesh")) shape = thin_ ? "box" : "sphere";
    if (shape == "none" && (state_ == "filled" || state_ == "settled")) shape = "box";
    const bool stretches = shape == "box" || shape == "cylinder";
    fixed_ = shape != "none" && !(stretches && state_ != "filled" && (thin_ || dice_.chance(0.5)));
    // A bed that settles needs room above it.
    const double volume = (state_ == "settled" ? 1.8 : 1) * volume_;
    const double width = thin_ ? largest_ * (dice_.chance(0.15) ? 1 : dice_.between(1, 2.2))
                               : side() * dice_.between(0.8, 1.1);
    const auto last = [&](double floor) {
      height_ = volume / floor;
      return fixed_ ? fmt::to_string(height_) : "auto";
    };
    if (shape == "box") {
      const double depth =
          thin_ ? largest_ * dice_.between(1, 4) : side() * dice_.between(0.8, 1.1);
      add("box", dim_ == 3 ? fmt::format("{},{},{}", width, depth, last(width * depth))
                           : fmt::format("{},{}", width, last(width)));
      const std::string axes = dim_ == 3 ? dice_.one_of({"none", "none", "x", "xy", "xyz"})
                                         : dice_.one_of({"none", "none", "x", "xy"});
      add("periodic", thin_ || (state_ == "settled" && std::ssize(axes) == dim_) ? "none" : axes);
    } else if (shape == "cylinder") {
      add("cylinder", fmt::format("{},{}", width, last(std::numbers::pi / 4 * width * width)));
      if (state_ != "settled" && dice_.chance(0.2)) add("periodic", "z");
    } else if (shape == "sphere") {
      height_ = std::pow(volume / grain_volume(1, dim_), 1.0 / dim_);
      add("sphere", height_);
    } else if (shape == "mesh") {
      add("mesh", scratch_.write("vessel.obj", obj(draw_mesh(volume))).string());
    }
  }

  /// A can, a cup, a nozzle with an outlet that may be narrower than a grain, a flask with a waist,
  /// or a ball; some of them tilted.
  Mesh draw_mesh(double volume) {
    const double outlet = dice_.between(0, 0.15);
    const double cone = 1 / std::tan(dice_.between(0.26, 0.9));
    const std::vector<std::vector<Station>> outlines{
        {{0, 0}, {1, 0}, {1, 2}, {0, 2}},
        {{0, 0}, {0.6, 0}, {1.2, 2}, {0, 2}},
        {{0, 0}, {outlet, 0}, {1, cone}, {1, cone + 1}, {0, cone + 1}},
        {{0, 0}, {1.1, 0}, {0.8, 1}, {1.1, 2}, {0, 2}},
        {{0, 0}, {0.5, 0.13}, {0.87, 0.5}, {1, 1}, {0.87, 1.5}, {0.5, 1.87}, {0, 2}}};
    std::vector<Station> outline = outlines[static_cast<std::size_t>(dice_.between(0, 5))];
    const int sides = static_cast<int>(dice_.magnitude(4, 128));
    const double scale = std::cbrt(volume / revolved_volume(outline, sides));
    for (Station& station : outline) station = {scale * station.radius, scale * station.z};
    const double tilt = dice_.chance(0.3) ? dice_.between(0, 0.6) : 0;
    height_ = outline.back().z * std::cos(tilt);
    return rotated(revolved(outline, sides), {1, 0.3, 0}, tilt);
  }

  /// Half of the beds are as dense as a jammed one, or within a few hundredths of it.
  void draw_fraction() {
    if (!thin_ && dice_.chance(0.5)) {
      const double gap = dice_.chance(0.3) ? largest_ * dice_.magnitude(1e-4, 0.01) : 0;
      if (gap > 0) add("gap", gap);
      fraction_ = dice_.between(0.1, dim_ == 3 ? 0.4 : 0.62);
      return;
    }
    const bool is_exact = !fixed_ && dice_.chance(0.4);
    const double slack = is_exact ? 1e-9 : dice_.magnitude(0.003, 0.05);
    const Packing witness =
        generate(read(fmt::format("--state jammed --count {} --allow-scale {}", count_, fixed_)),
                 exec_)
            .packing;
    fraction_ = grains_volume(witness) / witness.container.volume() * (1 - slack);
    if (!fixed_) return;
    // The witness has scaled its grains, so the job takes those sizes, less the slack.
    const double scale = std::pow(1 - slack, 1.0 / dim_);
    std::string list;
    for (const Grain& grain : witness.grains)
      list += fmt::format("{:e}\n", 2 * scale * grain.radius);
    const std::size_t first = std::min(line_.find("--sizes"), line_.find("--diameter"));
    line_.replace(first, line_.find("--", first + 2) - first,
                  fmt::format("--diameters {} ", scratch_.write("sizes.txt", list).string()));
    fraction_ = 0;
  }

  void draw_amount() {
    if (state_ == "filled") return;
    if (state_ == "free") {
      if (fraction_ > 0) add("solid-fraction", fraction_);
      if (!fixed_) add("count", count_);
    } else if (state_ == "settled" && fixed_ && dice_.chance(0.4)) {
      add("fill-height", height_ * dice_.between(0.5, 0.7));
    } else if (state_ == "settled" || !fixed_) {
      add("count", count_);
    } else if (count_ < 250) {
      // With fewer grains, there may be no count that fills the container to 0.5%.
      add("allow-scale", "true");
      if (dice_.chance(0.5)) add("count", count_);
    }
  }

  /// From the soft grains of a quick simulation to steel, under 1 kPa to 1 MPa.
  void draw_material() {
    if (state_ != "stressed" && state_ != "settled") return;
    const double young = dice_.magnitude(1e7, 2e11);
    add("young", young);
    add("poisson", dice_.between(0.1, 0.45));
    const double stress = std::min(dice_.magnitude(1e3, 1e6), 2e-3 * young);
    if (state_ == "stressed") add("stress", stress * (dim_ == 2 ? 1e-3 * largest_ / 2 : 1));
  }

  void draw_friction() {
    add("friction", dice_.magnitude(0.05, 1.5));
    if (dice_.chance(0.4)) add("wall-friction", dice_.between(0, 0.6));
    // A single file has no range of densities.
    if (!thin_ && dice_.chance(0.4))
      add("relative-density", dice_.chance(0.2) ? 1 : dice_.between(0, 1));
  }

  Dice dice_;
  const Scratch& scratch_;
  lm::Executor& exec_;
  bool has_friction_;
  std::string line_;
  const int dim_ = dice_.chance(0.25) ? 2 : 3;
  const std::string state_ =
      has_friction_ ? dice_.one_of({"stressed", "settled"})
                    : dice_.one_of({"free", "free", "free", "jammed", "jammed", "dense", "filled",
                                    "stressed", "stressed", "settled", "settled"});
  /// A single file, or a slab of one or two layers.
  const bool thin_ = dice_.chance(0.15) && state_ != "filled";
  Index count_ = static_cast<Index>(dice_.magnitude(16, thin_ ? 100 : 400));
  double largest_ = dice_.magnitude(0.1, 50);
  double volume_ = 0;
  double height_ = 0;
  double fraction_ = 0;
  bool fixed_ = false;
};

}  // namespace

std::string feasible_job(int seed, const Scratch& scratch, lm::Executor& exec) {
  return FeasibleDraw(seed, scratch, exec, false).line();
}

std::string frictional_job(int seed, const Scratch& scratch, lm::Executor& exec) {
  return FeasibleDraw(seed, scratch, exec, true).line();
}

}  // namespace grainpack::test
