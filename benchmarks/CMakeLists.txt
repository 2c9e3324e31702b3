add_executable(in_core_benchmark EXCLUDE_FROM_ALL in_core/main.cpp)
target_link_libraries(in_core_benchmark PRIVATE cyclecast_predict cyclecast_timing nlohmann_json::nlohmann_json)
target_compile_definitions(in_core_benchmark PRIVATE CYCLECAST_LOOPS="${CMAKE_CURRENT_SOURCE_DIR}/in_core/loops.c")
