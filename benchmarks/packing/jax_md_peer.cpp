#include <fmt/format.h>

#include <fstream>

#include "benchmarks/packing/peers.hpp"
#include "lm_optimizer/platform/process.hpp"

namespace grainpack {

std::optional<PeerResult> pack_with_jax_md(Index count, double solid_fraction,
                                           const std::filesystem::path& folder) {
  const double side = std::cbrt(count * grain_volume(1, 3) / solid_fraction);
  const std::filesystem::path file = folder / "jax_md.txt";
  const char* script = GRAINPACK_SOURCE_DIR "/benchmarks/packing/jax_md_peer.py";
  const int status = lm::run_process(
      {{"env", "python3", script, fmt::to_string(count), fmt::to_string(side), file}});
  if (status == status_if_missing) return std::nullopt;
  std::ifstream numbers(file);
  double seconds = 0;
  if (status != 0 || !(numbers >> seconds)) throw std::runtime_error("JAX-MD failed");
  return PeerResult{read_unit_spheres(numbers, count, side), seconds};
}

}  // namespace grainpack
