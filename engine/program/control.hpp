// The integer skeleton of machine code, in terms of no particular instruction set: all that decides which
// blocks run, and how often.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "engine/support/position.hpp"

namespace cyclecast::control {

// Holds 64 bits: a general register, a lane of a vector register, a mask, or one of those below.
using Slot = std::uint16_t;
namespace slot {
constexpr Slot stack_pointer = 31, zero = 32;
// A comparison takes three: its two sides, and how they were compared. The second set is for branches that
// test a register and keep the flags.
constexpr Slot flags = 33, own_flags = 36;
constexpr Slot first_temporary = 39, first_lane = 44;
constexpr int lanes_per_vector = 8, first_mask = first_lane + 32 * lanes_per_vector, count = first_mask + 16;
}  // namespace slot

// In the order of Arm's encoding, where the lowest bit negates.
enum class Test : std::uint8_t {
  equal,
  unequal,
  not_below,
  below,
  negative,
  not_negative,
  overflow,
  no_overflow,
  above,
  not_above,
  not_less,
  less,
  greater,
  not_greater,
  always,
  unknown
};

enum class Relation : std::uint8_t {
  difference,
  sum,           // Of the left side and minus the right. x86 gives that the opposite carry.
  product,       // The left side is zero unless it overflowed.
  lanes,         // SVE's predicate of the lanes from the left side up to the right, without sign ...
  signed_lanes,  // ... and with it.
  literal        // The left side holds Arm's bits N, Z, C and V.
};

enum class Op : std::uint8_t {
  add,
  multiply,
  high_product,
  signed_high_product,
  divide,
  signed_divide,
  bit_and,
  bit_or,
  bit_xor,
  shift_left,
  shift_right,
  signed_shift_right,
  extend_sign,  // From as many bits as the operand says.
  leading_zeros,
  trailing_zeros,
  count_ones,
  select,      // `a` if the flags pass the test, else the operand.
  compare,     // `detail` is the Relation, and `lanes` counts for those of SVE.
  compare_if,  // If the flags pass the test; else they become the literal `detail`.
  forget,      // `detail` slots, from the target on.
  load,        // From the address that the operand gives ...
  look_up,     // ... which here moves with a loop.
  store,       // `a`, likewise.
  observe,     // The address `a` + operand of the access that the target numbers.
  call         // The target numbers the function's calls; `a` holds an indirect one's address.
};

// b * scale + constant
struct Operand {
  Slot b = slot::zero;
  std::int64_t scale = 1, constant = 0;
};

// target = a (op) operand, in so many bits, with zeros above them.
struct Effect {
  Op op = Op::forget;
  std::uint8_t bits = 64;
  Slot target = slot::zero, a = slot::zero;
  Operand operand;
  Test test = Test::always;
  std::uint8_t detail = 0, lanes = 0;
};

// What a call does, where no code of the callee is at hand.
enum class Service {
  opaque,
  fill,  // memset
  copy,  // memcpy and memmove
  allocate,
  allocate_into,  // posix_memalign
  release,
  assign_array,  // These five take flang's array descriptors.
  pack_array,
  test_contiguity,
  set_bounds,
  allocate_array,
  team_size,   // The most threads that a parallel region could get.
  gives_zero,  // As for the only member of a team: its number, ...
  gives_one,   // ... the team's size, or whether a turn is its own.
  llvm_fork,   // The rest are the calls of LLVM's and GNU's OpenMP libraries.
  llvm_static_part,
  llvm_open_queue,
  llvm_next_part,
  gnu_fork,
  gnu_fork_queue,
  gnu_open_queue,
  gnu_next_part
};

struct CallSite {
  std::string callee;  // "*" if indirect.
  InlineChain origin;
  int block = 0;
  Service service = Service::opaque;
  // Of an OpenMP call that shares out a loop: its counter's size, and the arguments where its bounds come and
  // go.
  int counter_bytes = 8, bounds_in = 0, bounds_out = 0;
  bool tail = false;      // A jump, which leaves the stack as it is.
  bool in_place = false;  // One repeated instruction, with the count of bytes in the effect's operand.
};

// An access whose addresses are reported.
struct Watch {
  int block = 0;
  int instruction = 0;   // In the block's MachineLoop.
  bool chained = false;  // It loads its own next address.
};

// A way from one block to the next. `way` numbers it as BranchWays does, in the innermost loop that holds
// both.
struct Edge {
  int to = 0;
  int loop = 0, way = 0;
};

struct Block {
  std::vector<Effect> effects;  // Only those that a branch can depend on.
  std::vector<Edge> edges;      // Of two, the first is taken if the flags pass the test.
  Test test = Test::unknown;
  Slot flags = slot::flags;
  int loop = 0, number = 0;  // In the function's loops, and in that MachineLoop.
  int instructions = 0;
  int first_edge = 0;  // Among the function's.
  bool returns = false;
  bool tries_atomically = false;  // It has an update on Arm that is repeated if another thread interferes.
  InlineChain origin;             // Of its last instruction.
};

struct Loop {
  int head = 0, parent = -1;
  int machine_loop = 0, ways = 0;
  // It shares its counter with the loop round it: a compiler gave one arm of a branch its own way back.
  bool is_an_arm = false;
};

// Blocks are in reverse post-order, without those from which it cannot return. Loop 0 is the function itself.
struct Function {
  std::string symbol;
  std::uint64_t address = 0;
  std::vector<Block> blocks;
  std::vector<Loop> loops;
  std::vector<CallSite> calls;
  std::vector<Watch> watches;
  int edges = 0;

  // The loop that a trip through this one is a trip of.
  [[nodiscard]] int whole(int loop) const { return loops[loop].is_an_arm ? whole(loops[loop].parent) : loop; }
  [[nodiscard]] bool holds(int loop, int block) const {
    int inner = blocks[block].loop;
    while (inner > loop) inner = loops[inner].parent;
    return inner == loop;
  }
};

// A function as one chain of calls reaches it. Its blocks, edges, loops and calls have numbers among those of
// all frames.
struct Frame {
  int function = 0;
  int caller = -1, site = -1;  // A frame, and the call there; no call if it only takes the address.
  int first_block = 0, first_edge = 0, first_loop = 0, first_call = 0;
  std::vector<int> callees;
};

struct Convention {
  std::vector<Slot> arguments, results;  // Integers and pointers.
  int return_address_bytes = 0;          // On the stack.
  Slot static_chain = slot::zero;
};

// One function with all that it calls. The first frame is its own.
struct Skeleton {
  std::vector<Function> functions;
  std::vector<Frame> frames;
  int blocks = 0, edges = 0, loops = 0, calls = 0;
  int slots = slot::first_lane;  // Lanes are numbered anew, as few matter.
  Convention convention;
  std::map<std::string, std::uint64_t, std::less<>> addresses;  // Of the global variables.

  [[nodiscard]] const Function& function_of(int frame) const { return functions[frames[frame].function]; }
};

}  // namespace cyclecast::control
