grainpack_library(meparalel_core core)
target_link_libraries(meparalel_core PUBLIC lm_trace fmt::fmt)
