# Needs only nvcc, and the folders beside this one.
NVCC ?= nvcc
ARCH ?= native
OUT ?= measure_gpu
CPU_KERNELS = $(addprefix ../lagrange_remap/,lagrange.cpp remap.cpp time_step.cpp) \
	$(addprefix ../mgb/,model.cpp routing.cpp synthetic_network.cpp)

$(OUT): main.cu $(wildcard *.hpp *.cuh) $(CPU_KERNELS)
	$(NVCC) -O3 -std=c++20 --extended-lambda -arch=$(ARCH) -o "$@" main.cu $(CPU_KERNELS)
