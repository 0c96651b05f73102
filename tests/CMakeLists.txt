find_package(GTest REQUIRED)
include(GoogleTest)

grainpack_library(test_support support)
target_link_libraries(test_support PUBLIC grainpack_io GTest::gmock GTest::gtest_main)
target_compile_definitions(test_support PUBLIC GRAINPACK_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

# Makes the program FOLDER_tests of the files in a folder, linked with the libraries that follow.
function(grainpack_tests folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_executable(${folder}_tests ${sources})
  target_link_libraries(${folder}_tests PRIVATE test_support ${ARGN})
  # Tests hold little arithmetic of their own, and compile in half the time without optimisation.
  target_compile_options(${folder}_tests PRIVATE -O0)
  gtest_discover_tests(${folder}_tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES
                       PROPERTIES TIMEOUT 300)
endfunction()

grainpack_tests(lm_optimizer lm::optimizer)
grainpack_tests(model)
grainpack_tests(packing grainpack_packing)
grainpack_tests(io nlohmann_json::nlohmann_json)
add_dependencies(io_tests grainpack curve_fit)
include(${PROJECT_SOURCE_DIR}/cmake/Libzip.cmake)
find_package(ZLIB REQUIRED)
grainpack_tests(sieve grainpack_io nlohmann_json::nlohmann_json libzip::zip ZLIB::ZLIB)
grainpack_tests(mesh grainpack_io)
grainpack_tests(analysis meparalel_core nlohmann_json::nlohmann_json)
add_dependencies(analysis_tests meparalel)
grainpack_tests(speedup grainpack_speedup nlohmann_json::nlohmann_json)
add_dependencies(speedup_tests grainpack)
target_compile_definitions(speedup_tests PRIVATE GRAINPACK_PROGRAM="$<TARGET_FILE:grainpack>")
add_subdirectory(benchmarks)
add_subdirectory(profiler)
grainpack_tests(measure grainpack_measure)

# These tests open the files with the libraries that other programs use.
find_package(PNG REQUIRED)
find_package(VTK REQUIRED COMPONENTS IOXML)
grainpack_tests(formats grainpack_io grainpack_packing PNG::PNG VTK::IOXML)
grainpack_tests(solvers grainpack_io grainpack_packing)
grainpack_tests(states grainpack_packing nlohmann_json::nlohmann_json)
add_dependencies(states_tests grainpack)
grainpack_tests(shapes grainpack_packing nlohmann_json::nlohmann_json)
add_dependencies(shapes_tests grainpack)
grainpack_tests(mixtures grainpack_run nlohmann_json::nlohmann_json)
add_dependencies(mixtures_tests grainpack)
grainpack_tests(processes grainpack_run nlohmann_json::nlohmann_json)
add_dependencies(processes_tests grainpack)
add_subdirectory(fuzz)
grainpack_tests(safety fuzz_targets nlohmann_json::nlohmann_json)
add_dependencies(safety_tests grainpack)

# The linker keeps the first copy of each inline function. Were that the tests' unoptimised one, the
# libraries would run it too, at a fraction of their speed. So the libraries go first.
function(grainpack_link_first libraries)
  list(TRANSFORM libraries REPLACE "(.+)" "$<TARGET_FILE:grainpack_\\1>")
  foreach(folder ${ARGN})
    target_link_options(${folder}_tests PRIVATE
                        LINKER:--whole-archive ${libraries} LINKER:--no-whole-archive)
  endforeach()
endfunction()
grainpack_link_first("model;measure" mesh measure)
grainpack_link_first("packing;model;measure"
                     packing formats solvers states shapes mixtures processes safety)

if(GRAINPACK_PYTHON)
  add_subdirectory(python)
  add_test(NAME install COMMAND ${Python_EXECUTABLE} -m pytest ${CMAKE_CURRENT_SOURCE_DIR}/install
                                --build ${PROJECT_BINARY_DIR} -m "not slow")
  add_test(NAME compatibility COMMAND ${Python_EXECUTABLE} -m pytest
           ${CMAKE_CURRENT_SOURCE_DIR}/compatibility --build ${PROJECT_BINARY_DIR})
  set_tests_properties(install compatibility PROPERTIES TIMEOUT 600)
  foreach(folder manual validation)
    add_test(NAME ${folder} COMMAND ${Python_EXECUTABLE} -m pytest ${CMAKE_CURRENT_SOURCE_DIR}/${folder})
    set_tests_properties(${folder} PROPERTIES FIXTURES_REQUIRED python TIMEOUT 600
      ENVIRONMENT PYTHONPATH=${PROJECT_BINARY_DIR}/python
      ENVIRONMENT_MODIFICATION PATH=path_list_prepend:${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
  endforeach()
endif()

# scripts/sanitize builds without optimisation, which is quickest, but the solver needs some.
if(CMAKE_BUILD_TYPE STREQUAL "Sanitize")
  foreach(library lm_exec lm_solver grainpack_neighbors grainpack_packing)
    target_compile_options(${library} PRIVATE -O1)
  endforeach()
endif()
