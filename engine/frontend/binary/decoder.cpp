#include "engine/frontend/binary/decoder.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/raw_ostream.h>

#include <algorithm>

#include "engine/support/text.hpp"

namespace cyclecast {
namespace {

void add_registers(std::vector<Register>& list, const std::vector<Register>& more) {
  for (const Register each : more) {
    if (std::ranges::find(list, each) == list.end()) list.push_back(each);
  }
}

Spelling split_mnemonic(std::string_view text) {
  while (starts_with_any(text, {"{", "lock ", "rep ", "repne ", "notrack "}) && text.find(' ') != text.npos) {
    text.remove_prefix(text.find(' ') + 1);
  }
  const auto end = std::min(text.find(' '), text.size());
  return {std::string(text.substr(0, end)), std::string(trimmed(text.substr(end)))};
}

Flow flow_of(const llvm::MCInstrDesc& description, std::string_view mnemonic) {
  if (description.isReturn() || mnemonic == "ret") return Flow::leave;
  if (description.isCall()) return Flow::call;
  if (description.isIndirectBranch()) return Flow::computed_jump;
  if (description.isUnconditionalBranch()) return Flow::jump;
  if (description.isConditionalBranch()) return Flow::branch;
  return is_any(mnemonic, {"ud2", "ud1", "hlt", "brk", "udf"}) ? Flow::stop : Flow::next;
}

OnNan way_on_nan(std::string_view branch) {
  if (starts_with_any(branch, {"jp ", "b.vs "})) return OnNan::branches;
  return starts_with_any(branch, {"jnp ", "b.vc "}) ? OnNan::falls_through : OnNan::neither;
}

int general_bits(const InstructionView& view) {
  const bool x86 = view.mc.triple.isX86();
  const std::string_view opcode = view.opcode;
  if (!x86) return view.name(0).starts_with('W') ? 32 : 64;
  // LLVM's name has the width of the result first: MOVZX32rm8.
  const auto digits = opcode.substr(std::min(opcode.find_first_of("1368"), opcode.size()));
  return digits.starts_with("8") ? 8 : digits.starts_with("16") ? 16 : digits.starts_with("32") ? 32 : 64;
}

Mnemonic mnemonic_of(const InstructionView& view, const Decoded& decoded, llvm::StringRef spelt) {
  using enum Mnemonic::Form;
  constexpr int narrowest_vector = 128;
  const bool is_vector = std::ranges::any_of(decoded.reads, reg::is_vector) ||
                         std::ranges::any_of(decoded.writes, reg::is_vector);
  const bool makes_mask = !decoded.writes.empty() && decoded.writes.front() >= reg::first_mask &&
                          decoded.writes.front() < reg::flags;
  const bool ends_in_number = view.operands() > 0 && !view.is_register(view.operands() - 1);
  return {spelt.take_while(llvm::isAlnum).str(),
          makes_mask       ? mask
          : decoded.access ? (decoded.access->operand.stores ? store : load)
          : ends_in_number ? immediate
                           : any,
          is_vector || decoded.type.bits > 0 ? std::max(narrowest_vector, decoded.type.bits)
                                             : general_bits(view)};
}

// A call overwrites what the System V and Arm procedure call standards do not preserve.
void clobber_for_call(Isa isa, Decoded& call) {
  call.writes = {reg::flags};
  const auto clobber = [&](Register first, int from, int to) {
    for (int number = from; number <= to; ++number) call.writes.push_back(first + number);
  };
  if (isa == Isa::x86_64) {  // What a callee need not save, by the System V ABI and AAPCS64.
    clobber(reg::first_general, 0, 2);
    clobber(reg::first_general, 6, 11);
    clobber(reg::first_vector, 0, 31);
  } else {
    clobber(reg::first_general, 0, 18);
    clobber(reg::first_vector, 0, 7);
    clobber(reg::first_vector, 16, 31);
  }
}

}  // namespace

bool is_any(std::string_view text, std::initializer_list<std::string_view> choices) {
  return std::ranges::find(choices, text) != choices.end();
}

Operations operations_of(InstructionKind kind, double lanes) {
  switch (kind) {
    case InstructionKind::add:
      return {.adds = lanes};
    case InstructionKind::multiply:
      return {.multiplies = lanes};
    case InstructionKind::fma:
      return {.adds = lanes, .multiplies = lanes};
    case InstructionKind::divide:
      return {.divides = lanes};
    case InstructionKind::sqrt:
      return {.roots = lanes};
    default:
      return {};
  }
}

bool InstructionView::is_register(int operand) const {
  return operand >= 0 && operand < operands() && inst.getOperand(operand).isReg();
}

Register InstructionView::whole(int operand) const {
  if (!is_register(operand)) return reg::none;
  const auto& registers = mc.whole_registers[inst.getOperand(operand).getReg().id()];
  return registers.empty() ? reg::none : registers.front();
}

std::string_view InstructionView::name(int operand) const {
  return is_register(operand) ? mc.registers->getName(inst.getOperand(operand).getReg()) : "";
}

std::int64_t InstructionView::immediate(int operand) const {
  const bool present = operand >= 0 && operand < operands() && inst.getOperand(operand).isImm();
  return present ? inst.getOperand(operand).getImm() : 0;
}

Sum InstructionView::value(int operand) const {
  return {.first = whole(operand), .constant = immediate(operand)};
}

void InstructionView::list_registers(Decoded& decoded, int address_begin, int address_end) const {
  for (int operand = 0; operand < operands(); ++operand) {
    if (!is_register(operand) || (operand >= address_begin && operand < address_end)) continue;
    add_registers(operand < results() ? decoded.writes : decoded.reads,
                  mc.whole_registers[inst.getOperand(operand).getReg().id()]);
  }
  for (const auto used : description.implicit_uses()) add_registers(decoded.reads, mc.whole_registers[used]);
  for (const auto set : description.implicit_defs()) add_registers(decoded.writes, mc.whole_registers[set]);
}

Decoder::Decoder(const Target& target) : target_(target), mc_(McTarget::of(target.isa)) {
  const auto printer = [&](unsigned dialect) {
    return mc_.factory->createMCInstPrinter(mc_.triple, dialect, *mc_.syntax, *mc_.opcodes, *mc_.registers);
  };
  printer_.reset(printer(0));
  printer_->setPrintBranchImmAsAddress(true);
  if (target.isa == Isa::x86_64) intel_printer_.reset(printer(1));
}

std::string Decoder::print(const llvm::MCInst& inst, std::uint64_t address, bool intel) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  (intel ? intel_printer_ : printer_)->printInst(&inst, address, "", *mc_.any_cpu, stream);
  std::ranges::replace(text, '\t', ' ');
  const auto doubled = std::ranges::unique(text, [](char a, char b) { return a == ' ' && b == ' '; });
  text.erase(doubled.begin(), doubled.end());
  return std::string(trimmed(text));
}

