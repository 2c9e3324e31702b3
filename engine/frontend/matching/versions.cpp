#include "engine/frontend/matching/versions.hpp"

#include <algorithm>
#include <cmath>

#include "engine/frontend/matching/origins.hpp"
#include "engine/frontend/matching/trip_size.hpp"

namespace cyclecast {
namespace {

// Compilers share and fold work, but not this much of it.
constexpr double least_work_kept = 0.3;
// A jam at least doubles the arithmetic, and adds accesses.
constexpr double jammed_arithmetic = 1.75, jammed_accesses = 1.2;
constexpr std::int64_t most_unrolled = 4096;

class Explainer {
 public:
  Explainer(const Kernel& kernel, int source_loop, const MachineCode& code, const std::vector<int>& copy,
            const SizeValues& known)
      : kernel_(kernel),
        index_(source_loop),
        loop_(kernel.loops[source_loop]),
        code_(code),
        known_(known),
        copy_(copy) {}

  [[nodiscard]] LoopMatch explain() const {
    for (int level = loop_.parent; level >= 0 && copies_below(level) && all_constant_inside(level);
         level = parent_of(level)) {
      const SourceLoop body = flattened(level);
      const auto attempt = [&](int loop) { return unrolled(loop, level, body); };
      if (auto versions = collected(deepest_with_work(body), attempt); !versions.empty()) {
        return {std::move(versions), {}, Reshaping::unrolled};
      }
    }
    const std::vector<int> deepest = deepest_with_work(loop_);
    if (auto versions = collected(deepest, [&](int loop) { return counting(loop, index_, false); });
        !versions.empty()) {
      return as_written(std::move(versions), deepest);
    }
    for (int level = loop_.parent; level >= 0; level = parent_of(level)) {
      if (auto versions = collected(deepest, [&](int loop) { return counting(loop, level, false); });
          !versions.empty()) {
        const int copies = keep_most_copies(versions);
        const bool is_a_tile =
            level == loop_.parent && copies > 1 && copies * 2 > longest_run() && copies <= longest_run();
        return {std::move(versions), {}, is_a_tile ? Reshaping::unrolled : Reshaping::interchanged};
      }
    }
    return straight_line();
  }

 private:
  [[nodiscard]] int parent_of(int level) const { return kernel_.loops[level].parent; }

  [[nodiscard]] std::optional<std::int64_t> constant_trips(int level) const {
    const SourceLoop& loop = kernel_.loops[level];
    return loop.trips ? loop.trips->bound(known_).constant() : std::nullopt;
  }

  // Executions of the innermost body per iteration of `level`, if the compiler could know them.
  [[nodiscard]] std::optional<std::int64_t> copies_below(int level) const {
    std::int64_t copies = 1;
    for (int inner = index_; inner != level; inner = parent_of(inner)) {
      const auto trips = constant_trips(inner);
      if (!trips || *trips > most_unrolled / copies) return std::nullopt;
      copies *= std::max<std::int64_t>(1, *trips);
    }
    return copies;
  }

  [[nodiscard]] bool all_constant_inside(int level) const {
    return std::ranges::all_of(kernel_.loops[level].inner_loops, [&](int inner) {
      return constant_trips(inner) && all_constant_inside(inner);
    });
  }

  // The loop with those inside it unrolled: as many steps, and accesses as wide, as all their iterations.
  [[nodiscard]] SourceLoop flattened(int level) const {
    SourceLoop body = kernel_.loops[level];
    for (const int index : body.inner_loops) {
      SourceLoop inner = flattened(index);
      const auto trips = std::clamp<std::int64_t>(*constant_trips(index), 1, most_unrolled);
      for (auto& step : inner.steps)
        step.operations.add(Operations(step.operations), static_cast<double>(trips - 1));
      for (auto& access : inner.accesses) {
        if ((access.address.counters() >> inner.depth & 1U) == 0 && !access.index) continue;
        access.type.bytes =
            static_cast<int>(std::min(access.type.bytes * trips, most_unrolled * most_unrolled));
        if (access.index) access.index->depth = std::min(access.index->depth, body.depth);
      }
      std::ranges::move(inner.steps, std::back_inserter(body.steps));
      std::ranges::move(inner.accesses, std::back_inserter(body.accesses));
    }
    return body;
  }

