# The public library. It is shared and exports only cyclecast::api, so that its users need none of our
# dependencies and cannot clash with our private names.
# Result::json is what the program prints, so that needs the program's vocabulary.
add_library(cyclecast_api SHARED border.cpp cyclecast.cpp reports.cpp vocabulary.cpp
            ${PROJECT_SOURCE_DIR}/cli/vocabulary.cpp)
add_library(cyclecast::cyclecast ALIAS cyclecast_api)
target_sources(cyclecast_api PUBLIC FILE_SET HEADERS BASE_DIRS ${PROJECT_SOURCE_DIR}/include
               FILES ${PROJECT_SOURCE_DIR}/include/cyclecast/cyclecast.hpp)
target_compile_features(cyclecast_api PUBLIC cxx_std_17)
target_link_libraries(cyclecast_api PRIVATE cyclecast_report)
target_link_options(cyclecast_api PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
set_target_properties(cyclecast_api PROPERTIES OUTPUT_NAME cyclecast EXPORT_NAME cyclecast)
if(NOT SKBUILD)  # A wheel would hold a copy for each link.
  set_target_properties(cyclecast_api PROPERTIES
    VERSION ${PROJECT_VERSION}
    SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})  # Structures may grow in a minor release.
endif()
