// One copy of a job's data in a child process: its arrays, and each call's arguments.
#pragma once

#include <deque>
#include <map>
#include <string>
#include <vector>

#include "validation/measurement/job.hpp"
#include "validation/measurement/linking.hpp"

namespace cyclecast {

class JobData {
 public:
  // With safe values, first touched by `cores`. Throws Unsupported.
  JobData(const Job& job, const LoadedCode& code, Pages pages, const std::vector<int>& cores);

  // What a set-up function may change before bind().
  ArrayStore arrays;
  std::map<std::string, void*> objects;  // The user's own, by name; nothing in them is touched.
  std::map<std::string, double> values;
  std::deque<Buffer> blocks;  // Memory that must live as long as this.

  // Gives every input its value, and remembers the data as it then is.
  void bind();
  void restore();
  void call(std::size_t call, std::uint64_t repeats) const {
    const Bound& bound = bound_[call];
    bound.caller(bound.function, bound.slots.data(), repeats);
  }

  [[nodiscard]] const Job& job() const { return job_; }

 private:
  struct Bound {
    Caller* caller = nullptr;
    void* function = nullptr;
    std::vector<std::uint64_t> slots;
  };
  struct Store {
    std::byte* address = nullptr;
    std::uint64_t bits = 0;
    int bytes = 0;
  };
  class Binder;

  void adopt_globals(const JobCall& call);
  void link_rows(const JobCall& call);

  const Job& job_;
  const LoadedCode& code_;
  std::vector<Bound> bound_;
  std::vector<Store> stores_;  // A kernel may change what it gets by reference.
};

// The name by which a set-up function knows this input.
[[nodiscard]] const std::string& outer_name(const JobCall& call, const Input& input);

}  // namespace cyclecast
