add_executable(in_core_benchmark EXCLUDE_FROM_ALL in_core/main.cpp)
target_link_libraries(in_core_benchmark PRIVATE cyclecast_frontend cyclecast_predict cyclecast_timing nlohmann_json::nlohmann_json)
target_compile_definitions(in_core_benchmark PRIVATE CYCLECAST_LOOPS="${CMAKE_CURRENT_SOURCE_DIR}/in_core/loops.c")

add_custom_target(oracle_benchmark USES_TERMINAL
  COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/oracle --program $<TARGET_FILE:cyclecast> --cache oracle-cache)
