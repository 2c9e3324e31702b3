find_package(OpenMP REQUIRED COMPONENTS CXX)

# A library of the folder's sources and, if it has a main.cpp, a program. The set-up file is for measuring.
function(kernel_suite name)
  file(GLOB sources CONFIGURE_DEPENDS ${name}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "/(main|setup)\\.cpp$")
  add_library(kernels_${name} STATIC ${sources})
  target_link_libraries(kernels_${name} PUBLIC ${ARGN} PRIVATE OpenMP::OpenMP_CXX)
  # In every build type: the tests run whole simulations.
  target_compile_options(kernels_${name} PRIVATE -O2 -fno-math-errno -Wno-pass-failed)
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${name}/main.cpp)
    add_executable(${name} ${name}/main.cpp)
    target_link_libraries(${name} PRIVATE kernels_${name})
  endif()
endfunction()

# The suite's program with probes. The branch shares and trips in its workloads come from a recording of it.
function(wrapped_program name)
  file(GLOB sources CONFIGURE_DEPENDS ${name}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "/setup\\.cpp$")
  add_executable(${name}_wrapped EXCLUDE_FROM_ALL ${sources})
  target_link_libraries(${name}_wrapped PRIVATE ${ARGN} OpenMP::OpenMP_CXX)
  target_compile_options(${name}_wrapped PRIVATE -Wno-pass-failed)
  set(launcher ${CMAKE_BINARY_DIR}/bin/cyclecast wrap)
  set_target_properties(${name}_wrapped PROPERTIES UNITY_BUILD OFF EXPORT_COMPILE_COMMANDS OFF
                        CXX_COMPILER_LAUNCHER "${launcher}" CXX_LINKER_LAUNCHER "${launcher}")
  add_dependencies(${name}_wrapped cyclecast)
endfunction()

kernel_suite(common)
kernel_suite(lagrange_remap kernels_common)
kernel_suite(lagrange_flux kernels_common)
kernel_suite(mgb kernels_common cyclecast_support Boost::headers)
kernel_suite(blas kernels_common)
kernel_suite(sparse kernels_common)
kernel_suite(stencil kernels_common)
kernel_suite(stream kernels_common)
target_compile_options(kernels_stream PRIVATE -fno-builtin)

wrapped_program(lagrange_flux kernels_common)
wrapped_program(mgb kernels_common cyclecast_support Boost::headers)

# The program that measures a GPU. It is built only on request, and by the tests.
find_program(CYCLECAST_NVCC nvcc PATHS /usr/local/cuda/bin)
if(CYCLECAST_NVCC)
  set(build_for_gpu make -s -C ${CMAKE_CURRENT_SOURCE_DIR}/gpu NVCC=${CYCLECAST_NVCC} OUT=${CMAKE_CURRENT_BINARY_DIR}/measure_gpu)
  add_custom_target(gpu_program COMMAND ${build_for_gpu})
  set(build_for_gpu ${build_for_gpu} PARENT_SCOPE)
endif()
