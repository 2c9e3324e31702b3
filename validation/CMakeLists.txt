find_package(PkgConfig REQUIRED)
pkg_check_modules(hwloc REQUIRED IMPORTED_TARGET hwloc>=2.1)

cyclecast_component(timing USES support PRIVATE cyclecast_llvm PkgConfig::hwloc Threads::Threads ${CMAKE_DL_LIBS})
target_compile_definitions(cyclecast_timing PRIVATE CYCLECAST_LLVM_TOOLS="${LLVM_TOOLS_BINARY_DIR}")
cyclecast_component(against USES report timing PRIVATE Boost::headers nlohmann_json::nlohmann_json)
cyclecast_component(port_model USES timing core)
cyclecast_component(calibration USES port_model timing model PRIVATE Eigen3::Eigen)
cyclecast_component(measurement USES report timing PRIVATE cyclecast_llvm nlohmann_json::nlohmann_json)
cyclecast_component(suites USES measurement PRIVATE nlohmann_json::nlohmann_json)
cyclecast_component(wrapping USES core PRIVATE cyclecast_llvm)
target_compile_definitions(cyclecast_wrapping PRIVATE
  CYCLECAST_LLVM_LIBRARIES="${LLVM_LIBRARY_DIR}" CYCLECAST_LLVM_RESOURCES="${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}")
cyclecast_component(recording USES wrapping report timing PRIVATE Eigen3::Eigen nlohmann_json::nlohmann_json)

# This one is linked into the user's programs, so it is fast and plain however the rest is built.
cyclecast_component(probes)
target_compile_options(cyclecast_probes PRIVATE -O2 -fno-sanitize=all -fno-lto)
set_target_properties(cyclecast_probes PROPERTIES
  UNITY_BUILD ON VISIBILITY_INLINES_HIDDEN ON ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/cyclecast)

option(CYCLECAST_PAPI "Read hardware counters with PAPI, if it is installed" ON)
pkg_check_modules(papi IMPORTED_TARGET papi)
if(CYCLECAST_PAPI AND papi_FOUND)
  target_link_libraries(cyclecast_measurement PRIVATE PkgConfig::papi)
  target_compile_definitions(cyclecast_measurement PUBLIC CYCLECAST_HAS_PAPI)
endif()
