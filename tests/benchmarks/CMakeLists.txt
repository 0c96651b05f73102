# Without test_support, which brings in VTK.
add_executable(benchmarks_tests)
grainpack_unit(benchmarks_tests cpp *.cpp)
target_link_libraries(benchmarks_tests PRIVATE
  meparalel_studies nlohmann_json::nlohmann_json GTest::gmock GTest::gtest_main)
target_compile_options(benchmarks_tests PRIVATE -O0)
target_compile_definitions(benchmarks_tests PRIVATE
  KERNELS_DIR="${PROJECT_SOURCE_DIR}/analysis/kernels")
add_dependencies(benchmarks_tests grainpack meparalel)
gtest_discover_tests(benchmarks_tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES
                     PROPERTIES TIMEOUT 300)
