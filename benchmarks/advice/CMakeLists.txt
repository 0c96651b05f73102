# `cmake --build build --target advice_programs` puts them in build/advice.
add_custom_target(advice_programs)
file(GLOB programs CONFIGURE_DEPENDS programs/*.cu)
foreach(source ${programs})
  get_filename_component(name ${source} NAME_WE)
  add_executable(advice_${name} EXCLUDE_FROM_ALL ${source})
  set_target_properties(advice_${name} PROPERTIES
    OUTPUT_NAME ${name} RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/advice CUDA_STANDARD 20)
  target_include_directories(advice_${name} PRIVATE ${PROJECT_SOURCE_DIR})
  target_compile_options(advice_${name} PRIVATE -lineinfo)
  add_dependencies(advice_programs advice_${name})
endforeach()
target_link_libraries(advice_backprop PRIVATE CUDA::cublas)
