if(NOT CYCLECAST_FUZZERS)
  return()
endif()

add_library(fuzz_target OBJECT target.cpp)
target_link_libraries(fuzz_target PUBLIC cyclecast_machine)

# As a test, a fuzzer only replays its seeds, which include the inputs that once broke it.
foreach(name IN ITEMS binaries kerncraft loops machine quantities sizes workload)
  add_executable(fuzz_${name} ${name}.cpp)
  target_link_libraries(fuzz_${name} PRIVATE fuzz_target cyclecast_explore -fsanitize=fuzzer)
  add_test(NAME fuzz_${name} COMMAND fuzz_${name} -runs=0 ${CMAKE_CURRENT_SOURCE_DIR}/seeds/${name})
  list(APPEND fuzzers fuzz_${name})
endforeach()
add_custom_target(fuzzers DEPENDS ${fuzzers})
add_dependencies(unit_tests fuzzers)
