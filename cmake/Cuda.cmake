# Enables CUDA where a toolkit can build the kernels, and sets GRAINPACK_HAS_CUDA.
set(GRAINPACK_HAS_CUDA OFF)
if(NOT GRAINPACK_CUDA)
  return()
endif()

# Leaves this file, and with it CUDA.
macro(build_without_cuda level reason)
  message(${level} "This build has no GPU back end, and runs on the CPU: ${reason}")
  return()
endmacro()

if(GRAINPACK_CUDA_ARCH)
  set(CMAKE_CUDA_ARCHITECTURES ${GRAINPACK_CUDA_ARCH})
elseif(NOT DEFINED CMAKE_CUDA_ARCHITECTURES)
  set(CMAKE_CUDA_ARCHITECTURES "$ENV{CUDAARCHS}")
endif()
# CMake's own `native` fails without a GPU, and with one that is newer than the toolkit.
if(CMAKE_CUDA_ARCHITECTURES STREQUAL "native" OR (GRAINPACK_IS_QUICK AND NOT CMAKE_CUDA_ARCHITECTURES))
  set(CMAKE_CUDA_ARCHITECTURES "")
  execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
                  OUTPUT_VARIABLE capabilities ERROR_QUIET RESULT_VARIABLE failure)
  string(REGEX MATCHALL "[0-9]+\\.[0-9]" capabilities "${capabilities}")
  if(capabilities AND NOT failure)
    string(REPLACE "." "" local_architectures "${capabilities}")
  elseif(GRAINPACK_IS_QUICK)
    build_without_cuda(STATUS "nvidia-smi finds no GPU on this machine.")
  else()
    set(CMAKE_CUDA_ARCHITECTURES 90)
  endif()
endif()

# The libraries must be those of a compiler that the user names.
if(NOT CMAKE_CUDA_COMPILER AND DEFINED ENV{CUDACXX})
  get_filename_component(CMAKE_CUDA_COMPILER $ENV{CUDACXX} PROGRAM)
endif()
if(IS_ABSOLUTE "${CMAKE_CUDA_COMPILER}" AND NOT CUDAToolkit_ROOT)
  get_filename_component(CUDAToolkit_ROOT ${CMAKE_CUDA_COMPILER}/../.. ABSOLUTE)
endif()
# NVIDIA's installers leave nvcc off the PATH; this search knows their folders.
find_package(CUDAToolkit QUIET)
set(nvcc ${CUDAToolkit_NVCC_EXECUTABLE})
if(NOT nvcc)
  build_without_cuda(STATUS "no CUDA toolkit was found.")
elseif(NOT CUDAToolkit_FOUND OR CUDAToolkit_VERSION VERSION_LESS 12)
  build_without_cuda(WARNING "${nvcc} is not part of a whole CUDA toolkit of version 12 or later. \
To use another toolkit, configure a new build folder with -DCUDAToolkit_ROOT=FOLDER.")
endif()

# enable_language ends the configuration if nvcc rejects the host compiler, so nvcc is asked first.
# Some mismatches show only in the standard headers.
set(probe ${PROJECT_BINARY_DIR}/CMakeFiles/cuda_probe.cu)
file(WRITE ${probe} "#include <cmath>\n#include <functional>\n#include <memory>\n")
separate_arguments(flags NATIVE_COMMAND "$ENV{CUDAFLAGS} ${CMAKE_CUDA_FLAGS}")
if(DEFINED ENV{CUDAHOSTCXX})
  list(APPEND flags -ccbin $ENV{CUDAHOSTCXX})
elseif(CMAKE_CUDA_HOST_COMPILER)
  list(APPEND flags -ccbin ${CMAKE_CUDA_HOST_COMPILER})
endif()
if(NOT CMAKE_CUDA_COMPILER_LOADED AND NOT GRAINPACK_NVCC_THAT_WORKS STREQUAL "${nvcc};${flags}")
  execute_process(COMMAND ${nvcc} ${flags} -std=c++20 -c ${probe} -o ${probe}.o
                  OUTPUT_VARIABLE said ERROR_VARIABLE said RESULT_VARIABLE failure)
  if(failure)
    string(REGEX MATCH "[^\n]*(error|fatal)[^\n]*" said "${said}")
    build_without_cuda(WARNING "CUDA ${CUDAToolkit_VERSION} does not work with the host's \
compiler. Name one that it supports with -DCMAKE_CUDA_HOST_COMPILER=PATH. nvcc says:\n ${said}")
  endif()
  set(GRAINPACK_NVCC_THAT_WORKS "${nvcc};${flags}" CACHE INTERNAL "With its flags")
endif()

execute_process(COMMAND ${nvcc} --list-gpu-arch OUTPUT_VARIABLE known)
string(REGEX MATCHALL "[0-9]+" known "${known}")
list(SORT known COMPARE NATURAL)
if(local_architectures)
  # A GPU that is newer than the toolkit compiles the PTX of the nearest architecture before it.
  foreach(gpu ${local_architectures})
    set(nearest "")
    foreach(architecture ${known})
      if(architecture LESS_EQUAL gpu)
        set(nearest ${architecture})
      endif()
    endforeach()
    list(APPEND CMAKE_CUDA_ARCHITECTURES ${nearest})
  endforeach()
  list(REMOVE_DUPLICATES CMAKE_CUDA_ARCHITECTURES)
  if(NOT CMAKE_CUDA_ARCHITECTURES)
    build_without_cuda(WARNING "CUDA ${CUDAToolkit_VERSION} no longer supports this machine's GPU, \
whose compute capability is ${capabilities}. Version 12 of the toolkit supports older GPUs.")
  endif()
elseif(CMAKE_CUDA_ARCHITECTURES STREQUAL "")
  # Hopper, with the PTX that GPUs yet to come can compile; then Turing, Ampere, Ada and Blackwell.
  set(CMAKE_CUDA_ARCHITECTURES 90)
  foreach(architecture 75 80 86 89 100 120)
    if(architecture IN_LIST known)
      list(APPEND CMAKE_CUDA_ARCHITECTURES ${architecture}-real)
    endif()
  endforeach()
endif()

set(GRAINPACK_HAS_CUDA ON)
if(NOT CMAKE_CUDA_COMPILER)
  set(CMAKE_CUDA_COMPILER ${nvcc})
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
