// Finds what a function takes from its caller, by trying values for each word that it reads.
//
// A word is a pointer if the code goes where it points, and the end of a range if only its distance from the
// pointer before it matters. Else it is a size if another value changes an address or a comparison. What a
// pointer leads to is tried in turn, as are globals and the columns of arrays that loops look up.
#pragma once

#include "engine/frontend/prebuilt/declarations.hpp"
#include "engine/frontend/prebuilt/survey.hpp"

namespace cyclecast {

struct Supply {
  enum class Kind {
    open,  // Not decided yet, and in the end not needed.
    data,  // An element of an array.
    pointer,
    range_end,
    size,    // In a column: the lengths of rows.
    starts,  // A column that says where rows start.
    stated   // By the file, or by Fortran's rules.
  };

  Kind kind = Kind::open;
  Home home;                     // In a column: that of its array.
  std::uint64_t holder = 0;      // The start of what it lies in; 0 for an argument.
  std::int64_t offset = 0;       // There, or in the column's slots.
  std::uint64_t slot_bytes = 0;  // Of a column.
  int bytes = 8;
  std::optional<Declared> declared;
  Expression value;  // If it is stated.
  int first = -1;    // Of a range.
  int loop = -1;     // Whose trips a column gives.

  [[nodiscard]] bool is_needed() const { return kind != Kind::open && kind != Kind::data; }
};

struct Supplies {
  std::vector<Supply> all;
  Survey survey;  // With these.
};

// Where the pointer of this number is made to point.
[[nodiscard]] constexpr std::uint64_t region_of_supply(std::size_t number) {
  return control::first_array + number * control::region_bytes;
}

[[nodiscard]] std::optional<std::int64_t> stored_number(const ElfFile& file, std::uint64_t address,
                                                        int bytes);

[[nodiscard]] Supplies supplies_of(const control::Skeleton& skeleton, const MachineCode& code,
                                   const ElfFile& file, const Declarations& declarations);

}  // namespace cyclecast
