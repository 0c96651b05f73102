#include "tests/safety/wild_job.hpp"

#include <fmt/format.h>

#include "tests/safety/trials.hpp"
#include "tests/support/meshes.hpp"

namespace grainpack::test {
namespace {

/// Each draw is a statement of its own, since compilers differ in the order of arguments.
class JobDraw {
 public:
  JobDraw(int seed, const Scratch& scratch) : dice_(seed), scratch_(scratch) {
    add("seed", seed);
    add("dim", dim_);
    add("state", state_);
    add("unit", unit_);
    draw_sizes();
    draw_container();
    draw_amount();
    draw_load();
  }

  const std::string& line() const { return line_; }

 private:
  template <class Value>
  void add(const char* option, const Value& value) {
    line_ += fmt::format("--{} {} ", option, value);
  }

  void draw_sizes() {
    const std::string kind =
        dice_.one_of({"equal", "uniform", "loguniform", "lognormal", "classes", "list"});
    const double smallest = largest_ / dice_.magnitude(1, state_ == "filled" ? 5 : 30);
    if (state_ == "filled" || kind.ends_with("uniform")) {
      add("sizes",
          fmt::format("{}:{},{}", kind == "uniform" ? kind : "loguniform", smallest, largest_));
      typical_ = (smallest + largest_) / 2;
    } else if (kind == "lognormal") {
      add("sizes", fmt::format("lognormal:{},{}", typical_ /= 2, dice_.between(0, 0.5)));
    } else if (kind == "classes") {
      add("sizes", fmt::format("classes:{}=1,{}={}", smallest, largest_, dice_.magnitude(0.1, 9)));
    } else if (kind == "list") {
      std::string list;
      for (int k = 0; k < count_; ++k)
        list += fmt::format("{:e}\n", dice_.magnitude(smallest, largest_));
      add("diameters", scratch_.write("diameters.txt", list).string());
      listed_ = true;
    } else {
      add("diameter", largest_);
    }
  }

  /// About right for the count.
  double length() { return typical_ * std::pow(count_, 1.0 / dim_) * dice_.magnitude(0.8, 2); }

  void draw_container() {
    std::string shape = dice_.one_of({"none", "box", "box", "cylinder", "sphere", "mesh"});
    if (dim_ == 2 && (shape == "cylinder" || shape == "mesh")) shape = "sphere";
    if (shape == "none" && (state_ == "filled" || state_ == "settled")) shape = "box";
    const double width = length();
    const double depth = length();
    height_ = shape == "sphere" ? width : length();
    const bool stretches = shape == "box" || shape == "cylinder";
    fixed_ = shape != "none" && !(stretches && state_ != "filled" && dice_.chance(0.5));
    const std::string last = fixed_ ? fmt::to_string(height_) : "auto";
    if (shape == "box") {
      add("box", dim_ == 3 ? fmt::format("{},{},{}", width, depth, last)
                           : fmt::format("{},{}", width, last));
      add("periodic", dice_.one_of({"none", "none", "x", "xy", dim_ == 3 ? "xyz" : "y"}));
    } else if (shape == "cylinder") {
      add("cylinder", fmt::format("{},{}", width, last));
      if (dice_.chance(0.2)) add("periodic", "z");
    } else if (shape == "sphere") {
      add("sphere", width);
    } else if (shape == "mesh") {
      const Mesh cup = revolved({{0, 0}, {depth / 2, 0}, {width, height_}, {0, height_}}, 7);
      add("mesh", scratch_.write("cup.obj", obj(cup)).string());
    }
  }

  void draw_amount() {
    const bool counted = listed_ || (state_ != "filled" && (!fixed_ || dice_.chance(0.3)));
    if (counted) add("count", count_);
    if (state_ == "free") {
      if (!counted || !fixed_) add("solid-fraction", dice_.between(0.01, dim_ == 3 ? 0.68 : 0.87));
      if (dice_.chance(0.2)) add("gap", typical_ * dice_.magnitude(1e-4, 0.2));
      if (count_ < 40 && dice_.chance(0.2)) add("solver", "dense");
    } else if (state_ != "filled" && state_ != "settled" && fixed_) {
      if (counted || dice_.chance(0.7)) add("allow-scale", "true");
    }
    if (fixed_ && !counted && (state_ == "settled" || dice_.chance(0.15))) {
      add("fill-height", height_ * dice_.between(0.4, 1));
    }
  }

  /// The material suits the scale, or few of these jobs would be accepted.
  void draw_load() {
    const double metres = typical_ * (unit_ == "m" ? 1 : unit_ == "mm" ? 1e-3 : 1e-6);
    if (state_ == "stressed") add("stress", dice_.magnitude(1e2, 1e6) * (dim_ == 2 ? metres : 1));
    if (state_ == "settled") add("young", 3e5 * metres * dice_.magnitude(1e2, 1e7));
  }

  Dice dice_;
  const Scratch& scratch_;
  std::string line_;
  const int dim_ = dice_.chance(0.3) ? 2 : 3;
  const std::string state_ =
      dice_.one_of({"free", "free", "free", "jammed", "dense", "filled", "stressed", "settled"});
  const std::string unit_ = dice_.one_of({"m", "mm", "um"});
  const int count_ = static_cast<int>(dice_.magnitude(1, 300));
  const double largest_ = dice_.magnitude(1e-10, 1e10);
  double typical_ = largest_;
  double height_ = 0;
  bool listed_ = false;
  bool fixed_ = false;
};

}  // namespace

std::string wild_job(int seed, const Scratch& scratch) { return JobDraw(seed, scratch).line(); }

}  // namespace grainpack::test
