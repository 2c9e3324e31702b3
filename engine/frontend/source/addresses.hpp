// From the translator's pointers to a kernel's accesses: affine parts, index arrays and sparse rows.
#pragma once

#include "engine/frontend/source/translator.hpp"

namespace cyclecast {

class Addresses {
 public:
  // `numbers`: the loops' places in the kernel, entered before their accesses are asked for.
  Addresses(Translator& translator, Symbols& symbols, const std::map<const llvm::Loop*, int>& numbers)
      : translator_(translator), symbols_(symbols), numbers_(numbers) {}

  // One way that a pointer can go; several if it is chosen at run time.
  struct Way {
    SourceAccess access;             // With array, address, strides and index.
    Expression when = 1;             // In sizes.
    const Packer* packer = nullptr;  // What moves its packing index, if it has one.
  };
  // `depth` loops enclose the access; those beyond `scope` are ours, with counters already in `extra`.
  [[nodiscard]] std::vector<Way> ways(llvm::Value* pointer, const llvm::Loop* scope, int depth,
                                      const Expression& extra = 0);

  // With loop counters by depth, as a kernel has them.
  [[nodiscard]] Expression finished(const Expression& expression) const;

 private:
  [[nodiscard]] Expression with_row_starts(Expression offset, const llvm::Loop* scope);
  [[nodiscard]] SourceAccess access_at(const Expression& pointer, llvm::Value* value, const llvm::Loop* scope,
                                       int depth);

  Translator& translator_;
  Symbols& symbols_;
  const std::map<const llvm::Loop*, int>& numbers_;
  std::vector<Expression> draws_;
};

}  // namespace cyclecast
