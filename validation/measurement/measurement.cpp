#include "validation/measurement/measurement.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <numeric>

#include "engine/predict/findings.hpp"
#include "engine/support/error.hpp"
#include "engine/support/quantities.hpp"
#include "validation/measurement/assembly_subject.hpp"
#include "validation/measurement/copies.hpp"
#include "validation/measurement/source_subject.hpp"
#include "validation/measurement/summary.hpp"
#include "validation/timing/host.hpp"

namespace cyclecast {
namespace {

// Data this many times the size of the caches leaves nothing in them that the next pass could use (a
// judgement).
constexpr double beyond_caches = 4;

std::vector<int> cores_for(const Team& team) {
  const std::vector<HostCore>& all = host().cores;
  if (team.cores > std::ssize(all)) {
    throw InputError(Phrase::of(
        "<cores {0}>: this process may use {1} physical cores, and SMT is not modelled; ask for at most {1}",
        team.cores, all.size()));
  }
  std::vector<int> cores(all.size()), place_in_domain;
  std::iota(cores.begin(), cores.end(), 0);
  std::map<int, int> seen;
  for (const HostCore& core : all) place_in_domain.push_back(seen[core.domain]++);
  if (team.placement == Placement::spread) {
    std::ranges::sort(cores, {}, [&](int core) { return std::pair(place_in_domain[core], core); });
  }
  cores.resize(team.cores);
  std::ranges::sort(cores);
  return cores;
}

// Whether a team needs a copy of the work for each core, because the source does not share it out.
bool needs_copies(const Trial& trial) {
  if (trial.conditions.team.cores == 1) return false;
  bool has_directives = false;
  for (std::size_t i = 0; i < trial.build->artefacts.size(); ++i) {
    if (!trial.build->program->functions[i].kernel()->has_directives) continue;
    has_directives = true;
    if (const Compiler& compiler = *trial.build->artefacts[i].unit->compiler; !compiler.uses_openmp()) {
      throw InputError(
          Phrase::of("{0}: its OpenMP directives are off, so it would run on one core; add <flags -fopenmp>",
                     compiler.source().string()));
    }
  }
  return !has_directives;
}

Bytes cached_by(int cores) {
  Bytes total;
  for (const HostCache& cache : host().caches) {
    const int instances = (cores - 1) / cache.shared_by + 1;
    total += cache.size * instances;
  }
  return total;
}

// What a child process runs, whichever kind of input it comes from.
struct Task {
  std::function<std::unique_ptr<Subject>()> prepare;
  Bytes footprint;
  double scale = 1;  // From the time of a pass to that of the planned work.
  std::vector<ArrayNeed> arrays;
};

// Scheduling and linking take longer than a visit, so all trials of a build share them.
struct SharedCode {
  explicit SharedCode(const Build& build) : planner(build.program, build.target) {}

  Planner planner;
  std::map<std::string, std::int64_t> global_extents;
  std::optional<LinkedCode> linked;
};

class TrialRunner {
 public:
  TrialRunner(const Trial& trial, const MeasuringOptions& options, SharedCode& code)
      : trial_(trial), options_(options), code_(code) {
    check_target(*trial.machine);
    const Plan plan = code.planner.plan(*trial.machine, trial.conditions);
    explanation_ = explain(code.planner, *trial.machine, trial.conditions);
    seating_ = {cores_for(trial.conditions.team), needs_copies(trial), trial.conditions.team.first_touch,
                options.pages};
    if (seating_.copies) predict_copies(plan);
    require_measurable(*trial.build->program);
    if (is_assembly()) {
      if (!options.setup.empty())
        throw InputError("--setup: an assembly file has no names to set; measure its source");
      for (const PlannedLoop& loop : plan.loops) add_assembly_task(loop, plan);
    } else {
      for (Job& job : jobs_of(trial, plan)) add_source_task(std::move(job));
    }
  }

