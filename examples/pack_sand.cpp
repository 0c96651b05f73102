// Packs a sand from its sieve data, and writes sand.vtp.
#include <iostream>

#include "dem/packer.hpp"

int main() try {
  const grainpack::SieveTable curve{.sizes = {0.075, 0.106, 0.150, 0.212, 0.300, 0.425},
                                    .shares = {0, 2.0, 13.6, 60.0, 96.2, 100}};
  const grainpack::Specimen bed =
      grainpack::pack({{"sieve", curve}, {"unit", "mm"}, {"count", 2000}, {"porosity", 0.38}});
  bed.save("sand.vtp");
  std::cout << bed.count() << " grains, the largest of radius " << bed.radii().front() << " "
            << bed.unit() << "\n";
} catch (const std::runtime_error& error) {
  std::cerr << error.what() << "\n";
  return 1;
}
