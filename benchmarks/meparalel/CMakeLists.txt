find_package(CLI11 REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)
set(BLA_VENDOR OpenBLAS)
find_package(BLAS REQUIRED)
include(${PROJECT_SOURCE_DIR}/cmake/Offload.cmake)

set(generated ${PROJECT_BINARY_DIR}/generated/benchmarks/meparalel)
configure_file(kernels/config.hpp.in ${generated}/kernels/config.hpp)

# Adds the .cu files that match as one unit, since nvcc takes seconds to start on each.
function(meparalel_device_sources target pattern)
  if(NOT GRAINPACK_HAS_CUDA)
    return()
  endif()
  file(GLOB sources CONFIGURE_DEPENDS ${pattern} ${ARGN})
  list(TRANSFORM sources REPLACE "(.+)" "#include \"\\1\"\n")
  string(JOIN "" unit ${sources})
  file(CONFIGURE OUTPUT ${generated}/${target}.cu CONTENT "${unit}" @ONLY)
  target_sources(${target} PRIVATE ${generated}/${target}.cu)
endfunction()

grainpack_library(meparalel_harness harness)
target_link_libraries(meparalel_harness PUBLIC meparalel_core lm_exec)

include(kernels/Kernels.cmake)

add_library(meparalel_studies STATIC
  calibrate/calibration.cpp calibrate/cpu_probes.cpp bench/comparison.cpp bench/effort.cpp
  report/calibration_report.cpp report/comparison_report.cpp report/figures.cpp report/json.cpp)
grainpack_configure(meparalel_studies)
target_link_libraries(meparalel_studies PUBLIC meparalel_kernels
  PRIVATE nlohmann_json::nlohmann_json)
meparalel_device_sources(meparalel_studies calibrate/*.cu)
if(GRAINPACK_HAS_CUDA)
  target_sources(meparalel_studies PRIVATE calibrate/gpu_calibration.cpp)
endif()

add_executable(meparalel cli/commands.cpp cli/main.cpp)
grainpack_configure(meparalel)
target_link_libraries(meparalel PRIVATE meparalel_studies CLI11::CLI11)
target_compile_definitions(meparalel PRIVATE GRAINPACK_VERSION="${PROJECT_VERSION}")

# Nothing in these is timed, and they compile in half the time without optimisation.
file(GLOB untimed bench/*.cpp calibrate/*calibration.cpp cli/*.cpp report/*.cpp)
set_source_files_properties(${untimed} PROPERTIES COMPILE_OPTIONS -O0)
