# Run by CPack: makes the package depend on the libraries that `files` link. CPack's own search
# takes every file, and so would ask for the CUDA toolkit wherever that came from a package.
if(CPACK_GENERATOR STREQUAL DEB)
  # dpkg-shlibdeps must take the build folder for a package, to run and to resolve $ORIGIN.
  cmake_path(GET CPACK_PROJECT_CONFIG_FILE PARENT_PATH folder)
  file(WRITE ${folder}/debian/control "")
  file(MAKE_DIRECTORY ${folder}/DEBIAN)
  execute_process(COMMAND dpkg-shlibdeps --ignore-missing-info --warnings=0 -O ${files}
                  WORKING_DIRECTORY ${folder} OUTPUT_VARIABLE line OUTPUT_STRIP_TRAILING_WHITESPACE
                  COMMAND_ERROR_IS_FATAL ANY)
  string(REPLACE shlibs:Depends= "" CPACK_DEBIAN_PACKAGE_DEPENDS "${line}")
endif()
