cmake_minimum_required(VERSION 3.22)
# VTK's package files need the C language.
project(grainpack VERSION 0.1.0 LANGUAGES C CXX)

option(GRAINPACK_CUDA "Build the CUDA back end if a toolkit is found" ON)
set(GRAINPACK_CUDA_ARCH "" CACHE STRING
    "One GPU architecture, such as 90; empty for all the common ones")
option(GRAINPACK_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(GRAINPACK_WERROR "Treat warnings in the source as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
# So that bin/ and lib/ can be copied elsewhere together.
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)

include(cmake/Cuda.cmake)
include(cmake/Targets.cmake)

find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)

add_subdirectory(lm_optimizer)
add_subdirectory(analysis)
add_subdirectory(dem)
add_subdirectory(benchmarks)
add_subdirectory(examples)
if(GRAINPACK_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
