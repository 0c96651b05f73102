#pragma once

namespace lm {

/// The damping factor, steered by the gain ratio: the actual over the predicted fall in cost.
/// This is Nielsen's rule, which is smooth in the gain and doubles its pace while steps fail.
class Damping {
 public:
  Damping(double initial, double least) : value_(initial), least_(least) {}

  double value() const { return value_; }
  void accept(double gain);
  void reject();

 private:
  double value_;
  double least_;
  double growth_ = 2;
};

}  // namespace lm
