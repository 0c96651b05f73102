// The hooks through which an analysis layer watches a computation.
#pragma once

#include <string_view>

namespace lm {

/// The least that a stage must do, as its author counts it.
struct Work {
  double bytes = 0;
  double flops = 0;
};

/// The stages of a packing run. They never nest, so their times add up.
namespace stage {
inline constexpr std::string_view setup = "setup";
inline constexpr std::string_view read = "read";
inline constexpr std::string_view start = "start";
inline constexpr std::string_view neighbors = "neighbors";
inline constexpr std::string_view linearize = "linearize";
inline constexpr std::string_view step = "step";
inline constexpr std::string_view normal_matrix = "normal_matrix";
inline constexpr std::string_view factor = "factor";
inline constexpr std::string_view update = "update";
inline constexpr std::string_view measure = "measure";
inline constexpr std::string_view write = "write";
}  // namespace stage

class Observer {
 public:
  virtual ~Observer() = default;
  virtual void begin(std::string_view stage) = 0;
  /// Device work that the stage launched may still be running.
  virtual void end(std::string_view stage, const Work& work) noexcept = 0;
  /// A minimiser has ended an iteration.
  virtual void iterated(double /*cost*/, bool /*accepted*/, int /*inner_iterations*/) {}
  /// After an iteration: the quantity that ends the minimisation, which it does at or under `goal`.
  virtual void approached(std::string_view /*quantity*/, double /*value*/, double /*goal*/) {}
};

/// Pairs each `begin` with its `end`. The observer may be null.
class ScopedStage {
 public:
  ScopedStage(Observer* observer, std::string_view name, const Work& work = {});
  ScopedStage(const ScopedStage&) = delete;
  ScopedStage& operator=(const ScopedStage&) = delete;
  ~ScopedStage();

  /// Declares work whose amount was not known at the start.
  void add(const Work& work);

 private:
  Observer* observer_;
  std::string_view name_;
  Work work_;
};

}  // namespace lm
