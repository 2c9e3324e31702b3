#include "engine/frontend/source/directives.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/LoopSimplify.h>

#include <algorithm>

#include "engine/frontend/diagnostics.hpp"
#include "engine/frontend/source/addresses.hpp"
#include "engine/frontend/source/flatten.hpp"
#include "engine/frontend/source/ir.hpp"
#include "engine/frontend/source/loop_extent.hpp"
#include "engine/frontend/source/openmp_calls.hpp"
#include "engine/program/polynomial.hpp"

namespace cyclecast {
namespace {

CalledLine called_line(const llvm::DILocation* location) {
  if (location == nullptr) return {};
  const Position position = position_of(location);
  CalledLine place{chain_of(location->getInlinedAt()), position.file, position.line};
  std::erase_if(place.context, [](const Position& call) { return call.line == 0; });
  return place;
}

// A block's reach, if data chooses the way there.
Expression with_willing_data(const Expression& reach) {
  if (!has_leaf(reach, Leaf::branch)) return reach;
  const auto parts = reach.operands();
  if (reach.kind() == Expression::Kind::add)
    return maximum(with_willing_data(parts[0]), with_willing_data(parts[1]));
  if (reach.kind() == Expression::Kind::multiply)
    return with_willing_data(parts[0]) * with_willing_data(parts[1]);
  return 1;
}

bool is_divided_by_team(const Expression& trips) {
  const auto is_team = [](const Expression& leaf) {
    return leaf == Expression::size(members_name) || leaf == Expression::size(team_size_name);
  };
  return (trips.kind() == Expression::Kind::divide && any_leaf(trips.operands()[1], is_team)) ||
         std::ranges::any_of(trips.operands(), is_divided_by_team);
}

// The constructs that are open at some point.
struct OpenConstructs {
  int region = 0;
  int inner_regions = 0, lone_blocks = 0;
  Clause next_threads = Expression(0);
};

class DirectiveReader {
 public:
  DirectiveReader(llvm::Function& function, llvm::LoopInfo& loops, llvm::DominatorTree& dominators,
                  llvm::ScalarEvolution& evolution)
      : function_(function),
        loops_(loops),
        dominators_(dominators),
        places_(function),
        symbols_(names_, places_),
        translator_(loops, dominators, evolution, places_, symbols_),
        addresses_(translator_, symbols_, no_numbers_) {}

  // Constructs nest, so those open in a block are the ones that its dominator left open.
  Directives read() {
    std::map<const llvm::BasicBlock*, OpenConstructs> left_open;
    for (auto* block : llvm::ReversePostOrderTraversal<llvm::Function*>(&function_)) {
      const auto* before = dominators_.getNode(block)->getIDom();
      OpenConstructs open = before == nullptr ? OpenConstructs{} : left_open.at(before->getBlock());
      if (loops_.isLoopHeader(block)) add_loop(*loops_.getLoopFor(block), open);
      for (auto& instruction : *block) {
        if (auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction)) visit(*call, open);
        if (llvm::isa<llvm::AtomicRMWInst, llvm::AtomicCmpXchgInst>(instruction)) note_turns(instruction);
      }
      left_open[block] = std::move(open);
    }
    for (const auto& [region, place] : openings_) {
      if (skipped_unless_.contains(place)) result_.regions[region].active = skipped_unless_[place];
    }
    result_.sizes = std::move(names_.sizes);
    result_.inputs = std::move(names_.inputs);
    return std::move(result_);
  }

 private:
  void visit(llvm::CallBase& call, OpenConstructs& open) {
    switch (openmp_role_of(call)) {
      case OpenMpCall::sets_threads:
        open.next_threads = clause(call.getArgOperand(2), call);
        break;
      case OpenMpCall::opens_region:
        open_region(call, open);
        break;
      case OpenMpCall::skips_region:
        skipped_unless_[called_line(call.getDebugLoc().get())] = unless_reached(call);
        break;
      case OpenMpCall::closes_region:
        if (open.inner_regions == 0) open.region = 0;
        open.inner_regions = std::max(0, open.inner_regions - 1);
        break;
      case OpenMpCall::shares_loop:
        add_directive(call, open);
        break;
      case OpenMpCall::barrier:
        add_event(TeamEvent::Kind::barrier, call, open);
        break;
      case OpenMpCall::reduction:
        add_event(TeamEvent::Kind::reduction, call, open);
        break;
      case OpenMpCall::goes_alone:
        ++open.lone_blocks;
        break;
      case OpenMpCall::rejoins:
        --open.lone_blocks;
        break;
      case OpenMpCall::takes_turn:
        note_turns(call);
        break;
      case OpenMpCall::other:
        break;
    }
  }

