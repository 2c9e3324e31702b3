#include "engine/predict/lowering.hpp"

#include <algorithm>
#include <cmath>

#include "engine/predict/diagnostics.hpp"
#include "engine/predict/extents.hpp"
#include "engine/predict/packing.hpp"
#include "engine/predict/reshaping.hpp"
#include "engine/program/size_expression.hpp"
#include "engine/program/size_names.hpp"

namespace cyclecast {
namespace {

class Lowerer {
 public:
  Lowerer(BoundKernel& bound, const LoweringInput& input, SizeBinder& binder)
      : bound_(bound),
        kernel_(bound.kernel),
        input_(input),
        binder_(binder),
        shift_(input.repeats > 1 ? 1 : 0) {}

  std::vector<Statement> run() {
    std::vector<Statement> body;
    if (input_.repeats == 0) return body;
    for (int index = 0; index < std::ssize(kernel_.loops); ++index) {
      if (kernel_.loops[index].parent < 0) add_loop(index, body);
    }
    if (shift_ == 0) return body;
    return {Loop{input_.repeats, 1, false, std::move(body)}};
  }

 private:
  void add_loop(int index, std::vector<Statement>& outer_body) {
    const SourceLoop& source = kernel_.loops[index];
    const BoundLoop& bound = bound_.loops[index];
    if (!bound.runs()) return;
    const auto members = input_.threading.members_in(index);
    Loop loop{shifted(bound.nest.back()), bound.share, members.has_value(), {}, members.value_or(0)};
    loop.body.reserve(source.accesses.size() + source.inner_loops.size());
    auto inner = source.inner_loops.begin();
    for (const auto& access : source.accesses) {
      for (; inner != source.inner_loops.end() && kernel_.loops[*inner].order < access.order; ++inner)
        add_loop(*inner, loop.body);
      add_access(access, index, loop.body);
    }
    for (; inner != source.inner_loops.end(); ++inner) add_loop(*inner, loop.body);
    add_as_emitted(std::move(loop), index, outer_body);
  }

  void add_as_emitted(Loop loop, int index, std::vector<Statement>& outer_body) {
    const int host = bound_.loops[index].host;
    const LoopShape& shape = input_.shapes[host];
    const int depth = kernel_.loops[index].depth;
    if (shape.reshaping == Reshaping::jammed && kernel_.loops[host].parent == index) {
      loop = jammed(loop, depth + shift_, shape.copies).value_or(loop);
    } else if (shape.reshaping == Reshaping::interchanged && shape.level == index) {
      if (auto nests = interchanged(loop, depth + shift_, kernel_.loops[host].depth - depth)) {
        std::ranges::move(*nests, std::back_inserter(outer_body));
        return;
      }
      bound_.loops[host].unknown = says::reordered_nest(kernel_.loops[host].position);
    }
    outer_body.emplace_back(std::move(loop));
  }

  [[nodiscard]] Expression shifted(const Expression& trips) const {
    if (shift_ == 0) return trips;
    return trips.replaced([&](const Expression& counter) {
      return Expression::counter(static_cast<int>(counter.value()) + shift_);
    });
  }

  void add_access(const SourceAccess& source, int index, std::vector<Statement>& body) {
    const double share = bound_.share_of(source.guard, index);
    if (share == 0) return;
    const int host = bound_.loops[index].host;
    Access access = affine_form(source, bound_, index);
    access.array = input_.arrays[source.array];
    access.share = share;
    access.account = input_.accounts[host];
    access.approximate = !source.strides || source.packing;
    if (source.packing) access = packed(access, source, bound_, index, input_.line);

    access.non_temporal |= source.stores && input_.shapes[index].non_temporal;
    if (source.index) access.scatter = scatter_of(source, access, index);
    const bool is_sparse_row = !kernel_.loops[index].trips;
    if (!source.strides && !is_sparse_row) {
      add_once(bound_.loops[host].diagnostics,
               says::nonlinear_address({}, kernel_.arrays[source.array].name));
    }
    std::shift_right(access.strides.begin(), access.strides.end(), shift_);
    if (shift_ > 0) access.strides.front() = 0;
    body.emplace_back(access);
  }

  // Users know an array by its argument's name or by the workload's.
  template <class Table>
  [[nodiscard]] auto entry_for(const Table& table, int array) const {
    return std::ranges::find_if(table, [&](const auto& entry) {
      return means(entry.first, kernel_.arrays[array].name) ||
             entry.first == input_.array_names[input_.arrays[array]];
    });
  }

  // Indices usually number the things that the outermost loop runs over, passes in time aside.
  [[nodiscard]] double driving_trips(int index) const {
    double trips = 1;
    for (const int outer : bound_.outwards_from(index)) {
      const bool drives = std::ranges::any_of(bound_.outwards_from(index), [&](int holder) {
        return std::ranges::any_of(kernel_.loops[holder].accesses, [&](const auto& access) {
          return (access.address.counters() >> kernel_.loops[outer].depth & 1U) != 0;
        });
      });
      if (drives || outer == index) trips = std::max(trips, bound_.loops[outer].mean_trips());
    }
    return trips;
  }

  Scatter scatter_of(const SourceAccess& source, const Access& access, int index) {
    const std::string& name = kernel_.arrays[source.array].name;
    const auto scale = static_cast<double>(
        std::max<std::int64_t>(1, std::abs(source.index->scale.bound(bound_.sizes).value())));
    const double element = kernel_.arrays[source.array].element.bytes;
    Diagnostics& diagnostics = bound_.loops[bound_.loops[index].host].diagnostics;
    Scatter scatter{{}, source.index->depth + shift_, source.index->draw};

    double row = 0;
    for (const std::int64_t stride : access.strides) {
      const auto size = static_cast<double>(std::abs(stride));
      if (size > scale && (row == 0 || size < row)) row = size;
    }
    if (row > 0) {
      scatter.span = {row};
      add_once(diagnostics, says::indices_within_row({}, name));
    } else if (const auto given = entry_for(bound_.data.span, source.array);
               given != bound_.data.span.end()) {
      scatter.span = {element * static_cast<double>(
                                    binder_.value_of(parse_size_expression(given->second), bound_.sizes))};
    } else {
      const auto [first, end] = bound_.extent_of(source.array, false);
      const auto seen = static_cast<double>(end - first);
      scatter.span = {seen > scale ? seen : scale * driving_trips(index)};
      add_once(diagnostics, says::index_span({}, name, scatter.span.value / element));
    }
    scatter.span = std::max(scatter.span, Bytes{static_cast<double>(access.bytes)});

    const auto& choices = bound_.data.locality;
    if (const auto given = entry_for(choices, source.array); given != choices.end()) {
      scatter.locality = given->second;
    } else if (choices.contains("")) {
      scatter.locality = choices.at("");
    } else {
      scatter.locality = bound_.data.assumed_locality();
      add_once(diagnostics, says::random_indices({}, name, scatter.locality));
    }
    return scatter;
  }

  BoundKernel& bound_;
  const Kernel& kernel_;
  const LoweringInput& input_;
  SizeBinder& binder_;
  int shift_;  // The loop over repeats takes depth 0.
};

}  // namespace

std::vector<Statement> lower(BoundKernel& bound, const LoweringInput& input, SizeBinder& binder) {
  return Lowerer(bound, input, binder).run();
}

}  // namespace cyclecast
