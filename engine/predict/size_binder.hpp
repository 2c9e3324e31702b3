// Gives each kernel's sizes their values, from the command line, the workload and the source.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "engine/frontend/workload/workload.hpp"
#include "engine/predict/conditions.hpp"
#include "engine/program/kernel.hpp"

namespace cyclecast {

// Whether a user who types this means that name: "nx" and "this->grid%NX" both mean "grid.nx".
[[nodiscard]] bool means(std::string_view typed, std::string_view name);
// The value that the user typed for a kernel's size, but not through "*".
[[nodiscard]] const std::pair<const std::string, double>* given_size(
    const std::map<std::string, double>& given, const Size& size, const Kernel& kernel);

// Refers to its arguments. Throws InputError.
class SizeBinder {
 public:
  SizeBinder(const Workload& workload, const Conditions& conditions, std::string input);

  // All but the extents that the accesses imply. What is missing gets a stand-in, until finish().
  [[nodiscard]] SizeValues bind(const Kernel& kernel, const Call& call,
                                std::vector<std::string>& assumptions);
  // Of an expression in the workload's sizes, or else in `own`.
  [[nodiscard]] std::int64_t value_of(const Expression& expression, const SizeValues& own = {});
  // One error for all missing sizes, or for a given one that nothing has.
  void finish() const;

  [[nodiscard]] const SizeValues& by_user_name() const { return shown_; }

 private:
  [[nodiscard]] std::optional<double> stated(const Size& size, const Kernel& kernel, const Call& call);
  [[nodiscard]] std::optional<double> typed(const std::string& name);
  [[nodiscard]] double wildcard_or_missing(const std::string& name);
  [[nodiscard]] std::int64_t whole(const std::string& name, double value, int bytes) const;

  const Workload& workload_;
  const Conditions& conditions_;
  std::string input_;
  SizeValues workload_sizes_, shown_;
  std::set<std::string_view> used_;
  std::vector<const Kernel*> kernels_;
  std::vector<std::string> missing_;
};

}  // namespace cyclecast
