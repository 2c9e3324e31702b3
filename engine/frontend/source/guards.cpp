#include "engine/frontend/source/guards.hpp"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/IR/CFG.h>

#include <algorithm>

#include "engine/frontend/diagnostics.hpp"
#include "engine/frontend/source/flatten.hpp"
#include "engine/frontend/source/ir.hpp"
#include "engine/support/error.hpp"

namespace cyclecast {

Guards::Guards(Kernel& kernel, Translator& translator, const Addresses& addresses, llvm::LoopInfo& loops)
    : kernel_(kernel), translator_(translator), addresses_(addresses), loops_(loops) {
  kernel_.guards = {Guard{Route{}}};
}

int Guards::branch_number(int translated) {
  const auto [entry, added] = branch_numbers_.try_emplace(translated, kernel_.branches.size());
  if (!added) return entry->second;
  llvm::Instruction* test = translator_.branch(translated);
  DataBranch branch{user_position(test->getDebugLoc().get())};
  if (loops_.getLoopFor(test->getParent()) == nullptr && test->isTerminator() &&
      test->getNumSuccessors() == 2) {
    const auto loops_after = [&](unsigned successor) {
      llvm::SmallPtrSet<const llvm::BasicBlock*, 8> headers;
      for (const auto* block : llvm::depth_first(test->getSuccessor(successor))) {
        if (loops_.isLoopHeader(block)) headers.insert(block);
      }
      return headers;
    };
    const auto first = loops_after(0), second = loops_after(1);
    const bool first_has_more = first.size() > second.size();
    branch.skips_all_loops = llvm::all_of(first_has_more ? second : first, [&](const auto* header) {
      return (first_has_more ? first : second).contains(header);
    });
    branch.loops_run_if = first_has_more == (holding_successor(*test) == 0);
  }
  kernel_.branches.push_back(branch);
  return entry->second;
}

Guard Guards::routes(const Expression& reach) {
  constexpr std::size_t most_routes = 256;  // Eight branches in a row.
  const auto parts = reach.operands();
  if (reach.constant() == 0) return {};
  if (!has_leaf(reach, Leaf::branch)) return {{addresses_.finished(reach), {}}};
  if (reach.kind() == Expression::Kind::equal)
    return {{1, {{branch_number(*leaf_number(parts[0], Leaf::branch)), false}}}};
  if (parts.empty()) return {{1, {{branch_number(*leaf_number(reach, Leaf::branch)), true}}}};
  Guard left = routes(parts[0]);
  const Guard right = routes(parts[1]);
  if (left.size() * right.size() > most_routes) throw Unsupported(says::involved_conditions({}));
  if (reach.kind() == Expression::Kind::add) {
    left.insert(left.end(), right.begin(), right.end());
    return left;
  }
  Guard both;
  for (const auto& a : left) {
    for (const auto& b : right) {
      both.push_back({a.when * b.when, a.outcomes});
      both.back().outcomes.insert(both.back().outcomes.end(), b.outcomes.begin(), b.outcomes.end());
    }
  }
  return both;
}

int Guards::of(llvm::BasicBlock* block, const Expression& also) {
  const Guard guard = routes(translator_.reach(block) * also);
  const auto found = std::ranges::find(kernel_.guards, guard);
  if (found != kernel_.guards.end()) return static_cast<int>(found - kernel_.guards.begin());
  kernel_.guards.push_back(guard);
  return static_cast<int>(kernel_.guards.size()) - 1;
}

}  // namespace cyclecast
