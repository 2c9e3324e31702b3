#pragma once

#include "engine/predict/plan.hpp"
#include "validation/measurement/harness.hpp"
#include "validation/measurement/visit.hpp"
#include "validation/timing/buffer.hpp"
#include "validation/timing/shared_object.hpp"

namespace cyclecast {

// One loop of an assembly file, ready to run.
class AssemblyJob {
 public:
  // With `unsized_bytes`, its streams together are that long, whatever was planned. Throws Unsupported.
  AssemblyJob(const CoreWork& loop, std::optional<Bytes> unsized_bytes);

  [[nodiscard]] Bytes memory() const { return Bytes(harness_.arena_bytes); }
  // The iterations that were planned, over those that one pass runs.
  [[nodiscard]] double scale() const { return scale_; }

  // Each of `cores` runs a copy. For a child process.
  [[nodiscard]] std::unique_ptr<Subject> subject(const std::vector<int>& cores, Pages pages) const;

 private:
  std::int64_t trips_;
  double scale_;
  Harness harness_;
  SharedObject code_;
};

}  // namespace cyclecast
