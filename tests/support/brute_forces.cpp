#include "tests/support/brute_forces.hpp"

#include <numbers>
#include <utility>

#include "dem/mesh/cavity.hpp"
#include "tests/support/meshes.hpp"

namespace grainpack::test {
namespace {

struct Touch {
  /// Towards the grain's centre.
  Vec3 normal;
  double overlap;
  /// 0 for a wall.
  double other_radius = 0;
  bool is_facet = false;
  /// Null for a wall.
  const Grain* other = nullptr;
};

void touch_grains(const Packing& packing, const Grain& grain, double gap,
                  std::vector<Touch>& touches) {
  const Domain& box = packing.container.bounds;
  const Vec3 period = box.extent();
  for (const Grain& other : packing.grains) {
    const double span = grain.radius + other.radius;
    const double reach = (1 + gap) * span;
    std::vector<Vec3> images{grain.position - other.position};
    for (int axis = 0; axis < 3 && !images.empty(); ++axis) {
      for (const Vec3 image : std::exchange(images, {})) {
        for (int lap = box.periodic[axis] ? -1 : 0; lap <= (box.periodic[axis] ? 1 : 0); ++lap) {
          if (std::abs(image[axis] + lap * period[axis]) < reach)
            images.push_back(image + lap * period[axis] * unit_vector(axis));
        }
      }
    }
    for (const Vec3 apart : images) {
      if (&other != &grain && norm(apart) < reach)
        touches.push_back(
            {(1 / norm(apart)) * apart, span - norm(apart), other.radius, false, &other});
    }
  }
}

void touch_facets(const Mesh& mesh, const Grain& grain, double reach, std::vector<Touch>& touches) {
  for (const Triangle& facet : mesh) {
    const double distance = brute_distance(facet, grain.position);
    if (distance >= reach) continue;
    const double step = 1e-5 * grain.radius;
    Vec3 slope;
    for (int axis = 0; axis < 3; ++axis) {
      slope[axis] = brute_distance(facet, grain.position + step * unit_vector(axis)) -
                    brute_distance(facet, grain.position - step * unit_vector(axis));
    }
    touches.push_back({(1 / norm(slope)) * slope, grain.radius - distance, 0, true});
  }
}

std::vector<Touch> touches_of(const Packing& packing, const Grain& grain, double gap) {
  const Container& container = packing.container;
  const Domain& box = container.bounds;
  const double reach = (1 + 2 * gap) * grain.radius;
  std::vector<Touch> touches;
  touch_grains(packing, grain, gap, touches);
  const auto touch_wall = [&](Vec3 normal, double distance) {
    if (distance < reach) touches.push_back({normal, grain.radius - distance});
  };
  const Vec3 p = grain.position;
  if (container.fill_height && packing.state != State::settled) {
    const int up = container.up;
    if (*container.fill_height < box.extent()[up])
      touch_wall(-1 * unit_vector(up), box.low[up] + *container.fill_height - p[up]);
  }
  if (container.cavity) {
    touch_facets(container.cavity->walls, grain, reach, touches);
    return touches;
  }
  const int round = container.round_axes();
  for (int axis = round; axis < box.dim; ++axis) {
    if (box.periodic[axis]) continue;
    touch_wall(unit_vector(axis), p[axis] - box.low[axis]);
    touch_wall(-1 * unit_vector(axis), box.high[axis] - p[axis]);
  }
  const Vec3 out{p.x, p.y, round == 3 ? p.z : 0};
  if (round > 0 && norm(out) > 0) touch_wall((-1 / norm(out)) * out, box.high.x - norm(out));
  return touches;
}

/// The share of its own force that each touch has. For facets, this is the rule of docs/meshes.md,
/// found by raising one load at a time.
std::vector<double> shares_of(const std::vector<Touch>& touches) {
  std::vector<double> shares(touches.size(), 1);
  std::vector<std::size_t> facets;
  std::vector<double> roots;
  for (std::size_t k = 0; k < touches.size(); ++k) {
    if (!touches[k].is_facet) continue;
    facets.push_back(k);
    roots.push_back(std::pow(touches[k].overlap, 1.25));
  }
  std::vector<double> loads(facets.size());
  std::vector<double> unborne = roots;
  for (int sweep = 0, changes = 1; sweep < 20'000 && changes > 0; ++sweep) {
    changes = 0;
    for (std::size_t j = 0; j < facets.size(); ++j) {
      const double change = std::max(unborne[j], -loads[j]);
      if (std::abs(change) < 1e-9 * roots[j]) continue;
      ++changes;
      loads[j] += change;
      for (std::size_t k = 0; k < facets.size(); ++k) {
        const double cosine = dot(touches[facets[j]].normal, touches[facets[k]].normal);
        unborne[k] -= change * cosine * cosine * (1 + cosine) / 2;
      }
    }
  }
  for (std::size_t j = 0; j < facets.size(); ++j) shares[facets[j]] = loads[j] / roots[j];
  return shares;
}

/// Whether some pushes along the normals cancel a unit weight to a twentieth. Tries every set of up
/// to three of them.
bool can_carry(const std::vector<Touch>& touches, Vec3 up) {
  for (std::size_t i = 0; i < touches.size(); ++i) {
    const Vec3 a = touches[i].normal;
    if (norm(a - up) < 0.05) return true;
    for (std::size_t j = 0; j < i; ++j) {
      const Vec3 b = touches[j].normal;
      const Vec3 across = cross(a, b);
      if (dot(cross(a, up), across) > 0 && dot(cross(up, b), across) > 0 &&
          std::abs(dot(up, across)) < 0.05 * norm(across))
        return true;
      for (std::size_t k = 0; k < j; ++k) {
        const Vec3 c = touches[k].normal;
        const double turn = dot(across, c);
        if (turn * dot(up, across) > 0 && turn * dot(up, cross(b, c)) > 0 &&
            turn * dot(up, cross(c, a)) > 0)
          return true;
      }
    }
  }
  return false;
}

/// The tangential force on a grain over the normal one, as it is listed.
Vec3 listed_share(const Packing& packing, const Grain& grain, const Touch& touch) {
  const auto own = static_cast<std::uint32_t>(&grain - packing.grains.data());
  const auto other = touch.other != nullptr
                         ? static_cast<std::uint32_t>(touch.other - packing.grains.data())
                         : own;
  const double sense = own <= other ? 1 : -1;
  Vec3 share;
  double nearest = 0.01;
  for (const auto& [first, second, n, t] : packing.tractions) {
    if (first != std::min(own, other) || second != std::max(own, other)) continue;
    const double off = norm(sense * Vec3{n[0], n[1], n[2]} - touch.normal);
    if (off < std::exchange(nearest, std::min(nearest, off)))
      share = sense * Vec3{t[0], t[1], t[2]};
  }
  return share;
}

}  // namespace

Equilibrium equilibrium_of(const Packing& packing, const Material& material) {
  const int dim = packing.container.bounds.dim;
  const double metres = packing.unit.metres();
  const double volume = packing.container.volume() * std::pow(metres, dim);
  const double modulus = material.young / (1 - material.poisson * material.poisson);
  const double gravity = packing.state == State::settled ? material.gravity : 0;
  const Vec3 up = unit_vector(packing.container.up);
  Equilibrium result;
  double contacts = 0;
  double pushes = 0;
  for (const Grain& grain : packing.grains) {
    const double r = grain.radius;
    const double weight =
        gravity * material.density * 4 / 3 * std::numbers::pi * std::pow(r * metres, 3);
    const std::vector<Touch> touches = touches_of(packing, grain, 0);
    const std::vector<double> shares = shares_of(touches);
    Vec3 net = -weight * up;
    Vec3 torque;
    double own_pushes = 0;
    for (std::size_t k = 0; k < touches.size(); ++k) {
      const auto& [normal, overlap, other, is_facet, other_grain] = touches[k];
      const double stiffness =
          other > 0 ? modulus / 2 * std::sqrt(r * other / (r + other)) : modulus * std::sqrt(r);
      const double force = shares[k] * 4 / 3 * stiffness * std::pow(overlap, 1.5) * metres * metres;
      if (force == 0) continue;
      const double share = other > 0 ? 0.5 : 1;
      const Vec3 held = force * listed_share(packing, grain, touches[k]);
      net = net + force * normal + held;
      torque = torque + cross((overlap / 2 - r) * normal, held);
      const Friction friction = friction_of(material, packing.state);
      if (held != Vec3{})
        result.most_mobilized = std::max(
            result.most_mobilized,
            norm(held) / force / (other > 0 ? friction.between_grains : friction.at_walls));
      for (int axis = 0; axis < dim; ++axis)
        result.stresses[axis] += share * (force * normal + held)[axis] * normal[axis] *
                                 (r + other - overlap) * metres / volume;
      result.frictional_support += other > 0 ? 0 : dot(held, up);
      own_pushes += force;
      result.mean_stress += share * force * (r + other - overlap) * metres / dim / volume;
      result.support += other > 0 ? 0 : dot(force * normal + held, up);
      pushes += share * force;
      contacts += share;
    }
    result.unbalanced += norm(net) / packing.count();
    result.unbalanced_torque += norm(torque) / r / packing.count();
    const bool in_chain = own_pushes > 5 * (weight + norm(net));
    const bool is_held =
        packing.has_friction && norm(net) + norm(torque) / r < weight / 2 + own_pushes / 5;
    if (weight > 0 && !in_chain && !is_held && !can_carry(touches, up)) ++result.unsupported;
  }
  result.unbalanced /= pushes / contacts;
  result.unbalanced_torque /= pushes / contacts;
  return result;
}

double share_in_contact(const Packing& packing, double gap) {
  double solids = 0;
  double held = 0;
  for (const Grain& grain : packing.grains) {
    const std::vector<Touch> touches = touches_of(packing, grain, gap);
    const double volume = std::pow(grain.radius, packing.container.bounds.dim);
    solids += volume;
    if (touches.size() >= 2 && touches.front().other_radius > 0) held += volume;
  }
  return held / solids;
}

}  // namespace grainpack::test
