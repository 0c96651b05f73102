# Run by CPack: makes the package depend on the libraries that `files` link. CPack's own search
# takes every file, and so would ask for the CUDA toolkit wherever that came from a package.
if(CPACK_GENERATOR STREQUAL DEB)
  # dpkg-shlibdeps runs only in what looks like a source package.
  set(folder ${CPACK_PACKAGE_DIRECTORY}/_CPack_Packages/shlibdeps)
  file(WRITE ${folder}/debian/control "")
  execute_process(COMMAND dpkg-shlibdeps --ignore-missing-info --warnings=0 -O ${files}
                  WORKING_DIRECTORY ${folder} OUTPUT_VARIABLE line OUTPUT_STRIP_TRAILING_WHITESPACE
                  COMMAND_ERROR_IS_FATAL ANY)
  string(REPLACE shlibs:Depends= "" CPACK_DEBIAN_PACKAGE_DEPENDS "${line}")
endif()
