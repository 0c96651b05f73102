# Looks for GCC's offload compiler for NVIDIA GPUs, and sets GRAINPACK_HAS_OFFLOAD and its flags.
option(GRAINPACK_OFFLOAD "Build the OpenMP target and OpenACC benchmarks if GCC can" ON)

# CUDA 13's assembler refuses GCC's default of sm_35. The driver compiles Turing's for later GPUs.
set(GRAINPACK_OFFLOAD_FLAGS -foffload=nvptx-none -foffload-options=nvptx-none=-misa=sm_75)

set(GRAINPACK_HAS_OFFLOAD OFF)
if(GRAINPACK_OFFLOAD)
  include(CheckCXXSourceCompiles)
  include(CMakePushCheckState)
  cmake_push_check_state(RESET)
  string(JOIN " " CMAKE_REQUIRED_FLAGS -fopenmp ${GRAINPACK_OFFLOAD_FLAGS})
  # The compiler may have been installed or removed since the last look.
  unset(GRAINPACK_OFFLOAD_LINKS CACHE)
  check_cxx_source_compiles([[
    int main() {
      int status = 1;
    #pragma omp target map(from : status)
      status = 0;
      return status;
    }]] GRAINPACK_OFFLOAD_LINKS)
  cmake_pop_check_state()
  if(GRAINPACK_OFFLOAD_LINKS)
    set(GRAINPACK_HAS_OFFLOAD ON)
  endif()
endif()

if(NOT GRAINPACK_HAS_OFFLOAD)
  message(STATUS "No offload compiler is in use: no OpenMP target or OpenACC benchmarks")
endif()
