#include "dem/packing/loaded/press.hpp"

#include "dem/packing/loaded/trade.hpp"

namespace grainpack {

Press::Press(Attempt& attempt, double first_strain)
    : Relaxation(attempt,
                 sparse_loaded_model(attempt.bed(), {.hertz = attempt.shop().job.stress.has_value(),
                                                     .strain = first_strain})) {}

double Press::final_strain() const {
  const Job& job = attempt().shop().job;
  Bed& bed = attempt().bed();
  double stress = job.stress.value() / hertz_factor(job.material);
  if (bed.dim() == 2) {
    // A force per length depends on the scale, and a fitted square is scaled at the end.
    stress *= (job.fit == Fit::all_lengths ? common_size_factor(bed) : 1) / job.unit.metres();
  }
  const double virial =
      bed.dim() * attempt().container().volume() * stress * bed.residuals().weight_per_radius;
  return std::pow(virial / balance().unit_virial, 2.0 / 3);
}

double Press::wanted_virial() const {
  return balance().unit_virial * std::pow(strain(), loading().hertz ? 1.5 : 1);
}

bool Press::on_target() const {
  return std::abs(balance().virial / wanted_virial() - 1) < (holding_ ? 1e-3 : 0.1);
}

void Press::adjust() {
  if (holding_) loading().strain = final_strain();
  // The contacts that there are now give too small a stiffness while the bed is still loose.
  const double wanted = wanted_virial();
  const double stiffness = std::max(balance().stiffness, wanted / strain());
  const double swelling = std::clamp((wanted - balance().virial) / stiffness, -0.02, 0.02);
  Bed& bed = attempt().bed();
  if (attempt().shop().job.fit == Fit::last_length) {
    bed.scale(1, 1 - bed.dim() * swelling);
  } else {
    bed.scale(1 + swelling);
  }
}

}  // namespace grainpack
