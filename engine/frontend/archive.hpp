// Tells cereal how to write and read a Program's values.
#pragma once

#include <llvm/MC/MCInst.h>

#include <bit>
#include <boost/preprocessor/repetition/enum_params.hpp>
#include <boost/preprocessor/repetition/repeat_from_to.hpp>
#include <cereal/archives/binary.hpp>
#include <cereal/types/map.hpp>
#include <cereal/types/memory.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/utility.hpp>
#include <cereal/types/variant.hpp>
#include <cereal/types/vector.hpp>
#include <concepts>

#include "engine/frontend/binary/listing.hpp"
#include "engine/frontend/diagnostics.hpp"
#include "engine/program/program.hpp"

namespace cyclecast::archive {

using Writer = cereal::BinaryOutputArchive;
using Reader = cereal::BinaryInputArchive;

struct AnyValue {
  template <class Value>
  operator Value() const;
};

template <class Record, class... Members>
consteval int member_count() {
  if constexpr (requires { Record{Members{}..., AnyValue{}}; })
    return member_count<Record, Members..., AnyValue>();
  else
    return sizeof...(Members);
}

// A kind is a constant in the running code, so within one build its distance from another names it.
inline std::uintptr_t first_kind() {
  return std::bit_cast<std::uintptr_t>(static_cast<const DiagnosticKind*>(&says::function_dissolved));
}

}  // namespace cyclecast::archive

namespace cereal {

// No struct lists its members here, so none can be forgotten.
template <class Archive, class Record>
  requires std::is_aggregate_v<Record> && std::is_class_v<Record> &&
           (!std::is_same_v<Record, cyclecast::Diagnostic>)
void serialize(Archive& archive, Record& record) {
  constexpr int count = cyclecast::archive::member_count<Record>();
  static_assert(count > 0 && count < 32);
#define CYCLECAST_WITH_MEMBERS(z, n, unused)               \
  if constexpr (count == (n)) {                            \
    auto& [BOOST_PP_ENUM_PARAMS_Z(z, n, member)] = record; \
    archive(BOOST_PP_ENUM_PARAMS_Z(z, n, member));         \
  }
  BOOST_PP_REPEAT_FROM_TO(1, 32, CYCLECAST_WITH_MEMBERS, )
#undef CYCLECAST_WITH_MEMBERS
}

template <std::same_as<cyclecast::Expression> Expression>
void save(cyclecast::archive::Writer& archive, const Expression& expression) {
  using Kind = cyclecast::Expression::Kind;
  archive(expression.kind(), expression.value(), expression.kind() == Kind::size ? expression.name() : "",
          std::vector(expression.operands().begin(), expression.operands().end()));
}

inline void load(cyclecast::archive::Reader& archive, cyclecast::Expression& expression) {
  using cyclecast::Expression;
  Expression::Kind kind{};
  std::int64_t value = 0;
  std::string name;
  std::vector<Expression> operands;
  archive(kind, value, name, operands);
  expression = kind == Expression::Kind::constant  ? Expression(value)
               : kind == Expression::Kind::size    ? Expression::size(name)
               : kind == Expression::Kind::counter ? Expression::counter(static_cast<int>(value))
                                                   : Expression::make(kind, std::move(operands));
}

// Its text, with a zero in place of each option.
template <std::same_as<cyclecast::Phrase> Phrase>  // Not what converts to one.
void save(cyclecast::archive::Writer& archive, const Phrase& phrase) {
  std::vector<cyclecast::OptionUse> options;
  const std::string text = phrase.text([&](const cyclecast::OptionUse& use) {
    options.push_back(use);
    return std::string(1, '\0');
  });
  archive(text, options);
}

inline void load(cyclecast::archive::Reader& archive, cyclecast::Phrase& phrase) {
  std::string text;
  std::vector<cyclecast::OptionUse> options;
  archive(text, options);
  for (const cyclecast::OptionUse& option : options) {
    const std::size_t end = text.find('\0');
    phrase += cyclecast::Phrase(text.substr(0, end)) + option;
    text.erase(0, end + 1);
  }
  phrase += text;
}

inline void save(cyclecast::archive::Writer& archive, const cyclecast::Diagnostic& diagnostic) {
  archive(std::bit_cast<std::uintptr_t>(diagnostic.kind) - cyclecast::archive::first_kind(), diagnostic.place,
          diagnostic.message, diagnostic.cure);
}

inline void load(cyclecast::archive::Reader& archive, cyclecast::Diagnostic& diagnostic) {
  std::uintptr_t distance = 0;
  archive(distance, diagnostic.place, diagnostic.message, diagnostic.cure);
  diagnostic.kind =
      std::bit_cast<const cyclecast::DiagnosticKind*>(cyclecast::archive::first_kind() + distance);
}

template <class Value>
void save(cyclecast::archive::Writer& archive, const cyclecast::OrUnknown<Value>& either) {
  archive(bool(either));
  either ? archive(*either) : archive(either.unknown());
}

template <class Value>
void load(cyclecast::archive::Reader& archive, cyclecast::OrUnknown<Value>& either) {
  bool known = false;
  archive(known);
  if (known) return void(archive(*either));
  cyclecast::Diagnostic unknown;
  archive(unknown);
  either = std::move(unknown);
}

// A disassembler gives registers and integers only.
inline void save(cyclecast::archive::Writer& archive, const llvm::MCInst& instruction) {
  std::vector<std::pair<bool, std::int64_t>> operands;
  for (const llvm::MCOperand& operand : instruction)
    operands.emplace_back(operand.isReg(), operand.isReg() ? operand.getReg().id() : operand.getImm());
  archive(instruction.getOpcode(), instruction.getFlags(), operands);
}

inline void load(cyclecast::archive::Reader& archive, llvm::MCInst& instruction) {
  unsigned opcode = 0, flags = 0;
  std::vector<std::pair<bool, std::int64_t>> operands;
  archive(opcode, flags, operands);
  instruction.setOpcode(opcode);
  instruction.setFlags(flags);
  for (const auto& [is_register, value] : operands)
    instruction.addOperand(is_register ? llvm::MCOperand::createReg(value)
                                       : llvm::MCOperand::createImm(value));
}

}  // namespace cereal
