// Gives the calls that read a size, such as atoi or scanf, the value that the user named. Where a branch on
// data could go round such a call and keep a default, it goes to the call.
#pragma once

#include "engine/counting/services.hpp"

namespace cyclecast::control {

class Deliveries {
 public:
  Deliveries(const Skeleton& skeleton, const Entry& entry);

  // Writes what the call writes, and returns its result if that is known.
  std::optional<Value> make(int frame, int site, LibraryCall& call);
  // The edge that a branch on data must take to reach a call that is still awaited.
  [[nodiscard]] std::optional<int> way(int frame, int block) const;
  // If so the loop goes on, as one over a command line's options does.
  [[nodiscard]] bool are_awaited_in(int frame, int loop) const;

 private:
  // The block of this frame from which the call is made, or one that leads to it.
  [[nodiscard]] std::optional<int> block_of(const Delivery& delivery, int frame) const;

  const Skeleton& skeleton_;
  const std::vector<Delivery>& all_;
  std::vector<const Delivery*> awaited_;
};

}  // namespace cyclecast::control
