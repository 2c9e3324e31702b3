# qemu counts here, so that the host needs no AVX2. oracle_harness holds it and callgrind to the same counts.
set(harness ${PROJECT_SOURCE_DIR}/benchmarks/oracle)
set(oracle python3 -B ${harness} --program $<TARGET_FILE:cyclecast> --cache cache --jobs 1)

add_test(NAME oracle_harness COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/harness_test.py)
set_tests_properties(oracle_harness PROPERTIES LABELS end-to-end ENVIRONMENT PYTHONPATH=${harness})

add_test(NAME oracle_aarch64 COMMAND ${oracle} --aarch64 --sample 4)
set_tests_properties(oracle_aarch64 PROPERTIES LABELS end-to-end)

# On Arm hosts, scripts/setup installs no compiler for x86-64.
if(CMAKE_HOST_SYSTEM_PROCESSOR STREQUAL x86_64)
  add_test(NAME oracle_x86_64 COMMAND ${oracle} --qemu --sample 20)
  set_tests_properties(oracle_x86_64 PROPERTIES LABELS end-to-end)
endif()
