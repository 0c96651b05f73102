# The build of scripts/run, which compiles in the least time and suits only this machine.
# -DGRAINPACK_QUICK=ON holds for one configuration, so that no later package inherits it.
set(GRAINPACK_IS_QUICK "${GRAINPACK_QUICK}" CACHE INTERNAL "Of the last configuration")
unset(GRAINPACK_QUICK CACHE)
if(NOT GRAINPACK_IS_QUICK)
  return()
endif()

set(CMAKE_UNITY_BUILD ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)

# Warnings and the check of format strings take a tenth of the time, and scripts/test does both.
add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-w>)
add_compile_definitions(FMT_CONSTEVAL= FMT_USE_CONSTEVAL=0)

function(grainpack_optimise level)
  foreach(target ${ARGN})
    if(TARGET ${target})
      target_compile_options(${target} PRIVATE $<$<COMPILE_LANGUAGE:CXX>:${level}>)
    endif()
  endforeach()
endfunction()

# The sweeps, the search and the GPU's kernels keep every optimisation. -Og compiles even more
# quickly than -O0.
function(grainpack_optimise_less)
  grainpack_optimise(-O2 grainpack_packing grainpack_measure)
  grainpack_optimise(-O1 grainpack_model)
  grainpack_optimise(-Og grainpack grainpack_io grainpack_run grainpack_speedup
                     meparalel_core meparalel_cupti meparalel_profiler)
endfunction()
