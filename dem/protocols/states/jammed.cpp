// Hard grains that just hold each other: the limit of a soft bed as its load goes to zero (O'Hern,
// Silbert, Liu and Nagel, 2003).
#include "dem/protocols/compression.hpp"

namespace grainpack {

StateRecipe jammed_recipe() {
  return {[](const RunContext& context) -> Protocol {
    return {jamming_stages(open_contacts), stress_controller(context.job.fit == Fit::last_length)};
  }};
}

}  // namespace grainpack
