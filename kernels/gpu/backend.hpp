// Runs kernels on a CUDA device. Any other compiler runs them as loops, so that their arithmetic can be
// tested without one.
#pragma once

#include <cmath>
#include <stdexcept>
#include <string>
#include <vector>

#ifdef __CUDACC__
#include "cuda_backend.cuh"
#else
#define ON_DEVICE

namespace kernels::gpu {

template <class Element>
class Buffer {
 public:
  explicit Buffer(const std::vector<Element>& values) : values_(values) {}
  [[nodiscard]] Element* data() { return values_.data(); }
  [[nodiscard]] std::vector<Element> download() const { return values_; }

 private:
  std::vector<Element> values_;
};

template <class Body>
void for_each(long count, Body body) {
  for (long index = 0; index < count; ++index) body(index);
}

// Joins body(0, part), body(1, part) ... into results[part], for each of so many parts.
template <int Parts, class Body, class Join>
void reduce(long count, double* results, Body body, Join join) {
  for (long index = 0; index < count; ++index) {
    for (int part = 0; part < Parts; ++part) results[part] = join(results[part], body(index, part));
  }
}

}  // namespace kernels::gpu
#endif

namespace kernels::gpu {

// Both ends of each range are included.
template <class Body>
void for_each_point(int first_i, int last_i, int first_j, int last_j, Body body) {
  const int width = last_i - first_i + 1;
  for_each(long{width} * (last_j - first_j + 1),
           [=] ON_DEVICE(long index) { body(first_i + int(index) % width, first_j + int(index) / width); });
}

}  // namespace kernels::gpu
