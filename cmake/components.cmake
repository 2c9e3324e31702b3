# A private static library made of every source under the folder of that name.
# USES: components whose headers it includes. PRIVATE: libraries that only its sources see.
function(cyclecast_component name)
  cmake_parse_arguments(ARG "" "" "USES;PRIVATE" ${ARGN})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/*.cpp ${name}/*.hpp)
  add_library(cyclecast_${name} STATIC ${sources})
  set_target_properties(cyclecast_${name} PROPERTIES LINKER_LANGUAGE CXX UNITY_BUILD_MODE GROUP)
  foreach(source IN LISTS sources)  # A folder at once, so that library headers are parsed once.
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
  list(TRANSFORM ARG_USES PREPEND cyclecast_)
  target_include_directories(cyclecast_${name} PUBLIC ${PROJECT_SOURCE_DIR})
  target_link_libraries(cyclecast_${name} PUBLIC ${ARG_USES} fmt::fmt PRIVATE ${ARG_PRIVATE})
endfunction()

# One test program from every source in the current folder.
function(cyclecast_test_program name)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_executable(${name}_tests ${sources})
  target_include_directories(${name}_tests PRIVATE ${PROJECT_SOURCE_DIR})
  target_link_libraries(${name}_tests PRIVATE ${ARGN} GTest::gtest_main GTest::gmock nlohmann_json::nlohmann_json)
  target_compile_definitions(${name}_tests PRIVATE CYCLECAST_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_compile_options(${name}_tests PRIVATE -O0)  # Optimising test bodies costs more than it saves.
  if(NOT OpenMP::OpenMP_CXX IN_LIST ARGN)  # A precompiled header serves one dialect.
    target_precompile_headers(${name}_tests REUSE_FROM test_headers)
  endif()
  add_test(NAME ${name} COMMAND ${name}_tests --gtest_brief=1)
endfunction()

# Unit tests, which the sanitizer run repeats.
function(cyclecast_tests name)
  cyclecast_test_program(${name} ${ARGN})
  add_dependencies(unit_tests ${name}_tests)
endfunction()

# Tests that drive the program, through tests/support/sandbox.hpp.
function(cyclecast_end_to_end_tests name)
  cyclecast_test_program(${name} cyclecast_support ${ARGN})
  add_dependencies(${name}_tests cyclecast)
  target_compile_definitions(${name}_tests PRIVATE CYCLECAST_PROGRAM="$<TARGET_FILE:cyclecast>")
  set_tests_properties(${name} PROPERTIES LABELS end-to-end ENVIRONMENT XDG_CACHE_HOME=${CMAKE_CURRENT_BINARY_DIR}/cache)
endfunction()
