// What each programming model gains, against the code that it takes.
#pragma once

#include "analysis/bench/comparison.hpp"
#include "analysis/core/plot.hpp"

namespace meparalel {

/// One kernel at its last size, or the mean of several: geometric for the speed-ups.
struct Payoff {
  double changed_lines = 0;
  double speedup = 1;
  double speedup_with_copies = 1;
};

struct ModelPayoff {
  Model model = Model::serial;
  std::vector<Payoff> kernels;
  Payoff mean;
};

/// The models that ran, over the kernels that all of them got right, so that the means compare.
/// Both lists are empty if there is nothing to set against serial.
struct Payoffs {
  std::vector<std::string_view> kernels;
  std::vector<ModelPayoff> models;
};

Payoffs payoffs_of(const Comparison& comparison);

/// As it is written in prose: "OpenMP target".
std::string_view title_of(Model model);
/// Every chart gives a model the same colour and marker.
Series series_of(Model model);

/// Gives the page its result and its first figure.
void show_payoffs(Page& page, const Payoffs& payoffs);

}  // namespace meparalel