const Spelling& Decoder::x86_spelling(const llvm::MCInst& inst) {
  auto [entry, is_new] = spellings_.try_emplace(inst.getOpcode());
  if (is_new) entry->second = split_mnemonic(print(inst, 0, true));
  return entry->second;
}

Decoded Decoder::decode(const llvm::MCInst& inst, std::string text, SymbolReference reference) {
  const bool x86 = target_.isa == Isa::x86_64;
  const Spelling spelling = x86 ? x86_spelling(inst) : split_mnemonic(text);
  const InstructionView view{.mc = mc_,
                             .inst = inst,
                             .description = mc_.opcodes->get(inst.getOpcode()),
                             .opcode = mc_.opcodes->getName(inst.getOpcode()),
                             .spelling = spelling,
                             .reference = reference,
                             .vector_bytes = std::max(16, target_.vector_bits / 8)};
  Decoded decoded{.shown = {.text = std::move(text)},
                  .mc = std::make_shared<llvm::MCInst>(inst),
                  .flow = flow_of(view.description, spelling.mnemonic)};
  (x86 ? decode_x86 : decode_aarch64)(view, decoded);
  decoded.mnemonic =
      mnemonic_of(view, decoded, x86 ? intel_printer_->getMnemonic(inst).first : spelling.mnemonic.c_str());

  decoded.shown.branches = decoded.flow == Flow::branch || decoded.flow == Flow::computed_jump;
  if (decoded.flow == Flow::branch) decoded.on_nan = way_on_nan(decoded.shown.text);
  if (decoded.flow == Flow::call) {
    decoded.shown.callee = "*";
    clobber_for_call(target_.isa, decoded);
  }
  return decoded;
}

}  // namespace cyclecast
