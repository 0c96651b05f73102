grainpack_library(meparalel_core core)
target_link_libraries(meparalel_core PUBLIC lm_trace fmt::fmt PRIVATE nlohmann_json::nlohmann_json)

grainpack_library(meparalel_profiler profiler)
target_link_libraries(meparalel_profiler PUBLIC meparalel_core
  PRIVATE lm_exec nlohmann_json::nlohmann_json)

# The records and the range profiler are those of CUDA 13.
if(GRAINPACK_HAS_CUDA AND CUDAToolkit_VERSION_MAJOR GREATER_EQUAL 13 AND TARGET CUDA::cupti)
  add_library(meparalel_cupti MODULE)
  grainpack_unit(meparalel_cupti cpp cupti/*.cpp)
  grainpack_configure(meparalel_cupti)
  target_link_libraries(meparalel_cupti PRIVATE meparalel_core CUDA::cupti CUDA::cuda_driver
    nlohmann_json::nlohmann_json)
  add_dependencies(meparalel_profiler meparalel_cupti)
endif()
