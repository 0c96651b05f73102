find_package(VTK REQUIRED COMPONENTS CommonCore CommonDataModel IOGeometry IOPLY IOXML)

grainpack_library(grainpack_model model)
target_link_libraries(grainpack_model PUBLIC lm_exec fmt::fmt)

grainpack_library(grainpack_io io)
target_link_libraries(grainpack_io PUBLIC grainpack_model PRIVATE ${VTK_LIBRARIES})
