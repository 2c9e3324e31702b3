// The functions of backend.hpp for CUDA. Kernels are queued on the thread's own stream.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>

#define ON_DEVICE __host__ __device__

namespace kernels::gpu {

constexpr int block_threads = 256;

inline void check(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(std::string("CUDA: ") + cudaGetErrorString(status));
}

inline int attribute(cudaDeviceAttr which) {
  int value = 0;
  check(cudaDeviceGetAttribute(&value, which, 0));
  return value;
}

inline int resident_threads() {
  static const int threads =
      attribute(cudaDevAttrMultiProcessorCount) * attribute(cudaDevAttrMaxThreadsPerMultiProcessor);
  return threads;
}

inline void wait() { check(cudaStreamSynchronize(cudaStreamPerThread)); }

inline void copy(void* to, const void* from, std::size_t bytes) {
  check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, cudaStreamPerThread));
  wait();
}

template <class Element>
class Buffer {
 public:
  explicit Buffer(std::size_t size) : size_(size) { check(cudaMalloc(&data_, size * sizeof(Element))); }
  explicit Buffer(const std::vector<Element>& values) : Buffer(values.size()) {
    copy(data_, values.data(), size_ * sizeof(Element));
  }
  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;
  ~Buffer() { cudaFree(data_); }

  [[nodiscard]] Element* data() { return data_; }
  [[nodiscard]] std::vector<Element> download() const {
    std::vector<Element> values(size_);
    copy(values.data(), data_, size_ * sizeof(Element));
    return values;
  }

 private:
  std::size_t size_;
  Element* data_ = nullptr;
};

template <class Body>
__global__ void each_thread(long count, Body body) {
  const long index = long{blockIdx.x} * block_threads + threadIdx.x;
  if (index < count) body(index);
}

inline unsigned blocks_for(long threads) { return unsigned((threads + block_threads - 1) / block_threads); }

template <class Body>
void for_each(long count, Body body) {
  each_thread<<<blocks_for(count), block_threads, 0, cudaStreamPerThread>>>(count, body);
  check(cudaGetLastError());
}

template <class Join>
__device__ void join_atomically(double* result, double value, Join join) {
  auto* bits = reinterpret_cast<unsigned long long*>(result);
  for (unsigned long long seen = *bits;;) {
    const unsigned long long wanted = __double_as_longlong(join(__longlong_as_double(seen), value));
    const unsigned long long found = wanted == seen ? seen : atomicCAS(bits, seen, wanted);
    if (found == seen) return;
    seen = found;
  }
}

template <int Parts, class Body, class Join>
__global__ void reducing_threads(long count, double* results, Body body, Join join) {
  __shared__ double partial[Parts][block_threads];
  const long first = long{blockIdx.x} * block_threads, own = threadIdx.x;
  const long with_work = count - first < block_threads ? count - first : block_threads;
  double values[Parts];
  for (int part = 0; part < Parts; ++part) values[part] = own < with_work ? body(first + own, part) : 0;
#pragma unroll 4
  for (long index = first + own + long{gridDim.x} * block_threads; index < count;
       index += long{gridDim.x} * block_threads) {
    for (int part = 0; part < Parts; ++part) values[part] = join(values[part], body(index, part));
  }
  for (int part = 0; part < Parts; ++part) partial[part][own] = values[part];
  for (int half = block_threads / 2; half > 0; half /= 2) {
    __syncthreads();
    for (int part = 0; part < Parts && own < half && own + half < with_work; ++part)
      partial[part][own] = join(partial[part][own], partial[part][own + half]);
  }
  for (int part = 0; part < Parts && own == 0; ++part)
    join_atomically(results + part, partial[part][0], join);
}

template <int Parts, class Body, class Join>
void reduce(long count, double* results, Body body, Join join) {
  reducing_threads<Parts>
      <<<blocks_for(std::min<long>(count, resident_threads())), block_threads, 0, cudaStreamPerThread>>>(
          count, results, body, join);
  check(cudaGetLastError());
}

}  // namespace kernels::gpu
