add_executable(curve_fit curve_fit.cpp)
grainpack_configure(curve_fit)
target_link_libraries(curve_fit PRIVATE lm::optimizer)
