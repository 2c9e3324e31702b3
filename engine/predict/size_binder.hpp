// Gives each kernel's sizes their values, from the conditions, the program and the source.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "engine/predict/conditions.hpp"
#include "engine/program/program.hpp"

namespace cyclecast {

struct BoundCall {
  std::int64_t count = 1;
  SizeValues sizes;   // A kernel's, but for the extents that its accesses imply; a stream loop's iterations.
  bool sized = true;  // False for a stream loop that was given none.
};

// Refers to its arguments. Throws InputError.
class SizeBinder {
 public:
  SizeBinder(const Program& program, const Conditions& conditions);

  // What is missing gets a stand-in, until check().
  [[nodiscard]] BoundCall bind(const Call& call);
  // Of an expression in the program's sizes, or else in `own`.
  [[nodiscard]] std::int64_t value_of(const Expression& expression, const SizeValues& own = {});
  // One error for all missing sizes, or for a given one that nothing has.
  void check() const;

  [[nodiscard]] const SizeValues& by_user_name() const { return shown_; }
  [[nodiscard]] const Diagnostics& diagnostics() const { return diagnostics_; }

 private:
  [[nodiscard]] SizeValues kernel_sizes(const Kernel& kernel, const Call& call);
  [[nodiscard]] SizeValues stream_iterations();
  [[nodiscard]] std::optional<double> stated(const Size& size, const Kernel& kernel, const Call& call);
  [[nodiscard]] std::optional<double> typed(const std::string& name);
  [[nodiscard]] double wildcard_or_missing(const std::string& name);
  [[nodiscard]] std::int64_t whole(const std::string& name, double value, int bytes) const;

  const Program& program_;
  const Conditions& conditions_;
  SizeValues program_sizes_, shown_;
  std::set<std::string_view> used_;
  std::vector<std::string> missing_;
  Diagnostics diagnostics_;
};

}  // namespace cyclecast
