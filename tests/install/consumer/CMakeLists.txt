# An outside project that links one PART of grainpack: installed, or fetched from a REPOSITORY.
cmake_minimum_required(VERSION 3.22)
project(consumer LANGUAGES CXX)

if(REPOSITORY)
  include(FetchContent)
  FetchContent_Declare(grainpack GIT_REPOSITORY ${REPOSITORY} GIT_TAG ${TAG})
  set(GRAINPACK_COMPONENTS ${PART})
  FetchContent_MakeAvailable(grainpack)
else()
  find_package(grainpack 0.1 REQUIRED COMPONENTS ${PART})
endif()

add_executable(consumer main.cpp)
target_link_libraries(consumer PRIVATE grainpack::${PART})