  void visit_tasks(const std::function<bool(const JobRecord&)>& is_due, const Progress& progress) {
    for (std::size_t i = 0; i < tasks_.size(); ++i) {
      if (!is_due(records_[i])) continue;
      if (!is_assembly() && !code_.linked) code_.linked.emplace(*trial_.build, setup(), code_.global_extents);
      visit_task(tasks_[i], records_[i],
                 part_of(progress, 1.0 * i / tasks_.size(), (i + 1.0) / tasks_.size()));
    }
  }

  [[nodiscard]] const std::vector<JobRecord>& records() const { return records_; }

  [[nodiscard]] Measurement finish(Cycles free_issue) {
    Measurement result = summarise(std::move(explanation_), records_, trial_.conditions.team, free_issue);
    result.warnings.insert(result.warnings.begin(), warnings_.begin(), warnings_.end());
    result.assumptions = assumptions();
    return result;
  }

 private:
  [[nodiscard]] bool is_assembly() const { return trial_.build->artefacts.empty(); }
  [[nodiscard]] int copies() const { return seating_.copies ? trial_.conditions.team.cores : 1; }

  void check_target(const Machine& machine) {
    const Target here = host_target();
    if (machine.target.isa != here.isa) {
      throw InputError(Phrase::of(
          "<machine {0}>: this host cannot run that machine's code; use a file from `<command calibrate>`",
          machine.name));
    }
    if (machine.target.cpu == here.cpu) return;
    warnings_.push_back(Phrase::of(
        "the prediction is for {0} ({1}), but this host is {2}; `<command calibrate>` writes its file",
        machine.name, machine.target.cpu, here.cpu));
  }

  void predict_copies(const Plan& plan) {
    Explanation changed = explain(with_copies(plan, copies()), *trial_.machine, trial_.conditions);
    changed.offload = std::move(explanation_.offload);  // A device would run the work once.
    explanation_ = std::move(changed);
  }

  [[nodiscard]] const std::filesystem::path& setup() const {
    return options_.setup.empty() ? trial_.build->setup : options_.setup;
  }

  [[nodiscard]] std::string shortage_of(Bytes memory) const {
    constexpr double usable_share = 0.9;  // A judgement: the rest is for code, stacks and page tables.
    if (memory * copies() < available_memory() * usable_share) return {};
    return fmt::format(
        "it would not fit in memory: its arrays, with a copy of those that it writes, need {}, and {} "
        "is free; use smaller sizes",
        readable(memory * copies()), readable(available_memory()));
  }

  void add_source_task(Job job) {
    JobRecord& record = records_.emplace_back(JobRecord{.failure = shortage_of(job.memory())});
    for (const JobCall& call : job.calls) record.rows.push_back(call.call->name);
    if (record.failure.empty()) record.failure = obstacle_to(job, !setup().empty(), copies());
    if (record.failure.empty()) {
      add_global_extents(job, code_.global_extents);
      if (setup().empty()) std::ranges::move(doubts_without_setup(job), std::back_inserter(warnings_));
    }
    Task& task = tasks_.emplace_back(Task{.footprint = job.footprint(), .arrays = job.arrays});
    task.prepare = [this, kept = std::move(job)] { return source_subject(kept, *code_.linked, seating_); };
  }

  void add_assembly_task(const PlannedLoop& loop, const Plan& plan) {
    JobRecord& record = records_.emplace_back(JobRecord{.rows = {plan.program->calls[loop.site.call].name}});
    Task& task = tasks_.emplace_back();
    try {
      if (!loop.core) throw Unsupported(loop.core.unknown());
      const Bytes from_memory = 2 * beyond_caches * cached_by(copies()) / copies();
      const AssemblyJob job(*loop.core, plan.sized ? std::nullopt : std::optional(from_memory));
      record.failure = shortage_of(job.memory());
      task = {[this, job] { return job.subject(seating_.cores, seating_.pages); }, job.memory(), job.scale()};
    } catch (const Unsupported& error) {
      record.failure = error.phrase;
    }
  }

