# Written against grainpack 0.1.0, and frozen: do not edit it to make a change pass.
cmake_minimum_required(VERSION 3.22)
project(written_against_0_1 LANGUAGES CXX)

find_package(grainpack 0.1 REQUIRED COMPONENTS optimizer)
find_package(grainpack 0.1 REQUIRED COMPONENTS packer meparalel)
find_package(grainpack 0.1 REQUIRED)

foreach(part packer optimizer meparalel)
  add_executable(${part} ${part}.cpp)
  target_link_libraries(${part} PRIVATE grainpack::${part})
endforeach()

add_executable(optimizer_by_alias optimizer.cpp)
target_link_libraries(optimizer_by_alias PRIVATE lm::optimizer)
