find_package(OpenMP REQUIRED COMPONENTS CXX)

cyclecast_tests(kernels kernels_lagrange_remap kernels_lagrange_flux kernels_mgb kernels_blas kernels_sparse
                kernels_stencil kernels_stream OpenMP::OpenMP_CXX)
# Small grids are quickest on one thread. The tests of the parallel loops ask for more.
set_tests_properties(kernels PROPERTIES ENVIRONMENT "OMP_NUM_THREADS=1;OMP_WAIT_POLICY=passive" COST 100)

if(CYCLECAST_NVCC)
  add_test(NAME gpu_compiles COMMAND ${build_for_gpu} ARCH=sm_80)
  set_tests_properties(gpu_compiles PROPERTIES LABELS end-to-end)
endif()
