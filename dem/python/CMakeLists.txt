# The install component Python makes the prefix a Python package, given the component Runtime.
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
                OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

# nanobind's own sources are not for this project's linter.
set(CMAKE_EXPORT_COMPILE_COMMANDS OFF)
# A domain of its own keeps the translation of exceptions away from other extensions.
nanobind_add_module(_native native.cpp STABLE_ABI NB_SUPPRESS_WARNINGS NB_DOMAIN grainpack)
grainpack_configure(_native)
target_link_libraries(_native PRIVATE grainpack::packer)
target_compile_definitions(_native PRIVATE GRAINPACK_VERSION="${PROJECT_VERSION}")
# Other extensions have their own copies of the CUDA runtime, fmt and nlohmann-json.
target_link_options(_native PRIVATE LINKER:--exclude-libs,ALL)
set_target_properties(_native PROPERTIES
  EXPORT_COMPILE_COMMANDS ON INSTALL_RPATH $ORIGIN/${GRAINPACK_MODULE_DIR})

install(TARGETS _native DESTINATION . COMPONENT Python EXCLUDE_FROM_ALL)
install(DIRECTORY grainpack/ DESTINATION . COMPONENT Python EXCLUDE_FROM_ALL
        PATTERN __pycache__ EXCLUDE)