  void visit_task(const Task& task, JobRecord& record, const Progress& progress) {
    const int cores = trial_.conditions.team.cores;
    const VisitPlan plan{.calls = record.rows.size(),
                         .cold = trial_.conditions.cold,
                         .counters = options_.counters && cores == 1 && record.events.empty(),
                         .fits_caches = task.footprint * copies() < beyond_caches * cached_by(cores),
                         .budget = options_.budget / options_.visits / tasks_.size(),
                         .time_limit = options_.time_limit};
    const VisitResult result = visit(task.prepare, plan, progress);
    const int step = result.outcome.step;
    record.failure = failure_of(result.outcome, step < 0 ? "the set-up" : record.rows[step], plan.time_limit);
    record.add(result, task.scale);
    if (!result.spoilt_array) return;
    add_once(warnings_, Phrase::of("{0} came to hold infinities or NaNs, which may change the time; give "
                                   "real data with --setup FILE",
                                   task.arrays[*result.spoilt_array].name));
  }

  [[nodiscard]] Phrase origin_of_data() const {
    if (is_assembly()) {
      return "each loop runs by itself, with a count of trips for its exit test and each stream in an array "
             "of its own";
    }
    if (!setup().empty()) return "the data comes from " + setup().string();
    return "real arrays hold values from 0.25 to 0.75, other reals 0.5 and integers 1 (--setup gives others)";
  }

  [[nodiscard]] std::vector<Phrase> assumptions() const {
    std::vector<Phrase> list{origin_of_data()};
    list.emplace_back(
        fmt::format("arrays start on a cache line, ask for {} pages, and are staggered against 4 KiB "
                    "aliasing; subnormal numbers count as zero",
                    options_.pages == Pages::huge ? "huge" : "small"));
    if (seating_.copies) {
      list.emplace_back(
          fmt::format("no OpenMP directive shares out the work, so each of the {} cores runs all of it on "
                      "arrays of its own; the prediction is of that too",
                      copies()));
    }
    return list;
  }

  const Trial& trial_;
  const MeasuringOptions& options_;
  SharedCode& code_;
  Explanation explanation_;
  Seating seating_;
  std::vector<Task> tasks_;
  std::vector<JobRecord> records_;  // By task.
  std::vector<Phrase> warnings_;
};

Cycles free_issue_in(const std::deque<TrialRunner>& runners) {
  std::vector<std::vector<TimedSample>> samples;
  for (const TrialRunner& runner : runners) {
    for (const JobRecord& record : runner.records()) {
      if (!record.samples.empty()) samples.push_back(record.samples.front());
    }
  }
  return free_issue_of(samples);
}

}  // namespace

bool Measurement::complete() const {
  return std::ranges::all_of(kernels, [](const KernelMeasurement& kernel) { return kernel.failure.empty(); });
}

std::vector<Measurement> measure(std::span<const Trial> trials, const MeasuringOptions& options,
                                 const Progress& progress) {
  std::map<const Build*, SharedCode> code;
  std::deque<TrialRunner> runners;
  for (const Trial& trial : trials)
    runners.emplace_back(trial, options, code.try_emplace(trial.build, *trial.build).first->second);
  Cycles free_issue;
  const int rounds = options.visits + options.spare_visits;
  for (int round = 0; round < rounds; ++round) {
    const bool spare = round >= options.visits;
    const auto is_due = [&](const JobRecord& job) {
      return spare ? awaits_free_core(job, free_issue) : job.failure.empty();
    };
    const double length = 1.0 / rounds / static_cast<double>(runners.size());
    for (std::size_t i = 0; i < runners.size(); ++i) {
      const double done = static_cast<double>(round * runners.size() + i) * length;
      runners[i].visit_tasks(
          is_due, part_of(progress, done, done + length, spare ? "waiting for a free core" : "measuring"));
    }
    free_issue = free_issue_in(runners);
  }
  std::vector<Measurement> results;
  for (TrialRunner& runner : runners) results.push_back(runner.finish(free_issue));
  return results;
}

void require_measurable(const Program& program) {
  if (!program.functions.empty() && std::holds_alternative<BinaryFunction>(program.functions.front().body))
    throw InputError(program.input + ": a binary can be predicted, but not measured; give its source");
}

}  // namespace cyclecast
