# Sets GRAINPACK_PARTS to the components that were asked for, and those that they need.
set(GRAINPACK_PARTS ${GRAINPACK_COMPONENTS})
foreach(part ${GRAINPACK_PARTS})
  if(NOT part MATCHES "^(packer|optimizer|meparalel)$")
    message(FATAL_ERROR "GRAINPACK_COMPONENTS names ${part}; choose from packer, optimizer and meparalel")
  endif()
endforeach()

if(packer IN_LIST GRAINPACK_PARTS)
  set(GRAINPACK_PARTS packer optimizer meparalel)
elseif(GRAINPACK_PROGRAMS OR GRAINPACK_PYTHON)
  message(FATAL_ERROR "The programs and the Python extension need the packer. Add it to "
                      "GRAINPACK_COMPONENTS, or turn off GRAINPACK_PROGRAMS and GRAINPACK_PYTHON.")
endif()
if(GRAINPACK_TESTS AND NOT GRAINPACK_PROGRAMS)
  message(FATAL_ERROR "The tests run the programs. Turn on GRAINPACK_PROGRAMS, or turn off GRAINPACK_TESTS.")
endif()

# Gives a library the name grainpack::NAME, both here and once it is installed.
function(grainpack_publish target name)
  add_library(grainpack::${name} ALIAS ${target})
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
endfunction()
