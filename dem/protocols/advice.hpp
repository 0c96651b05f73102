// What to tell a user whose job cannot be packed. A user will run what is advised, so it has been
// run here first.
#pragma once

#include "dem/job/job.hpp"
#include "dem/model/errors.hpp"

namespace grainpack {

/// Runs a job, and says whether that gave a bed.
using TryJob = std::function<bool(const Job&)>;

struct Remedy {
  /// It follows the cause, and so starts with its punctuation.
  std::string text;
  Estimate estimate = {};
};

/// A failure for which `generate` seeks a remedy. It adds the text of that to the cause.
class Remediable : public Unreachable {
 public:
  using Advise = std::function<Remedy(const Job&, const TryJob&)>;

  Remediable(const std::string& cause, Advise adviser)
      : Unreachable(cause), advise(std::move(adviser)) {}

  Advise advise;
};

/// What a failed run has learnt, in solid fractions.
struct Capacity {
  double asked;
  /// What seemed to fit, and more than is likely to.
  double likely;
  double too_much;
};

/// Advises a solid fraction, or a count where that is what the job gives.
Remediable::Advise advise_less(Capacity capacity);
/// Advises a density for the layer at this place, which ended at another than was asked for.
Remediable::Advise advise_layer(std::size_t layer, double reached);
/// What is left to say of such a layer where no density has been run.
std::string layer_hint(bool ended_denser);
/// Advises `--allow-scale`.
Remedy advise_scaling(const Job& job, const TryJob& packs);

/// As a message prints it, to three decimals.
double in_thousandths(double number);
/// Advises this density for the bed or for one layer, in the decimals of a message.
Estimate estimate_of_density(double solid_fraction, std::optional<int> layer = {});

}  // namespace grainpack
