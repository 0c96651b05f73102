# The package is laid out as in a wheel, from this build, so that nothing is compiled twice.
set(site ${PROJECT_BINARY_DIR}/python)
foreach(component Runtime Python)
  add_test(NAME python.install.${component} COMMAND ${CMAKE_COMMAND}
           --install ${PROJECT_BINARY_DIR} --prefix ${site}/grainpack --component ${component})
  set_tests_properties(python.install.${component} PROPERTIES FIXTURES_SETUP python)
endforeach()

add_test(NAME python COMMAND ${Python_EXECUTABLE} -m pytest ${CMAKE_CURRENT_SOURCE_DIR} -m "not slow")
set_tests_properties(python PROPERTIES FIXTURES_REQUIRED python ENVIRONMENT PYTHONPATH=${site}
                     TIMEOUT 600)
