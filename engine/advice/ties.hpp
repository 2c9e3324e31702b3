// What keeps the statements of one body in their order, besides the distances between their array accesses:
// results in registers, scalars in memory, code between the loops, and calls whose code is not at hand.
#pragma once

#include <span>

#include "engine/advice/subject.hpp"

namespace cyclecast {

struct Tie {
  enum class Kind {
    variable,  // One of the two writes it, and the other uses it.
    result,    // A call leaves it to its caller, who may hand it to any later call.
    unseen,    // A call may touch anything.
    between    // Something that must follow the one must precede the other.
  };
  Kind kind = Kind::variable;
  int step = 0;      // The member that it starts from, or the statement between.
  std::string name;  // Of the variable or the function; empty if it has none.
};

// Steps are the statements of the body of the last of the nested loops `around`.
class Ties {
 public:
  Ties(const AdviceSubject& subject, std::span<const Loop* const> around,
       std::span<const std::vector<Site>> sites_by_step);

  // What keeps a later step from running together with these. Both lists of members are in order.
  [[nodiscard]] std::optional<Tie> between(std::span<const int> members, int step) const;
  // The other steps before the last member that must run after one of the members.
  [[nodiscard]] std::vector<int> followers(std::span<const int> members) const;

 private:
  struct Touch {
    std::string thing, name;  // What it is in the whole pass, and what the source calls it.
    bool writes = false;
    bool has_distances = false;  // An access of a loop.
  };
  // A step, or code that the nests do not show.
  struct Node {
    int call = 0, place = 0;
    int step = -1;
    std::vector<Touch> touches;
    std::optional<std::string> unseen;
  };
  class Claims;

  void add_uses(int call, int parent);
  void add_use(Node& node, int call, const VariableUse& use) const;
  // Goes through the nodes from the first member up to that of `end`.
  void sweep(std::span<const int> members, int end, Claims& own, Claims& following) const;

  const AdviceSubject& subject_;
  std::vector<Node> nodes_;  // In the order of execution.
  std::vector<std::size_t> node_of_;
  std::map<int, std::string> results_;  // By call.
};

}  // namespace cyclecast