  [[nodiscard]] bool repeats_inside(const MachineLoop& machine_loop, int level) const {
    return std::ranges::any_of(kernel_.loops[level].inner_loops, [&](int inner) {
      const SourceLoop& loop = kernel_.loops[inner];
      // One Fortran array statement or one macro puts a whole nest in one place.
      return loop.first != kernel_.loops[level].first && repeats_in(machine_loop, loop) == true;
    });
  }

  [[nodiscard]] std::ptrdiff_t work_from(int loop, const SourceLoop& source) const {
    return std::ranges::count_if(code_.loops[loop].instructions, [&](const auto& instruction) {
      return is_work(instruction) && comes_from(instruction, source);
    });
  }

  // Outer machine loops hold what was hoisted or peeled.
  [[nodiscard]] std::vector<int> deepest_with_work(const SourceLoop& source) const {
    std::vector<int> working = copy_;
    std::erase_if(working, [&](int loop) {
      return code_.loops[loop].is_function ||
             (work_from(loop, source) == 0 && repeats_in(code_.loops[loop], source) != true);
    });
    for (const int loop : std::vector(working)) {
      for (int outer = code_.loops[loop].parent; outer >= 0; outer = code_.loops[outer].parent)
        std::erase(working, outer);
    }
    return working;
  }

  template <class Attempt>
  [[nodiscard]] static std::vector<Version> collected(const std::vector<int>& loops, const Attempt& attempt) {
    std::vector<Version> versions;
    for (const int loop : loops) {
      if (auto version = attempt(loop)) versions.push_back(std::move(*version));
    }
    return versions;
  }

  [[nodiscard]] std::optional<int> step_through(int loop, int level, const SourceLoop& body,
                                                bool unit_strides) const {
    const MachineLoop& machine_loop = code_.loops[loop];
    const auto evidence =
        step_from_strides(machine_loop, body, kernel_, kernel_.loops[level].depth, known_, unit_strides);
    const bool claims_interchange = &body == &loop_ && level != index_;  // That needs proof.
    if (!evidence.consistent || (claims_interchange && !evidence.step)) return std::nullopt;
    if (evidence.step) return evidence.step;
    if (const auto bodies = bodies_from_work(machine_loop, body).best())
      return step_from_work(machine_loop, *bodies);
    // Without a witness, one iteration a trip is only safe if no vectors are at work.
    const bool has_vectors = std::ranges::any_of(machine_loop.instructions, [](const auto& instruction) {
      return is_work(instruction) && instruction.vector_bytes > 0;
    });
    return has_vectors ? std::nullopt : std::optional(step_from_work(machine_loop, 1));
  }

  [[nodiscard]] std::optional<Version> unrolled(int loop, int level, const SourceLoop& body) const {
    const MachineLoop& machine_loop = code_.loops[loop];
    if (repeats_inside(machine_loop, level) || !machine_loop.inner_loops.empty()) return std::nullopt;
    const auto step = step_through(loop, level, body, false);
    const auto copies = static_cast<int>(*copies_below(level));
    // An interchanged loop also repeats outside the innermost, but holds only one copy of its body.
    const double needed = copies == 2 ? 0.6 : copies == 3 ? 0.4 : least_work_kept;
    if (!step || bodies_from_work(machine_loop, body).most().value_or(*step) < *step * needed)
      return std::nullopt;
    return Version{{loop, level}, *step, copies};
  }

  [[nodiscard]] std::optional<Version> counting(int loop, int level, bool unit_strides) const {
    const MachineLoop& machine_loop = code_.loops[loop];
    const bool calls_library = std::ranges::any_of(machine_loop.instructions, [&](const auto& instruction) {
      return is_library_copy(instruction.callee) && comes_from(instruction, loop_);
    });
    const bool computes =
        std::ranges::any_of(loop_.steps, [](const Step& step) { return step.operations.total() > 0; });
    if (calls_library && !computes) return std::nullopt;
    if ((calls_library || !machine_loop.inner_loops.empty()) && repeats_in(machine_loop, loop_) != true)
      return std::nullopt;
    const auto step = step_through(loop, level, loop_, unit_strides);
    if (!step || constant_trips(level).value_or(*step) < *step) return std::nullopt;
    const WorkEvidence work = bodies_from_work(machine_loop, loop_);
    if (work.straight && work.most().value_or(*step) < *step * least_work_kept) return std::nullopt;
    // An outer loop that the compiler made for very short rows, with the remainder's copies in it.
    const bool repeats_outside =
        level == index_ && loop_.parent >= 0 && repeats_in(machine_loop, loop_) == false;
    if (repeats_outside && std::ranges::any_of(copy_, [&](int other) {
          return repeats_in(code_.loops[other], loop_) == true;
        })) {
      return std::nullopt;
    }
    Version version{{loop, level}, *step};
    version.needs_unit_stride = unit_strides;
    return version;
  }

