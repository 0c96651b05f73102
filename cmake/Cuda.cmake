# Enables CUDA where a toolkit exists, and sets GRAINPACK_HAS_CUDA.
set(GRAINPACK_HAS_CUDA OFF)
if(GRAINPACK_CUDA)
  # NVIDIA's installers leave nvcc off the PATH; this search knows their folders.
  find_package(CUDAToolkit 12 QUIET)
  if(CUDAToolkit_FOUND AND CUDAToolkit_NVCC_EXECUTABLE)
    set(GRAINPACK_HAS_CUDA ON)
  endif()
endif()

if(NOT GRAINPACK_HAS_CUDA)
  message(STATUS "CUDA is off, or no toolkit of version 12 or later was found: CPU back ends only")
  return()
endif()

if(GRAINPACK_CUDA_ARCH)
  set(CMAKE_CUDA_ARCHITECTURES ${GRAINPACK_CUDA_ARCH})
else()
  # Turing, Ampere (its code runs on Ada too) and Hopper. Later GPUs compile Hopper's PTX.
  set(CMAKE_CUDA_ARCHITECTURES 75-real 80-real 90)
endif()
if(NOT CMAKE_CUDA_COMPILER)
  set(CMAKE_CUDA_COMPILER ${CUDAToolkit_NVCC_EXECUTABLE})
endif()
# The programs must start on a machine that has no CUDA libraries.
set(CMAKE_CUDA_RUNTIME_LIBRARY Static)
enable_language(CUDA)
if(CMAKE_VERSION VERSION_LESS 3.25.2)
  # These versions do not know that nvcc has C++20.
  set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
  set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
endif()
set(CMAKE_CUDA_STANDARD 20)
set(CMAKE_CUDA_STANDARD_REQUIRED ON)
message(STATUS "CUDA ${CUDAToolkit_VERSION} for architectures ${CMAKE_CUDA_ARCHITECTURES}")
