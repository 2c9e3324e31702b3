// Integer values in machine code, as linear forms over atoms, and how they change from trip to trip.
//
// A register that a loop writes starts each trip as a `carried` atom. If it comes back larger by an invariant
// amount, its closed form is initial + amount * counter. Substituting closed forms turns an address into
// base + step * counter. Arithmetic is taken not to wrap round.
#pragma once

#include <compare>
#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <tuple>
#include <vector>

#include "engine/frontend/binary/flow_graph.hpp"

namespace cyclecast {

struct LinearForm {
  std::int64_t constant = 0;
  std::vector<std::pair<int, std::int64_t>> terms;  // Atom and factor, by atom.

  [[nodiscard]] bool is_constant() const { return terms.empty(); }
  [[nodiscard]] bool is_zero() const { return terms.empty() && constant == 0; }
  void add(const LinearForm& other, std::int64_t factor = 1);
  auto operator<=>(const LinearForm&) const = default;
};

struct Movement {
  bool regular = true;
  bool wobbles = false;  // A branch or a conditional move adds a bounded amount.
  LinearForm step;

  [[nodiscard]] bool is_still() const { return regular && !wobbles && step.is_zero(); }
};

class Values {
 public:
  enum class Kind { unknown, carried, counter, function, load, product, choice, shifted, masked };
  enum class Area { other, stack, literal };

  explicit Values(const FlowGraph& graph);

  // Call before making the atoms of a loop.
  void enter(int loop);
  // A value that may differ on each trip of `loop` and of the loops round it.
  LinearForm unknown(int loop, Area area = Area::other);
  LinearForm carried(int loop);
  LinearForm function(std::vector<LinearForm> arguments, int loop);
  LinearForm load(const LinearForm& address, int loop);
  LinearForm product(const LinearForm& a, const LinearForm& b, int loop);
  LinearForm choice(std::vector<LinearForm> alternatives, int loop);
  LinearForm shifted_right(const LinearForm& value, std::int64_t bits, int loop);
  LinearForm masked(const LinearForm& value, std::int64_t mask, int loop);
  // The same value, as one atom if it has too many.
  LinearForm bounded(LinearForm value, int loop);

  struct Recurrence {
    LinearForm carried, initial, next;
  };
  // Finds the closed forms. Precondition: inner loops are solved.
  void solve(int loop, const std::vector<Recurrence>& recurrences);

  [[nodiscard]] LinearForm expanded(const LinearForm& value);
  [[nodiscard]] Movement movement(const LinearForm& value, int loop);
  [[nodiscard]] std::vector<LinearForm> arguments(const LinearForm& value) const;  // Of a function.
  [[nodiscard]] bool is_outside_loops(const LinearForm& value) const;
  [[nodiscard]] Area area(const LinearForm& address) const;

 private:
  struct Atom {
    Kind kind = Kind::unknown;
    int loop = 0;
    std::vector<LinearForm> operands;
    std::int64_t amount = 0;
    Area area = Area::other;
    int depth = 0;
    bool in_loop = false;  // Depends on an atom that was made in one.
    std::optional<LinearForm> closed;

    // Valid while their stamps are current.
    int expansion_stamp = -1, movement_stamp = -1, movement_loop = -1;
    LinearForm expansion;
    Movement movement;
  };

  LinearForm make(Atom atom);
  LinearForm make_once(Atom atom);
  bool solve_one(int loop, const Recurrence& recurrence);
  LinearForm expand(const LinearForm& value, int depth);
  LinearForm expand_atom(int atom, int depth);
  Movement atom_movement(int atom, int loop);
  Movement product_movement(const Atom& atom, int loop);
  Movement choice_movement(const Atom& atom, int loop);
  Movement bits_movement(const Atom& atom, int loop);

  const FlowGraph& graph_;
  std::deque<Atom> atoms_;
  std::map<std::tuple<Kind, std::int64_t, std::vector<LinearForm>>, int> known_;
  std::vector<int> counters_;  // By loop. Atoms made before its counter cannot change within a loop.
  int stamp_ = 0;
  int first_expanded_ = 0;
};

}  // namespace cyclecast
