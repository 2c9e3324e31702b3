#include "engine/frontend/binary/object_file.hpp"

#include <fmt/core.h>
#include <llvm/MC/MCContext.h>
#include <llvm/MC/MCDisassembler/MCDisassembler.h>

#include <algorithm>
#include <set>

#include "engine/frontend/binary/decoder.hpp"
#include "engine/frontend/binary/flow_graph.hpp"
#include "engine/frontend/binary/readers.hpp"
#include "engine/frontend/binary/services.hpp"
#include "engine/support/error.hpp"

namespace cyclecast {
namespace {

class ObjectReader {
 public:
  ObjectReader(const ElfFile& file, DebugInfo* debug, const Target& target)
      : file_(file),
        debug_(debug),
        mc_(McTarget::of(target.isa)),
        decoder_(target),
        context_(mc_.triple, mc_.syntax.get(), mc_.registers.get(), mc_.any_cpu.get()),
        disassembler_(mc_.factory->createMCDisassembler(*mc_.any_cpu, context_)),
        listing_{target} {}

  [[nodiscard]] Listing& listing() { return listing_; }

  void read(const ElfFunction& function) {
    auto& instructions = listing_.instructions;
    const int begin = int(instructions.size());
    std::vector<std::uint64_t> addresses;
    std::vector<std::pair<int, std::uint64_t>> jumps;
    pages_.clear();
    for (Raw raw{.address = function.address}; raw.address - function.address < function.size;
         raw.address += raw.size) {
      if (instructions.size() >= most_instructions_per_file) {
        throw InputError(fmt::format("{}: more than {} instructions; move the kernel to a file of its own",
                                     file_.name(), most_instructions_per_file));
      }
      std::optional<std::uint64_t> destination;
      instructions.push_back(disassemble(raw, function.address + function.size)
                                 ? decode(raw, destination)
                                 : Decoded{.shown = {.text = "(unknown bytes)"}});
      if (debug_ != nullptr) instructions.back().shown.origin = debug_->origin(raw.address);
      addresses.push_back(raw.address);
      if (destination) jumps.emplace_back(int(instructions.size()) - 1, *destination);
    }
    for (const auto& [jump, destination] : jumps) {
      const auto found = std::ranges::lower_bound(addresses, destination);
      if (found != addresses.end() && *found == destination && instructions[jump].flow != Flow::call) {
        instructions[jump].target = begin + int(found - addresses.begin());
      } else if (const auto callee = callee_at(destination)) {
        name_callee(instructions[jump], *callee);
      }
    }
    listing_.functions.push_back({function.name, begin, int(instructions.size()), function.address});
    offsets_.clear();
    for (const std::uint64_t address : addresses) offsets_.push_back(int(address - function.address));
  }

  void read_all_reached_from(const ElfFunction& root) {
    std::map<std::string, const ElfFunction*> by_name;
    for (const auto& [address, function] : file_.functions()) by_name.emplace(function.name, &function);
    std::vector reached{&root};
    std::set known{&root};
    const auto reach = [&](const ElfFunction& function) {
      if (!is_library_code(function.name) && known.insert(&function).second) reached.push_back(&function);
    };
    for (std::size_t next = 0; next != reached.size();) {  // It grows meanwhile.
      const ElfFunction& function = *reached[next++];
      read(function);
      const auto own = std::span(listing_.instructions).last(offsets_.size());
      const bool has_lines =
          std::ranges::any_of(own, [](const Decoded& each) { return !each.shown.origin.empty(); });
      for (Decoded& instruction : own) {
        if (!has_lines) instruction.shown.origin = {{function.name, offsets_[&instruction - own.data()]}};
        if (const auto callee = by_name.find(instruction.shown.callee); callee != by_name.end())
          reach(*callee->second);
        for (const control::Effect& effect : instruction.effects) {
          const auto taken = file_.functions().find(effect.operand.constant);
          if (effect.op == control::Op::bit_or && taken != file_.functions().end()) reach(taken->second);
        }
      }
    }
  }

 private:
  struct Raw {
    llvm::MCInst inst;
    std::uint64_t address = 0, size = 0;
  };

  [[nodiscard]] bool is_x86() const { return listing_.target.isa == Isa::x86_64; }

  bool disassemble(Raw& raw, std::uint64_t end) const {
    raw.inst = {};
    const bool valid = disassembler_->getInstruction(
                           raw.inst, raw.size, file_.bytes_at(raw.address).take_front(end - raw.address),
                           raw.address, llvm::nulls()) != llvm::MCDisassembler::Fail;
    raw.size = std::max<std::uint64_t>(raw.size, is_x86() ? 1 : 4);
    return valid;
  }

  // Arm's code forms an address from a page and an offset, in two instructions.
  std::optional<Referent> arm_referent(const Raw& raw) {
    constexpr std::uint64_t page_bytes = 4096;
    const llvm::StringRef opcode = mc_.opcodes->getName(raw.inst.getOpcode());
    const auto operand = [&](unsigned index) { return raw.inst.getOperand(index); };
    if (opcode == "ADRP") {
      const std::uint64_t page = raw.address / page_bytes * page_bytes + operand(1).getImm() * page_bytes;
      pages_[operand(0).getReg()] = page;
      const auto last = file_.variable_at(page + page_bytes - 1);
      return Referent{fmt::format("{:#x}", page), page, 0, false, last && last->is_constant};
    }
    const bool loads = opcode == "LDRXui";
    const auto page = loads || opcode == "ADDXri" ? pages_.find(operand(1).getReg()) : pages_.end();
    if (page == pages_.end()) return std::nullopt;
    const std::uint64_t address = page->second + operand(2).getImm() * (loads ? 8 : 1);
    if (operand(0).getReg() == operand(1).getReg()) pages_.erase(page);
    const auto referent = file_.referent_at(address);
    return referent && (loads ? referent->through_table : file_.functions().contains(address)) ? referent
                                                                                               : std::nullopt;
  }

