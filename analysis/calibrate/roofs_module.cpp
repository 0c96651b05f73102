// Measures one roof for a profile, in a module, as most profiles find theirs in the cache.
#include "analysis/calibrate/calibration.hpp"

void meparalel_measure_roof(int threads, meparalel::Roof* roof) {
  *roof = meparalel::measure_one_roofline(threads).roof();
}
