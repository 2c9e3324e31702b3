if(NOT CYCLECAST_PYTHON)
  return()
endif()

# The package as a wheel would hold it.
set(site ${CMAKE_CURRENT_BINARY_DIR}/site)
add_test(NAME python_program COMMAND ${CMAKE_COMMAND} --install ${PROJECT_BINARY_DIR} --prefix ${site}/cyclecast)
add_test(NAME python_module
         COMMAND ${CMAKE_COMMAND} --install ${PROJECT_BINARY_DIR} --prefix ${site}/cyclecast --component python)
add_test(NAME python COMMAND ${Python_EXECUTABLE} -B -m pytest -q -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(python_program python_module PROPERTIES FIXTURES_SETUP python_package LABELS end-to-end)
set_tests_properties(python PROPERTIES FIXTURES_REQUIRED python_package LABELS end-to-end
                     ENVIRONMENT "PYTHONPATH=${site};XDG_CACHE_HOME=${CMAKE_CURRENT_BINARY_DIR}/cache")
