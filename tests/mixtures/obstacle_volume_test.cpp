// Volumes against closed forms, and against lines of sight through random scenes.
#include <random>

#include "dem/options/read_job.hpp"
#include "tests/mixtures/mixed_beds.hpp"
#include "tests/support/meshes.hpp"

namespace grainpack::test {
namespace {

class ObstacleVolume : public testing::Test, public JobFiles {
 protected:
  Container container_of(const std::string& job) const {
    return read_job(settings_of(job), [](const auto&) {}).container;
  }
  double taken(const std::string& job) const {
    const Container container = container_of(job);
    return container.gross_volume() - container.volume();
  }
};

/// Of two balls whose centres are so far apart.
double lens(double a, double b, double apart) {
  const double depth = a + b - apart;
  return pi * depth * depth * (apart * apart + 2 * apart * (a + b) - 3 * (a - b) * (a - b)) /
         (12 * apart);
}

TEST_F(ObstacleVolume, IsExactWhereOneCrossesAWallOrAnother) {
  const std::string box = "box = [10, 10, 10];obstacle = ";
  const double segment = 4 * std::acos(0.5) - std::sqrt(3.0);
  const std::pair<std::string, double> cases[]{
      {box + "'sphere:4,5,5,5'", ball(2)},
      {box + "'sphere:4,2,2,2'", ball(2)},
      {box + "'sphere:4,1,5,5'", ball(2) - cap(2, 1)},
      {box + "'sphere:4,5,1.999,5'", ball(2) - cap(2, 0.001)},
      {box + "'sphere:4,0,10,0'", ball(2) / 8},
      {box + "'sphere:4,5,5,5';fill-height = 5.5", cap(2, 2.5)},
      {box + "'sphere:4,5,5,5';fill-height = 5.5;up = 'x'", cap(2, 2.5)},
      {box + "'cylinder:4,1,5'", 10 * (4 * pi - segment)},
      {box + "['sphere:4,4,4,4', 'sphere:3,5,6,6']", ball(2) + ball(1.5) - lens(2, 1.5, 3)},
      {box + "['sphere:4,3,3,3', 'sphere:2.02,4,5,5']", ball(2) + ball(1.01) - lens(2, 1.01, 3)},
      {box + "['sphere:4,5,5,5', 'sphere:4,5,5,5', 'sphere:1,5,5,6']", ball(2)},
      // A bore leaves a napkin ring, and one through the centre leaves Viviani's solid.
      {box + "['cylinder:2,5,5', 'sphere:6,5,5,5']", 10 * pi + ball(std::sqrt(8.0))},
      {box + "['cylinder:3,6.5,5', 'sphere:6,5,5,5']",
       22.5 * pi + ball(3) - 27 * (2 * pi / 3 - 8.0 / 9)},
      {box + "['box:-1,2,2,4,4,4', 'box:6,6,6,3,3,3']", 16 + 27 - 1},
      {box + "['box:1,1,1,5,5,5', 'sphere:2,5,5,3']", 64 + 0.75 * ball(1)},
      {box + "['sphere:6,0.3,9.9,21', 'box:-5,4,4,20,6,6'];periodic = 'xyz'", ball(3) + 40},
      {"sphere = 10;obstacle = 'sphere:4,3,0,4'", lens(5, 2, 5)},
      {"cylinder = [10, 4];obstacle = 'box:0,0,1,9,9,3'", 25 * pi / 2},
      {"annulus = [10, 4, 3]", 12 * pi},
      {"annulus = [10, 4, 3];obstacle = 'box:0,-9,0,9,9,3'", 12 * pi + 31.5 * pi},
      {"box = [10, 10];obstacle = ['sphere:4,1,5', 'box:8,8,12,9']", 4 * pi - segment + 2},
      {"box = [10, 10, 10];origin = [100, 0, -5];obstacle = 'sphere:4,101,5,0'",
       ball(2) - cap(2, 1)},
  };
  for (const auto& [job, volume] : cases) EXPECT_NEAR(taken(job), volume, 1e-9 * volume) << job;
}

TEST_F(ObstacleVolume, CountsEachPartOfAMeshAndOnlyWhatIsInside) {
  files.write("parts.stl",
              ascii_stl(joined({box({1, 1, 1}, {3, 3, 3}), box({6, 6, -2}, {9, 8, 4})})));
  files.write("tube.obj", obj(moved(tube(1, -1, 11, 6), {5, 5, 0})));
  files.write("cube.stl", ascii_stl(rotated(box({-5, -5, 0}, {5, 5, 10}), {0, 0, 1}, 0.3)));
  EXPECT_NEAR(taken("box = [10, 10, 10];obstacle = 'parts.stl'"), 8 + 24, 1e-6);
  EXPECT_NEAR(taken("box = [10, 10, 10];obstacle = 'tube.obj'"), 15 * std::sqrt(3.0), 1e-6);
  EXPECT_NEAR(taken("box = [10, 10, 10];obstacle = ['sphere:2,3,3,3', 'parts.stl']"),
              32 + 7 * ball(1) / 8, 1e-5);
  EXPECT_NEAR(taken("mesh = 'cube.stl';obstacle = ['cylinder:2,0,0', 'sphere:2,3,0,10']"),
              10 * pi + ball(1) / 2, 1e-5);
}

TEST_F(ObstacleVolume, AgreesWithLinesThroughRandomScenes) {
  std::mt19937 random(5);
  const auto between = [&](double low, double high) {
    return std::uniform_real_distribution(low, high)(random);
  };
  for (int scene = 0; scene < 4; ++scene) {
    std::vector<Grain> balls(7);
    std::string job = "cylinder = [10, 6];obstacle = [";
    for (auto& [at, r] : balls) {
      at = {between(-4, 4), between(-4, 4), between(0, 6)};
      job += fmt::format("'sphere:{},{},{},{}',", 2 * (r = between(1, 2.5)), at.x, at.y, at.z);
    }
    // Upright lines, on rings of equal area.
    constexpr int steps = 300;
    double length = 0;
    for (int k = 0; k < steps * steps; ++k) {
      const double out = 5 * std::sqrt((k + 0.5) / (steps * steps));
      const double angle = 2.399963229728653 * k;
      std::vector<std::pair<double, double>> chords;
      for (const auto& [at, r] : balls) {
        const double off = std::hypot(out * std::cos(angle) - at.x, out * std::sin(angle) - at.y);
        if (off < r)
          chords.emplace_back(at.z - std::sqrt(r * r - off * off),
                              at.z + std::sqrt(r * r - off * off));
      }
      std::ranges::sort(chords);
      double reached = 0;
      for (const auto& [low, high] : chords) {
        length += std::max(std::min(high, 6.0) - std::max(low, reached), 0.0);
        reached = std::max(reached, high);
      }
    }
    const double volume = 25 * pi * length / (steps * steps);
    EXPECT_NEAR(taken(job + "]"), volume, 5e-4 * volume) << job;
  }
}

}  // namespace
}  // namespace grainpack::test