  // Bodies per step of the addresses: a jam, an outer loop in the vector's lanes, or an unrolled tile.
  [[nodiscard]] int copies_in(const Version& version) const {
    const WorkEvidence work = bodies_from_work(code_.loops[version.loop], loop_);
    const double bodies = work.arithmetic.value_or(work.stores.value_or(0)) / version.step;
    const bool beyond_doubt = work.straight || version.level != index_;
    if (loop_.parent < 0 || !beyond_doubt || bodies < jammed_arithmetic ||
        work.accesses.value_or(0) / version.step < jammed_accesses)
      return 1;
    return static_cast<int>(std::lround(bodies));
  }

  // The others run the row that a jam leaves over, or the short last tile.
  int keep_most_copies(std::vector<Version>& versions) const {
    for (auto& version : versions) version.copies = copies_in(version);
    const int copies = std::ranges::max(versions, {}, &Version::copies).copies;
    std::erase_if(versions, [&](const Version& version) { return version.copies != copies; });
    return copies;
  }

  // The trips of the first run with very large sizes: small if a tile bounds them.
  [[nodiscard]] std::int64_t longest_run() const {
    if (!loop_.trips) return most_unrolled * 2;
    return loop_.trips->bound(known_)
        .replaced([](const Expression& leaf) {
          return Expression(leaf.kind() == Expression::Kind::size ? most_unrolled * 2 : 0);
        })
        .value();
  }

  [[nodiscard]] LoopMatch as_written(std::vector<Version> versions, std::vector<int> others) const {
    for (const auto& version : versions) std::erase(others, version.loop);
    const int copies = keep_most_copies(versions);
    std::ranges::move(collected(others, [&](int loop) { return counting(loop, index_, true); }),
                      std::back_inserter(versions));
    return {std::move(versions), {}, copies > 1 ? Reshaping::jammed : Reshaping::none};
  }

  // Unrolled into a loop that has other inner loops, or into the function's body.
  [[nodiscard]] LoopMatch straight_line() const {
    if (!copies_below(loop_.parent)) return {};
    const int holder = std::ranges::max(copy_, {}, [&](int loop) {
      const MachineLoop& candidate = code_.loops[loop];
      return std::tuple(loop_.parent < 0 || !candidate.is_function, bodies_from_work(candidate, loop_).best(),
                        count_from(candidate, loop_), !candidate.inner_loops.empty());
    });
    const MachineLoop& machine_loop = code_.loops[holder];
    const auto trips = static_cast<double>(*copies_below(loop_.parent));
    // A few iterations may dissolve into the code round them.
    const bool may_dissolve = loop_.parent >= 0 && trips <= 16 && !machine_loop.is_function;
    if (repeats_in(machine_loop, loop_) == true) return {};
    if (!may_dissolve && bodies_from_work(machine_loop, loop_).most().value_or(0) < trips * least_work_kept)
      return {};
    int level = loop_.parent;
    while (level >= 0 && copies_below(parent_of(level)) &&
           (machine_loop.is_function || repeats_in(machine_loop, kernel_.loops[level]) == false)) {
      level = parent_of(level);
    }
    return {{Version{{holder, level}, 1, static_cast<int>(*copies_below(level))}}, {}, Reshaping::unrolled};
  }

  const Kernel& kernel_;
  int index_;
  const SourceLoop& loop_;
  const MachineCode& code_;
  const SizeValues& known_;
  const std::vector<int>& copy_;
};

}  // namespace

LoopMatch explain_copy(const Kernel& kernel, int source_loop, const MachineCode& code,
                       const std::vector<int>& copy, const SizeValues& known) {
  return Explainer(kernel, source_loop, code, copy, known).explain();
}

}  // namespace cyclecast
