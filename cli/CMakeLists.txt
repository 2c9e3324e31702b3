file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(cyclecast ${sources})
set_target_properties(cyclecast PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
target_link_libraries(cyclecast PRIVATE
  CLI11::CLI11
  cyclecast_against
  cyclecast_calibration
  cyclecast_measurement
  cyclecast_recording
  cyclecast_report
  cyclecast_suites)
add_dependencies(cyclecast cyclecast_probes)
if(NOT CMAKE_BUILD_TYPE STREQUAL "Debug")  # Starts faster, links slower.
  set_target_properties(cyclecast PROPERTIES CYCLECAST_STATIC_LLVM ON)
  target_link_options(cyclecast PRIVATE LINKER:--as-needed LINKER:--gc-sections)
endif()
set_source_files_properties(parser.cpp PROPERTIES COMPILE_DEFINITIONS
  "CYCLECAST_VERSION=\"${PROJECT_VERSION}\";CYCLECAST_LLVM_VERSION=\"${LLVM_PACKAGE_VERSION}\"")
