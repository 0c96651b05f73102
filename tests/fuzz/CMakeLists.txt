option(GRAINPACK_FUZZ "Build the libFuzzer program, which needs Clang: see scripts/sanitize" OFF)

add_library(fuzz_targets STATIC cavity.cpp inputs.cpp seeds.cpp targets.cpp)
grainpack_configure(fuzz_targets)
target_link_libraries(fuzz_targets PUBLIC test_support grainpack_packing PRIVATE libzip::zip ZLIB::ZLIB)
target_compile_options(fuzz_targets PRIVATE -O0)

if(GRAINPACK_FUZZ)
  # Only the readers and the search for a cavity report their coverage, which slows code severalfold.
  foreach(library grainpack_model grainpack_io)
    target_compile_options(${library} PRIVATE -fsanitize=fuzzer-no-link)
  endforeach()
  add_executable(fuzz driver/libfuzzer.cpp)
  target_link_libraries(fuzz PRIVATE -fsanitize=fuzzer fuzz_targets)
endif()
