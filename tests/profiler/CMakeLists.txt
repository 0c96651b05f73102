file(ARCHIVE_EXTRACT INPUT ${CMAKE_CURRENT_SOURCE_DIR}/recorded.tar.xz
     DESTINATION ${CMAKE_CURRENT_BINARY_DIR}/recorded)
file(REMOVE_RECURSE ${CMAKE_CURRENT_BINARY_DIR}/recorded/advice)
file(ARCHIVE_EXTRACT INPUT ${CMAKE_CURRENT_SOURCE_DIR}/advice.tar.xz
     DESTINATION ${CMAKE_CURRENT_BINARY_DIR}/recorded/advice)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS recorded.tar.xz advice.tar.xz)

add_executable(profiler_tests)
grainpack_unit(profiler_tests cpp *.cpp)
target_link_libraries(profiler_tests PRIVATE
  test_support meparalel_profiler nlohmann_json::nlohmann_json)
target_compile_options(profiler_tests PRIVATE -O0)
target_compile_definitions(profiler_tests PRIVATE
  RECORDED_DIR="${CMAKE_CURRENT_BINARY_DIR}/recorded" CACHE_DIR="${CMAKE_CURRENT_BINARY_DIR}/cache")
add_dependencies(profiler_tests grainpack meparalel)
if(TARGET meparalel_cupti)
  foreach(chip 75 86 90 120)
    add_custom_command(OUTPUT marked_lines_${chip}.cubin
      DEPENDS device/marked_lines.cu device/marked_helper.cuh
      COMMAND ${CMAKE_CUDA_COMPILER} -cubin -lineinfo -arch=sm_${chip} -o marked_lines_${chip}.cubin
              ${CMAKE_CURRENT_SOURCE_DIR}/device/marked_lines.cu)
    target_sources(profiler_tests PRIVATE marked_lines_${chip}.cubin)
  endforeach()
  target_sources(profiler_tests PRIVATE ${PROJECT_SOURCE_DIR}/analysis/cupti/metric_set.cpp)
  target_link_libraries(profiler_tests PRIVATE CUDA::cupti meparalel_code)
  target_compile_definitions(profiler_tests PRIVATE
    MEPARALEL_HAS_CUPTI CUBIN_DIR="${CMAKE_CURRENT_BINARY_DIR}")
  add_executable(profiler_cases device/cases.cu)
  target_compile_options(profiler_cases PRIVATE -lineinfo)
  add_dependencies(profiler_tests faults profiler_cases)
endif()
gtest_discover_tests(profiler_tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES PROPERTIES TIMEOUT 300)

if(GRAINPACK_PYTHON)
  add_test(NAME advice COMMAND ${Python_EXECUTABLE} ${PROJECT_SOURCE_DIR}/benchmarks/advice/score.py
           $<TARGET_FILE:meparalel> ${CMAKE_CURRENT_BINARY_DIR}/recorded/advice)
endif()
