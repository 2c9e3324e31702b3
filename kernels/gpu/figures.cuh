// Micro-benchmarks for the keys of an accelerator's file. None of them is a kernel that the file is scored
// on.
#pragma once

#include <chrono>
#include <functional>
#include <sstream>

#include "backend.hpp"

namespace kernels::gpu {

// The median of some rounds, in each of which it is queued again and again and waited for once.
inline double seconds_of(const std::function<void()>& work) {
  constexpr double shortest_round = 0.02;
  const auto round = [&](int repeats) {
    const auto start = std::chrono::steady_clock::now();
    for (int repeat = 0; repeat < repeats; ++repeat) work();
    wait();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  };
  round(1);
  int repeats = 1;
  while (round(repeats) < shortest_round) repeats *= 2;
  std::vector<double> rounds(7);
  for (double& each : rounds) each = round(repeats) / repeats;
  std::sort(rounds.begin(), rounds.end());
  return rounds[rounds.size() / 2];
}

inline void scale_elements(long count, double* to, const double* from) {
  for_each(count, [=] ON_DEVICE(long index) { to[index] = 1.5 * from[index]; });
}

// Each thread has several loads in flight, and goes through the arrays so many times.
inline void copy_eagerly(long count, int passes, double* to, const double* from) {
  constexpr int in_flight = 8;
  const long threads = resident_threads();
  for_each(threads, [=] ON_DEVICE(long thread) {
    for (int pass = 0; pass < passes; ++pass) {
      // Another part each time, which the thread's own first cache cannot have.
      for (long first = (thread + long{pass} * 37 * block_threads) % threads;
           first + (in_flight - 1) * threads < count; first += in_flight * threads) {
        double values[in_flight];
        for (int load = 0; load < in_flight; ++load) values[load] = from[first + load * threads];
        for (int load = 0; load < in_flight; ++load) to[first + load * threads] = values[load];
      }
    }
  });
}

template <class Real>
void multiply_and_add(int rounds, Real* sink) {
  for_each(resident_threads(), [=] ON_DEVICE(long thread) {
    Real a = Real(thread), b = a + 1, c = a + 2, d = a + 3;
#pragma unroll 16
    for (int round = 0; round < rounds; ++round) {
      a = a * Real(0.999) + Real(0.5);
      b = b * Real(0.999) + Real(0.5);
      c = c * Real(0.999) + Real(0.5);
      d = d * Real(0.999) + Real(0.5);
    }
    if (a + b + c + d < 0) *sink = a;
  });
}

template <class Real>
double peak_flops() {
  constexpr int rounds = 1 << 14;
  Buffer<Real> sink(std::size_t{1});
  return 8.0 * rounds * resident_threads() / seconds_of([&] { multiply_and_add(rounds, sink.data()); });
}

inline double graph_launch(const std::function<void()>& launch) {
  constexpr int launches = 200;
  cudaGraph_t graph{};
  cudaGraphExec_t runnable{};
  check(cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeGlobal));
  for (int each = 0; each < launches; ++each) launch();
  check(cudaStreamEndCapture(cudaStreamPerThread, &graph));
  check(cudaGraphInstantiateWithFlags(&runnable, graph, 0));
  const double seconds = seconds_of([&] { check(cudaGraphLaunch(runnable, cudaStreamPerThread)); });
  cudaGraphExecDestroy(runnable);
  cudaGraphDestroy(graph);
  return seconds / launches;
}

// The text of the file.
inline std::string measured_device() {
  cudaDeviceProp device{};
  check(cudaGetDeviceProperties(&device, 0));
  const double clock = 1e3 * attribute(cudaDevAttrClockRate), cache = attribute(cudaDevAttrL2CacheSize),
               threads = resident_threads();
  const long eager = 8L * resident_threads();
  const long large = long(std::min<double>(device.totalGlobalMem / 64.0, 1 << 27)) / eager * eager,
             small = long(cache / 3 / 16);
  Buffer<double> to(large), from(large);
  check(cudaMemset(from.data(), 0, large * sizeof(double)));
  const auto tiny = [&] { scale_elements(block_threads, to.data(), from.data()); };
  const double queued = seconds_of(tiny);
  const auto scaling = [&](long count) {
    return seconds_of([&] { scale_elements(count, to.data(), from.data()); }) - queued;
  };
  const double bandwidth = 16.0 * large / seconds_of([&] { copy_eagerly(large, 1, to.data(), from.data()); });
  // Where the cache holds too little for that loop, a plain one must do.
  constexpr int passes = 200;
  const long cached = long(cache / 16 * 0.7) / eager * eager;
  const double cache_bandwidth = std::max(
      16.0 * small / std::max(1e-7, scaling(small)),
      16.0 * cached * passes / seconds_of([&] { copy_eagerly(cached, passes, to.data(), from.data()); }));
  // What a thread with one load takes beyond the rate, by the model's formula.
  const auto wait_of = [&](long count, double rate) {
    return std::cbrt(
        std::max(0.0, std::pow(scaling(count) / count * threads, 3) - std::pow(16 * threads / rate, 3)));
  };
  constexpr std::size_t link_bytes = 64 << 20;
  void* pinned = nullptr;
  check(cudaMallocHost(&pinned, link_bytes));
  const std::size_t moved = std::min(link_bytes, large * sizeof(double));
  const double link_latency = seconds_of([&] { copy(pinned, to.data(), sizeof(double)); });
  const double link = moved / seconds_of([&] { copy(to.data(), pinned, moved); });
  cudaFreeHost(pinned);

  std::ostringstream file;
  file.precision(4);
  const auto key = [&](const char* name, double value, const char* unit) {
    file << name << " = \"" << value << ' ' << unit << "\"\n";
  };
  file << "format = 1\n\n[accelerator]\nname = \"" << device.name << "\"\nthreads = " << resident_threads()
       << '\n';
  file << "coherent = " << (attribute(cudaDevAttrHostNativeAtomicSupported) != 0 ? "true" : "false") << '\n';
  key("peak_double", peak_flops<double>() / 1e12, "Tflop/s");
  key("peak_single", peak_flops<float>() / 1e12, "Tflop/s");
  key("clock", clock / 1e9, "GHz");
  key("memory", device.totalGlobalMem / 0x1p30, "GiB");
  key("bandwidth", bandwidth / 1e9, "GB/s");
  key("memory_wait", 1e6 * wait_of(large, bandwidth), "us");
  key("cache", cache / 0x1p20, "MiB");
  key("cache_bandwidth", cache_bandwidth / 1e9, "GB/s");
  key("cache_wait", clock * wait_of(small, cache_bandwidth), "cy");
  key("link_bandwidth", link / 1e9, "GB/s");
  key("link_latency", 1e6 * link_latency, "us");
  key("launch_latency", 1e6 * seconds_of([&] { tiny(), wait(); }), "us");
  key("queued_launch", 1e6 * queued, "us");
  key("graph_launch", 1e6 * graph_launch(tiny), "us");
  file << "\n[provenance]\naccelerator.standing = \"measured\"\naccelerator.source = \"kernels/gpu, with the "
          "sizes and the clock that the driver states\"\n";
  return file.str();
}

}  // namespace kernels::gpu
