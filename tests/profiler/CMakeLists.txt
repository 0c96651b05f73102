file(ARCHIVE_EXTRACT INPUT ${CMAKE_CURRENT_SOURCE_DIR}/recorded.tar.xz
     DESTINATION ${CMAKE_CURRENT_BINARY_DIR}/recorded)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS recorded.tar.xz)

add_executable(profiler_tests)
grainpack_unit(profiler_tests cpp *.cpp)
target_link_libraries(profiler_tests PRIVATE
  test_support meparalel_profiler nlohmann_json::nlohmann_json)
target_compile_options(profiler_tests PRIVATE -O0)
target_compile_definitions(profiler_tests PRIVATE
  RECORDED_DIR="${CMAKE_CURRENT_BINARY_DIR}/recorded" CACHE_DIR="${CMAKE_CURRENT_BINARY_DIR}/cache")
add_dependencies(profiler_tests grainpack meparalel)
if(TARGET meparalel_cupti)
  target_sources(profiler_tests PRIVATE ${PROJECT_SOURCE_DIR}/analysis/cupti/metric_set.cpp)
  target_link_libraries(profiler_tests PRIVATE CUDA::cupti)
  target_compile_definitions(profiler_tests PRIVATE MEPARALEL_HAS_CUPTI)
  add_dependencies(profiler_tests faults)
endif()
gtest_discover_tests(profiler_tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES PROPERTIES TIMEOUT 300)
