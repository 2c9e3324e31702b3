#include "validation/timing/crew.hpp"

#include "validation/timing/clock.hpp"
#include "validation/timing/host.hpp"

namespace cyclecast {

Crew::Crew() : workers_(host().cores.size()) {
  for (int core = 1; core < workers_.size(); ++core) {
    workers_[core].thread = std::thread([this, core] { serve(workers_[core], core); });
  }
}

Crew::~Crew() {
  job_ = nullptr;
  for (Worker& worker : workers_) {
    worker.called = true;
    worker.called.notify_one();
    if (worker.thread.joinable()) worker.thread.join();
  }
}

void Crew::serve(Worker& worker, int core) {
  constexpr Seconds patience{
      500e-6};  // Spins this long between jobs, since waking takes longer than a sample.
  const Pin pin(core);
  while (true) {
    for (Seconds bedtime = now() + patience; !worker.called && now() < bedtime;) {
      if (busy_ > 0) bedtime = now() + patience;
    }
    worker.called.wait(false);
    worker.called = false;
    if (job_ == nullptr) return;
    (*job_)(worker.rank);
    --busy_;
  }
}

void Crew::run(const std::vector<int>& cores, const Job& job) {
  job_ = &job;
  int own_rank = -1;
  for (int rank = 0; rank < cores.size(); ++rank) {
    if (cores[rank] == 0) {
      own_rank = rank;
      continue;
    }
    Worker& worker = workers_.at(cores[rank]);
    worker.rank = rank;
    ++busy_;
    worker.called = true;
    worker.called.notify_one();
  }
  if (own_rank >= 0) job(own_rank);
  while (busy_ > 0) {
  }
}

}  // namespace cyclecast
