add_executable(curve_fit curve_fit.cpp)
grainpack_configure(curve_fit)
target_link_libraries(curve_fit PRIVATE lm::optimizer)

if(GRAINPACK_HAS_CUDA)
  add_executable(profile_saxpy profile_saxpy.cu)
  grainpack_configure(profile_saxpy)
  target_link_libraries(profile_saxpy PRIVATE meparalel_profiler)

  add_executable(faults faults.cu)
  grainpack_configure(faults)
  target_compile_options(faults PRIVATE -lineinfo)
endif()

add_executable(profile_sum profile_sum.cpp)
grainpack_configure(profile_sum)
target_link_libraries(profile_sum PRIVATE grainpack::meparalel)

add_executable(pack_sand pack_sand.cpp)
grainpack_configure(pack_sand)
target_link_libraries(pack_sand PRIVATE grainpack::packer)
