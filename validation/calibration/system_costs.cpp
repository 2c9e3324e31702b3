#include "validation/calibration/system_costs.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <new>
#include <vector>

#include "engine/model/system.hpp"

namespace cyclecast {
namespace {

template <class Work>
Seconds time_taken_by(const Work& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return {std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count()};
}

SystemCosts one_round_of_system_costs() {
  constexpr std::size_t pages = 2048, allocations = 10'000;
  constexpr std::size_t block_bytes = 4000;  // Too large for glibc's per-thread lists, as an array is.
  const auto page_bytes = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  void* region =
      mmap(nullptr, pages * page_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (region == MAP_FAILED) throw std::bad_alloc();
  madvise(region, pages * page_bytes, MADV_NOHUGEPAGE);
  const Seconds touching = time_taken_by([&] {
    for (std::size_t page = 0; page < pages; ++page)
      static_cast<volatile char*>(region)[page * page_bytes] = 1;
  });
  const Seconds releasing = time_taken_by([&] { munmap(region, pages * page_bytes); });
  const Seconds allocating = time_taken_by([&] {
    for (std::size_t i = 0; i < allocations; ++i) {
      void* const volatile block = ::operator new(block_bytes);
      ::operator delete(block);
    }
  });
  const double small_pages = Bytes{static_cast<double>(pages * page_bytes)} / bytes_per_fault;
  return {touching / small_pages, releasing / small_pages, allocating / allocations};
}

}  // namespace

SystemCosts measured_system_costs() {
  constexpr std::size_t rounds = 15;
  std::vector<SystemCosts> samples(rounds);
  std::ranges::generate(samples, one_round_of_system_costs);
  SystemCosts medians;
  for (const auto cost : {&SystemCosts::page_fault, &SystemCosts::page_release, &SystemCosts::allocation}) {
    std::ranges::sort(samples, {}, cost);
    medians.*cost = samples[rounds / 2].*cost;
  }
  return medians;
}

}  // namespace cyclecast
