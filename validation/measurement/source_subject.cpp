#include "validation/measurement/source_subject.hpp"

#include <sys/resource.h>

#include <deque>

#include "validation/measurement/setup.hpp"
#include "validation/timing/clock.hpp"
#include "validation/timing/crew.hpp"
#include "validation/timing/host.hpp"
#include "validation/timing/openmp.hpp"

namespace cyclecast {
namespace {

class SourceSubject final : public Subject {
 public:
  SourceSubject(const Job& job, const LinkedCode& linked, const Seating& seating)
      : job_(job), cores_(seating.cores), code_(linked) {
    // An OpenMP runtime reads the affinity mask when it starts, so that comes before pinning.
    if (auto* const threads = reinterpret_cast<int (*)()>(code_.find("omp_get_max_threads"))) threads();
    if (cores_.size() > 1 && !seating.copies) {
      set_threads_ = reinterpret_cast<void (*)(int)>(code_.find("omp_set_num_threads"));
    }
    if (seating.copies) crew_.emplace();
    pin_.emplace(cores_.front());
    for (std::size_t copy = 0; copy < (seating.copies ? cores_.size() : 1); ++copy) {
      std::vector<int> first_to_touch = seating.copies ? std::vector{cores_[copy]} : cores_;
      if (seating.first_touch == FirstTouch::serial) first_to_touch = {cores_.front()};
      JobData& data = copies_.emplace_back(job, code_, seating.pages, first_to_touch);
      if (linked.has_setup) run_setup(code_.find("cyclecast_setup"), data);
      data.bind();
    }
  }

  void run(std::size_t call, std::uint64_t passes) override {
    const std::uint64_t repeats = passes * job_.calls[call].planned.count;
    if (crew_) return crew_->run(cores_, [&](int rank) { copies_[rank].call(call, repeats); });
    const bool narrows = set_threads_ != nullptr && job_.calls[call].call->serial;
    if (narrows) set_threads_(1);
    copies_.front().call(call, repeats);
    if (narrows) set_threads_(static_cast<int>(cores_.size()));
  }

  void restore() override {
    for (JobData& data : copies_) data.restore();
  }

  void evict() override {
    for (const JobData& data : copies_) data.arrays.evict_all();
  }

  [[nodiscard]] std::optional<std::size_t> spoilt_array() const override {
    return copies_.front().arrays.spoilt();
  }

 private:
  const Job& job_;
  std::vector<int> cores_;
  LoadedCode code_;
  void (*set_threads_)(int) = nullptr;
  std::optional<Crew> crew_;
  std::optional<Pin> pin_;
  std::deque<JobData> copies_;
};

// Fortran puts automatic arrays of any size on the stack.
void lift_stack_limit() {
  rlimit limit{};
  getrlimit(RLIMIT_STACK, &limit);
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_STACK, &limit);
}

}  // namespace

std::unique_ptr<Subject> source_subject(const Job& job, const LinkedCode& linked, const Seating& seating) {
  lift_stack_limit();
  flush_subnormals();
  prepare_openmp(seating.copies ? std::vector{seating.cores.front()} : seating.cores);
  return std::make_unique<SourceSubject>(job, linked, seating);
}

}  // namespace cyclecast
