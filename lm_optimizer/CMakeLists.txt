find_package(OpenMP REQUIRED COMPONENTS CXX)

grainpack_library(lm_trace trace)

configure_file(exec/config.hpp.in ${PROJECT_BINARY_DIR}/generated/lm_optimizer/exec/config.hpp)
grainpack_library(lm_exec exec)
target_link_libraries(lm_exec PUBLIC lm_trace OpenMP::OpenMP_CXX)

grainpack_library(lm_solver solver)
target_link_libraries(lm_solver PUBLIC lm_exec)
