string(REPLACE GNU GCC compilers "${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}")
if(GRAINPACK_HAS_CUDA)
  string(APPEND compilers ", CUDA ${CMAKE_CUDA_COMPILER_VERSION}")
endif()
configure_file(core/version.hpp.in ${PROJECT_BINARY_DIR}/generated/analysis/core/version.hpp)
grainpack_library(meparalel_core core)
target_link_libraries(meparalel_core PUBLIC lm_trace fmt::fmt PRIVATE nlohmann_json::nlohmann_json)

grainpack_library(meparalel_profiler profiler)
target_link_libraries(meparalel_profiler PUBLIC meparalel_core
  PRIVATE lm_exec nlohmann_json::nlohmann_json)

# The records and the range profiler are those of CUDA 13.
if(GRAINPACK_HAS_CUDA AND CUDAToolkit_VERSION_MAJOR GREATER_EQUAL 13 AND TARGET CUDA::cupti)
  find_library(CUPTI_CHECKPOINT_LIBRARY checkpoint REQUIRED
    HINTS ${CUDAToolkit_LIBRARY_DIR} ${CUDAToolkit_LIBRARY_ROOT}/extras/CUPTI/lib64)
  # From libdw-dev, for the line tables of cubins.
  find_library(DW_LIBRARY dw REQUIRED)
  find_library(ELF_LIBRARY elf REQUIRED)
  grainpack_library(meparalel_code cupti/code)
  target_link_libraries(meparalel_code PUBLIC meparalel_core PRIVATE ${DW_LIBRARY} ${ELF_LIBRARY})
  add_library(meparalel_cupti MODULE)
  grainpack_unit(meparalel_cupti cpp cupti/*.cpp)
  grainpack_configure(meparalel_cupti)
  target_link_libraries(meparalel_cupti PRIVATE meparalel_code CUDA::cupti CUDA::cuda_driver
    ${CUPTI_CHECKPOINT_LIBRARY}     nlohmann_json::nlohmann_json)
  add_dependencies(meparalel_profiler meparalel_cupti)
endif()

grainpack_library(meparalel_harness harness)
target_link_libraries(meparalel_harness PUBLIC meparalel_core lm_exec)

add_library(meparalel_probes STATIC calibrate/cpu_probes.cpp)
grainpack_configure(meparalel_probes)
target_link_libraries(meparalel_probes PUBLIC meparalel_harness)
set(calibration calibrate/calibration.cpp)
if(GRAINPACK_HAS_CUDA)
  grainpack_unit(meparalel_probes cu calibrate/*.cu)
  list(APPEND calibration calibrate/gpu_calibration.cpp)
endif()
grainpack_unit(meparalel_probes cpp ${calibration})

add_library(meparalel_roofs MODULE calibrate/roofs_module.cpp)
grainpack_configure(meparalel_roofs)
target_link_libraries(meparalel_roofs PRIVATE meparalel_probes)
add_dependencies(meparalel_profiler meparalel_roofs)

# The library needs only that module.
if(NOT GRAINPACK_PROGRAMS)
  return()
endif()

find_package(CLI11 REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)
set(BLA_VENDOR OpenBLAS)
find_package(BLAS REQUIRED)
include(${PROJECT_SOURCE_DIR}/cmake/Offload.cmake)

set(generated ${PROJECT_BINARY_DIR}/generated/analysis)
configure_file(kernels/config.hpp.in ${generated}/kernels/config.hpp)
include(kernels/Kernels.cmake)

add_library(meparalel_studies STATIC)
grainpack_unit(meparalel_studies cpp bench/*.cpp characterize/*.cpp report/*.cpp)
grainpack_configure(meparalel_studies)
target_link_libraries(meparalel_studies PUBLIC meparalel_kernels meparalel_probes meparalel_profiler
  PRIVATE nlohmann_json::nlohmann_json)

add_executable(meparalel)
grainpack_unit(meparalel cpp cli/*.cpp)
grainpack_configure(meparalel)
target_link_libraries(meparalel PRIVATE meparalel_studies meparalel_profiler CLI11::CLI11)
target_compile_definitions(meparalel PRIVATE GRAINPACK_VERSION="${PROJECT_VERSION}")

# No timed loop is in these two, and they compile in half the time without optimisation.
target_compile_options(meparalel_studies PRIVATE -O0)
target_compile_options(meparalel PRIVATE -O0)
