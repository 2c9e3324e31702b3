// What one run of a program showed, as plain values.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "engine/support/units.hpp"
#include "validation/wrapping/instrument.hpp"

namespace cyclecast::recording {

// By key in the file. That of a table's entry is "TABLE.ENTRY", as in "sizes.n".
using Figures = std::map<std::string, double>;

// The calls from one place with different sizes are its variants. Their keys differ only after this.
constexpr char variant_mark = '/';

struct Row {
  enum class Kind { call, library, mpi };
  Kind kind = Kind::call;
  std::string key;  // The same in every run.
  std::string name, caller;
  Figures figures;  // These are fitted.

  // The rest is a call's.
  std::string symbol;
  int unit = 0;
  bool has_loops = false, divided = false;
  std::vector<std::string> varying;
  std::map<std::string, std::string> arrays;
  Figures shares;  // These stay as the last run had them.
};

struct Phase {
  std::string key;
  std::string loop;  // Empty if it runs once.
  double repeats = 1;
  std::vector<Row> rows;
  double touched_bytes = 0;  // Of new pages, in all repeats.
};

struct Unobserved {
  std::string function, cause;

  bool operator==(const Unobserved&) const = default;
};

struct Observation {
  int ranks = 1, threads = 1;
  std::vector<wrapping::Note> units;  // Those with a call first.
  std::vector<Phase> phases;
  std::vector<Unobserved> unobserved;
  std::vector<std::string> link, command;
  Hertz clock;  // The host's.
};

}  // namespace cyclecast::recording