  std::optional<Referent> referent_of(const Raw& raw) {
    if (!file_.is_linked()) return file_.relocated(raw.address, raw.size);
    if (!is_x86()) return arm_referent(raw);
    const auto address = mc_.analysis->evaluateMemoryOperandAddress(raw.inst, nullptr, raw.address, raw.size);
    auto referent = address ? file_.referent_at(*address) : std::nullopt;
    // As in an unlinked file, whose displacements are zero.
    if (referent) referent->addend -= std::int64_t(*address - raw.address - raw.size);
    return referent;
  }

  std::optional<std::string> callee_at(std::uint64_t address) {
    constexpr int longest_stub = 4;  // Instructions.
    if (const auto function = file_.functions().find(address); function != file_.functions().end())
      return function->second.name;
    Raw raw{.address = address};
    for (int step = 0; step < longest_stub && file_.is_stub(address) && disassemble(raw, UINT64_MAX);
         ++step, raw.address += raw.size) {
      if (const auto referent = referent_of(raw); referent && referent->through_table) return referent->name;
    }
    return std::nullopt;
  }

  static void name_callee(Decoded& transfer, const std::string& name) {
    auto& text = transfer.shown.text;
    text = text.substr(0, text.rfind(' ') + 1) + name;
    const bool to_cold_part = name.starts_with('.') || mentions(name, ".cold");
    if (transfer.flow == Flow::jump && to_cold_part) transfer.flow = Flow::stop;
    if (transfer.flow != Flow::branch && transfer.flow != Flow::stop) transfer.shown.callee = name;
  }

  SymbolReference reference_of(const Raw& raw) {
    SymbolReference reference{.next_instruction = raw.address + raw.size};
    const auto referent = referent_of(raw);
    if (!referent) return reference;
    const auto [entry, is_new] = symbol_numbers_.try_emplace(
        {referent->name, referent->address, referent->through_table}, int(listing_.symbols.size()));
    if (is_new)
      listing_.symbols.push_back(
          {referent->name, referent->through_table || referent->is_constant, referent->address});
    return {entry->second, referent->addend, referent->address, reference.next_instruction,
            referent->through_table};
  }

  Decoded decode(const Raw& raw, std::optional<std::uint64_t>& destination) {
    const SymbolReference reference = reference_of(raw);
    const std::uint64_t shown =
        file_.is_linked() ? raw.address - file_.bias() : raw.address % file_.start_of_section(0);
    auto decoded =
        decoder_.decode(raw.inst, decoder_.print(raw.inst, is_x86() ? shown + raw.size : shown), reference);
    const bool transfers =
        decoded.flow != Flow::next && decoded.flow != Flow::leave && decoded.flow != Flow::stop;
    const bool names_callee = reference.symbol >= 0 &&
                              (!decoded.access || listing_.symbols[reference.symbol].literal) &&
                              decoded.flow != Flow::computed_jump;
    if (std::uint64_t target = 0; transfers && reference.symbol < 0 &&
                                  mc_.analysis->evaluateBranch(raw.inst, raw.address, raw.size, target)) {
      destination = target;
    } else if (transfers && names_callee) {
      name_callee(decoded, listing_.symbols[reference.symbol].name);
    }
    return decoded;
  }

  const ElfFile& file_;
  DebugInfo* debug_;
  const McTarget& mc_;
  Decoder decoder_;
  llvm::MCContext context_;
  std::unique_ptr<const llvm::MCDisassembler> disassembler_;
  std::map<std::tuple<std::string, std::uint64_t, bool>, int> symbol_numbers_;
  std::map<unsigned, std::uint64_t> pages_;  // By register.
  std::vector<int> offsets_;                 // Of the last function's instructions.
  Listing listing_;
};

}  // namespace

std::unique_ptr<llvm::MemoryBuffer> contents_of(const std::filesystem::path& file) {
  auto contents = llvm::MemoryBuffer::getFile(file.string(), false, false);
  if (!contents)
    throw InputError(fmt::format("{}: {}; check the path", file.string(), contents.getError().message()));
  return std::move(*contents);
}

MachineCode read_object(const std::filesystem::path& file, const Target& target) {
  const auto contents = contents_of(file);
  if (!contents->getBuffer().starts_with(llvm::ELF::ElfMagic))
    throw InputError(file.string() + ": it must be an ELF object, compiled without -flto");
  const ElfFile object(*contents, file.string());
  if (object.is_linked() || object.isa() != target.isa) {
    throw InputError(fmt::format("{}: not an ELF object for {}; use a compiler for that target",
                                 file.string(), target.triple()));
  }
  DebugInfo debug(object);
  ObjectReader reader(object, &debug, target);
  for (const auto& [address, function] : object.functions()) reader.read(function);
  reader.listing().addresses = object.addresses();
  return find_loops(std::move(reader.listing()));
}

MachineCode read_function(const ElfFile& file, DebugInfo& debug, const ElfFunction& function,
                          const Target& target) {
  ObjectReader reader(file, &debug, target);
  reader.read_all_reached_from(function);
  return find_loops(std::move(reader.listing()));
}

bool has_loop(const ElfFile& file, const ElfFunction& function, const Target& target) {
  if (function.size == 0) return false;
  ObjectReader reader(file, nullptr, target);
  reader.read(function);
  return flow_graph(reader.listing(), reader.listing().functions.front(), false).loops.size() > 1;
}

}  // namespace cyclecast
