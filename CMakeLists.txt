cmake_minimum_required(VERSION 3.25)
project(cyclecast VERSION 0.2.0 LANGUAGES C CXX
        DESCRIPTION "Predicts how long loop kernels run, with the ECM and roofline models")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
option(CYCLECAST_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(CYCLECAST_PYTHON "Build the Python package; needs nanobind" OFF)
option(CYCLECAST_FUZZERS "Build the libFuzzer targets with the tests; needs clang" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)  # A whole program at once, so that library headers are parsed once.
if(NOT DEFINED CMAKE_UNITY_BUILD AND NOT CMAKE_BUILD_TYPE STREQUAL "Debug")
  set(CMAKE_UNITY_BUILD ON)
endif()
if(PROJECT_IS_TOP_LEVEL AND CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  set(CMAKE_COMPILE_WARNING_AS_ERROR ON)  # GCC 12 warns falsely inside its own standard library.
endif()
add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers -Wno-sign-compare)
if(CMAKE_UNITY_BUILD)
  add_compile_options(-Wno-shadow)  # It would see the local names of other files.
endif()
add_compile_options($<$<CXX_COMPILER_ID:GNU>:-fno-semantic-interposition>)  # Else it inlines little.
add_compile_options(-Wno-deprecated-declarations)  # std::stable_sort of libstdc++ 12 trips it.

set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)  # For libraries in a conda environment or a module.

include(GNUInstallDirs)
include(cmake/dependencies.cmake)
include(cmake/components.cmake)

add_subdirectory(engine)
add_subdirectory(api)
add_subdirectory(validation)
add_subdirectory(cli)
include(cmake/install.cmake)
if(CYCLECAST_PYTHON)
  add_subdirectory(python)
endif()
if((PROJECT_IS_TOP_LEVEL AND NOT SKBUILD) OR CYCLECAST_TESTS)
  add_subdirectory(kernels)
endif()
if(CYCLECAST_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(benchmarks)
  add_subdirectory(examples/size_scan)
endif()
