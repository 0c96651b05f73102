#include "analysis/core/map/components.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace meparalel {
namespace {

void centre_columns(Matrix& rows) {
  for (std::size_t column = 0; column < rows.front().size(); ++column) {
    double sum = 0;
    int count = 0;
    for (const auto& row : rows) {
      if (!std::isfinite(row[column])) continue;
      sum += row[column];
      count += 1;
    }
    for (auto& row : rows) row[column] = std::isfinite(row[column]) ? row[column] - sum / count : 0;
  }
}

double dot_product(const std::vector<double>& a, const std::vector<double>& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

void turn(std::vector<double>& a, std::vector<double>& b, double angle) {
  const double cosine = std::cos(angle);
  const double sine = std::sin(angle);
  for (std::size_t k = 0; k < a.size(); ++k) {
    const double first = a[k];
    a[k] = cosine * first + sine * b[k];
    b[k] = cosine * b[k] - sine * first;
  }
}

/// Hestenes' method: turns pairs of axes until their scores are uncorrelated.
void decorrelate(std::vector<Component>& axes, double negligible) {
  constexpr int most_sweeps = 50;
  bool turned = true;
  for (int sweep = 0; turned && sweep < most_sweeps; ++sweep) {
    turned = false;
    for (auto a = axes.begin(); a != axes.end(); ++a) {
      for (auto b = a + 1; b != axes.end(); ++b) {
        const double shared = dot_product(a->scores, b->scores);
        if (std::abs(shared) <= negligible) continue;
        const double excess = dot_product(a->scores, a->scores) - dot_product(b->scores, b->scores);
        const double angle = std::atan2(2 * shared, excess) / 2;
        turn(a->scores, b->scores, angle);
        turn(a->weights, b->weights, angle);
        turned = true;
      }
    }
  }
}

void make_greatest_weight_positive(Component& axis) {
  if (std::ranges::max(axis.weights, {}, [](double w) { return std::abs(w); }) > 0) return;
  for (double& weight : axis.weights) weight = -weight;
  for (double& score : axis.scores) score = -score;
}

}  // namespace

std::vector<Component> principal_components(Matrix rows) {
  if (rows.empty()) return {};
  centre_columns(rows);
  std::vector<Component> axes(rows.front().size());
  double squares = 0;
  for (std::size_t k = 0; k < axes.size(); ++k) {
    axes[k].weights.resize(axes.size());
    axes[k].weights[k] = 1;
    for (const auto& row : rows) axes[k].scores.push_back(row[k]);
    squares += dot_product(axes[k].scores, axes[k].scores);
  }
  // Centring equal rows leaves only rounding errors.
  if (squares < 1e-24) return {};
  decorrelate(axes, 1e-15 * squares);
  for (Component& axis : axes) {
    axis.share = dot_product(axis.scores, axis.scores) / squares;
    make_greatest_weight_positive(axis);
  }
  std::erase_if(axes, [](const Component& axis) { return axis.share < 1e-12; });
  std::ranges::stable_sort(axes, std::greater(), &Component::share);
  return axes;
}

}  // namespace meparalel
