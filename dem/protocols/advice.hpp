// What to tell a user whose job cannot be packed. A user will run what is advised, so it has been
// run here first.
#pragma once

#include "dem/job/job.hpp"
#include "dem/model/errors.hpp"

namespace grainpack {

/// Runs a job, and says whether that gave a bed.
using TryJob = std::function<bool(const Job&)>;

/// A failure for which `generate` seeks a remedy. It adds the text of that to the cause.
class Remediable : public Unreachable {
 public:
  using Advise = std::function<std::string(const Job&, const TryJob&)>;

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
/// Advises `--allow-scale`.
std::string advise_scaling(const Job& job, const TryJob& packs);

}  // namespace grainpack
