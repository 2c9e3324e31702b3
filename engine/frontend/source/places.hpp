// Memory that a function reaches by constant offsets alone, such as grid->nx or a Fortran argument. Such a
// place holds one value however pointers alias, which lets it stand for a size or an array's start.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace llvm {
class Function;
class Type;
class Value;
}  // namespace llvm

namespace cyclecast {

// As Home, but the root may also be a local object or the result of a call.
struct Place {
  llvm::Value* root = nullptr;
  std::vector<std::int64_t> offsets;

  [[nodiscard]] Place holder() const { return {root, {offsets.begin(), offsets.end() - 1}}; }
  [[nodiscard]] Place beside(std::int64_t distance) const;
  auto operator<=>(const Place&) const = default;
};

// What debug information says about the value in a place.
struct Meaning {
  enum class Role { plain, vector_end, descriptor };
  std::string name;
  Role role = Role::plain;
  bool is_member = false;  // A named scalar, not an element of an array.
  std::int64_t field = 0;  // Bytes from the start of the std::vector or the Fortran array descriptor.
  int rank = 0;            // Of a descriptor.
  int element_bytes = 0;   // Of either; 0 if unknown.
};

class Places {
 public:
  explicit Places(llvm::Function& function);

  // The scalar place at this address, if it is one.
  [[nodiscard]] std::optional<Place> at(llvm::Value* address) const;
  // The place that this value came from; an argument or other root is its own.
  [[nodiscard]] std::optional<Place> holding(llvm::Value* value) const;
  // What is accessed through the pointer in this place with a changing index; null if nothing is.
  [[nodiscard]] llvm::Type* element_type(const Place& place) const;

 private:
  llvm::Function& function_;
  std::map<Place, llvm::Type*> indexed_;
};

[[nodiscard]] Meaning meaning_of(const Place& place);
// The source variable that holds this value; empty if none does.
[[nodiscard]] std::string variable_name(llvm::Value* value);

}  // namespace cyclecast
