# Each file here is the program NAME_benchmark.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
foreach(source ${sources})
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name}_benchmark ${source})
  grainpack_configure(${name}_benchmark)
  target_link_libraries(${name}_benchmark PRIVATE grainpack_packing grainpack_io)
endforeach()

file(GLOB packing_sources CONFIGURE_DEPENDS packing/*.cpp)
target_sources(packing_benchmark PRIVATE ${packing_sources})
target_link_libraries(packing_benchmark PRIVATE meparalel_core nlohmann_json::nlohmann_json)
add_dependencies(packing_benchmark grainpack)
target_compile_definitions(packing_benchmark PRIVATE GRAINPACK_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

if(GRAINPACK_HAS_CUDA AND TARGET CUDA::cublas)
  add_subdirectory(advice)
endif()
