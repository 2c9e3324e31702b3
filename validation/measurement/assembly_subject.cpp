#include "validation/measurement/assembly_subject.hpp"

#include <algorithm>
#include <cmath>

#include "validation/measurement/arrays.hpp"
#include "validation/timing/clock.hpp"
#include "validation/timing/crew.hpp"
#include "validation/timing/host.hpp"

namespace cyclecast {
namespace {

using HarnessFunction = void(const std::int64_t* registers, const void* reals);

class AssemblySubject final : public Subject {
 public:
  AssemblySubject(const Harness& harness, HarnessFunction* function, const std::vector<int>& cores,
                  Pages pages)
      : function_(function), cores_(cores), pin_(cores.front()) {
    constexpr std::size_t widest_vector = 256;  // Bytes: SVE's limit.
    for (std::size_t rank = 0; rank < cores.size(); ++rank) {
      Copy& copy = copies_.emplace_back(Copy{Buffer(harness.arena_bytes + widest_vector, 0, pages)});
      for (const auto [offset, arenas] : harness.registers) {
        copy.registers.push_back(offset + arenas * reinterpret_cast<std::intptr_t>(copy.arena.data()));
      }
    }
    fill();
  }

  void run(std::size_t /*call*/, std::uint64_t passes) override {
    crew_.run(cores_, [&](int rank) {
      for (std::uint64_t pass = 0; pass < passes; ++pass)
        function_(copies_[rank].registers.data(), copies_[rank].arena.data());
    });
  }
  void restore() override {}  // Without branches, values do not change the time.
  void evict() override {
    for (const Copy& copy : copies_) cyclecast::evict({copy.arena.data(), copy.arena.size()});
  }
  [[nodiscard]] std::optional<std::size_t> spoilt_array() const override { return std::nullopt; }

 private:
  struct Copy {
    Buffer arena;
    std::vector<std::int64_t> registers;
  };

  void fill() {
    crew_.run(cores_, [&](int rank) {
      fill_safely({copies_[rank].arena.data(), copies_[rank].arena.size()}, {ValueType::Kind::real, 8});
    });
  }

  HarnessFunction* function_;
  std::vector<int> cores_;
  Crew crew_;
  Pin pin_;
  std::vector<Copy> copies_;
};

std::int64_t trips_for(const CoreWork& loop, std::optional<Bytes> unsized_bytes) {
  constexpr double trips_without_streams = 10'000;  // Enough to hide the call.
  const auto step = static_cast<double>(bytes_per_trip(loop.steady->code->loops[loop.steady->loop]));
  const double trips = !unsized_bytes ? (loop.work.iterations / loop.steady->iterations).value
                       : step > 0     ? unsized_bytes->value / step
                                      : trips_without_streams;
  return std::max(1LL, std::llround(trips));
}

}  // namespace

AssemblyJob::AssemblyJob(const CoreWork& loop, std::optional<Bytes> unsized_bytes)
    : trips_(trips_for(loop, unsized_bytes)),
      scale_(loop.work.iterations / (loop.steady->iterations * Trips(trips_))),
      harness_(harness_for(*loop.steady->code, loop.steady->loop, host_target(), trips_)),
      code_(SharedObject::assemble(harness_.text)) {}

std::unique_ptr<Subject> AssemblyJob::subject(const std::vector<int>& cores, Pages pages) const {
  flush_subnormals();
  return std::make_unique<AssemblySubject>(harness_, code_.function<HarnessFunction>("harness"), cores,
                                           pages);
}

}  // namespace cyclecast
