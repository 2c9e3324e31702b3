#include "validation/timing/openmp.hpp"

#include <cstdlib>

#include "engine/support/text.hpp"
#include "validation/timing/host.hpp"

namespace cyclecast {

void prepare_openmp(const std::vector<int>& cores) {
  std::vector<std::string> places;
  for (const int core : cores) places.push_back("{" + std::to_string(host().cores.at(core).cpu) + "}");
  setenv("OMP_NUM_THREADS", std::to_string(cores.size()).c_str(), 1);
  setenv("OMP_PLACES", joined(places, ",").c_str(), 1);
  setenv("OMP_PROC_BIND", "close", 1);
  for (const char* rival :
       {"OMP_DYNAMIC", "OMP_THREAD_LIMIT", "KMP_AFFINITY", "KMP_HW_SUBSET", "GOMP_CPU_AFFINITY"}) {
    unsetenv(rival);
  }
}

}  // namespace cyclecast
