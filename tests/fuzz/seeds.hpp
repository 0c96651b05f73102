// Good inputs for each fuzz target. Some begin with a line of options: see targets.cpp.
#pragma once

#include <string>
#include <vector>

namespace grainpack::test {

std::vector<std::string> sieve_seeds();
std::vector<std::string> workbook_seeds();
std::vector<std::string> packing_seeds();
std::vector<std::string> vtk_seeds();
std::vector<std::string> checkpoint_seeds();
std::vector<std::string> sizes_seeds();
std::vector<std::string> job_seeds();
std::vector<std::string> mesh_seeds();
std::vector<std::string> shape_seeds();

}  // namespace grainpack::test
