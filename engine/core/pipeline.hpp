// An out-of-order core, for what no bound shows: operations that wait for a long chain fill the scheduler or
// the window, and keep later ones from starting.
//
// Older operations have priority for every resource, so one pass in program order finds each one's times:
//
//   issue = when the front end has it, and the window, a register and the scheduler have room
//   start = the first cycle after that in which its operands are ready and one of its ports is free
//
// Ignores the load and store queues, and the decoders.
#pragma once

#include <array>
#include <functional>
#include <queue>
#include <vector>

#include "engine/core/micro_ops.hpp"
#include "engine/core/occupancy.hpp"

namespace cyclecast {

[[nodiscard]] Occupancy occupancy_of_call(const MicroOp& op, const PortModel& model);

// Times are cycles since the first operation. Refers to the model and to the operations that it has run.
class Pipeline {
 public:
  explicit Pipeline(const PortModel& model);

  // Returns its start. `stored`: the start of the store that feeds it.
  double run(const MicroOp& op, double stored = 0);
  void take_branch();
  // While it is on, the front end keeps up with issue.
  void use_loop_buffer(bool on) { fetch_width_ = on ? 0 : model_.fetch_width; }
  void mispredict(double decided);
  void forget_registers() { results_ = {}; }

  [[nodiscard]] double retired() const { return retired_; }

 private:
  // Holds its entries until each one's time.
  class Buffer {
   public:
    explicit Buffer(int capacity) : free_(capacity) {}
    [[nodiscard]] double room_for(double amount, double from);
    void hold(double amount, double until);

   private:
    using Entry = std::pair<double, double>;
    std::priority_queue<Entry, std::vector<Entry>, std::greater<>> held_;
    double free_;
  };

  // How much of each cycle a port has spent.
  class Calendar {
   public:
    [[nodiscard]] int first_free(int cycle);
    void book(int cycle, double cycles);
    double booked = 0;

   private:
    struct Day {
      float spent = 0;
      int full_for = 0;  // So many cycles from this one on are known to be full.
    };
    std::vector<Day> days_;
  };

  struct Result {
    double start = 0;
    const MicroOp* op = nullptr;
  };

  [[nodiscard]] double start_on_ports(const MicroOp& op, double ready);

  const PortModel& model_;
  std::array<Result, reg::count> results_{};
  std::array<Calendar, most_ports> ports_;
  Buffer window_, registers_, scheduler_, queue_;
  int fetch_width_ = model_.fetch_width;
  double fetched_ = 0, last_branch_ = 0, issued_ = 0, scheduled_ = 0, retired_ = 0;
};

}  // namespace cyclecast