  [[nodiscard]] Clause clause(llvm::Value* value, const llvm::Instruction& user) {
    const Expression stated = translator_.value(value, loops_.getLoopFor(user.getParent()));
    return depends_on_data(stated) ? Clause() : addresses_.finished(stated);
  }

  [[nodiscard]] Expression condition_of(llvm::CallBase& call) {
    return addresses_.finished(with_willing_data(translator_.reach(call.getParent())));
  }

  [[nodiscard]] Clause unless_reached(llvm::CallBase& call) {
    for (auto* from : llvm::predecessors(call.getParent())) {
      const auto* branch = llvm::dyn_cast<llvm::BranchInst>(from->getTerminator());
      if (branch != nullptr && branch->isConditional() && !clause(branch->getCondition(), *branch)) return {};
    }
    return is_equal(condition_of(call), 0);
  }

  void open_region(llvm::CallBase& call, OpenConstructs& open) {
    if (open.region > 0) {
      ++open.inner_regions;
      return;
    }
    const llvm::DILocation* location = call.getDebugLoc().get();
    open.region = static_cast<int>(result_.regions.size());
    openings_[open.region] = called_line(location);
    result_.regions.push_back(
        {user_position(location), clause(call.getArgOperand(0), call), open.next_threads});
    open.next_threads = 0;
    add_event(TeamEvent::Kind::fork, call, open);
  }

  void add_directive(llvm::CallBase& call, const OpenConstructs& open) {
    const llvm::DILocation* location = call.getDebugLoc().get();
    LoopDirective& directive = result_.directives.emplace_back(called_line(location), open.region);
    if (open.inner_regions > 0) return;
    const auto [kind, chunk] = schedule_of(call);
    directive.sharing = {kind.value_or(TeamSchedule::fixed), chunk == nullptr ? 0 : clause(chunk, call)};
    if (!kind)
      add_once(result_.diagnostics, says::open_schedule(user_position(location), directive.place.line));
  }

  void add_event(TeamEvent::Kind kind, llvm::CallBase& call, const OpenConstructs& open) {
    if (open.inner_regions > 0) return;
    const llvm::Loop* loop = loops_.getLoopFor(call.getParent());
    result_.events.push_back(
        {kind, open.region, condition_of(call),
         loop == nullptr ? std::nullopt : std::optional(called_line(loop_location(*loop))),
         static_cast<int>(result_.directives.size()) - 1});
  }

  void add_loop(const llvm::Loop& loop, const OpenConstructs& open) {
    const auto trips = translator_.count(&loop).back_edges;
    result_.kept_loops.push_back({called_line(loop_location(loop)), open.region,
                                  open.lone_blocks > 0 || open.inner_regions > 0,
                                  trips && is_divided_by_team(*trips)});
  }

  void note_turns(const llvm::Instruction& instruction) {
    const Position place = user_position(instruction.getDebugLoc().get());
    if (loops_.getLoopFor(instruction.getParent()) != nullptr)
      add_once(result_.diagnostics, says::threads_take_turns(place, place.line));
  }

  llvm::Function& function_;
  llvm::LoopInfo& loops_;
  llvm::DominatorTree& dominators_;
  Kernel names_;
  Places places_;
  Symbols symbols_;
  Translator translator_;
  std::map<const llvm::Loop*, int> no_numbers_;
  Addresses addresses_;
  Directives result_;
  std::map<int, CalledLine> openings_;  // By region.
  std::map<CalledLine, Clause> skipped_unless_;
};

}  // namespace

Directives read_directives(llvm::Function& function) {
  llvm::Function& copy = flattened(function);
  llvm::DominatorTree dominators(copy);
  llvm::LoopInfo loops(dominators);
  llvm::AssumptionCache assumptions(copy);
  for (auto* loop : std::vector<llvm::Loop*>(loops.begin(), loops.end()))
    llvm::simplifyLoop(loop, &dominators, &loops, nullptr, &assumptions, nullptr, false);
  const llvm::TargetLibraryInfoImpl library(function.getParent()->getTargetTriple());
  llvm::TargetLibraryInfo known_functions(library);
  llvm::ScalarEvolution evolution(copy, known_functions, assumptions, dominators, loops);
  return DirectiveReader(copy, loops, dominators, evolution).read();
}

}  // namespace cyclecast
