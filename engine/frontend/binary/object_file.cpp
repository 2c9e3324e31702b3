// Reads a relocatable ELF object: instructions from MC's disassembler, names from symbols and relocations,
// source positions from DWARF.
#include <fmt/core.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/BinaryFormat/ELF.h>
#include <llvm/DebugInfo/DWARF/DWARFContext.h>
#include <llvm/MC/MCContext.h>
#include <llvm/MC/MCDisassembler/MCDisassembler.h>
#include <llvm/Object/ELFObjectFile.h>

#include <algorithm>

#include "engine/frontend/binary/decoder.hpp"
#include "engine/frontend/binary/readers.hpp"
#include "engine/support/error.hpp"

namespace cyclecast {
namespace {

namespace object = llvm::object;

struct ObjectFunction {
  std::string name;
  std::uint64_t size = 0;
};

struct CodeSection {
  object::SectionRef section;
  std::map<std::uint64_t, ObjectFunction> functions;           // By address.
  std::map<std::uint64_t, object::RelocationRef> relocations;  // By offset.
};

// The DWARF of an unlinked object has every section start at 0, and LLVM would then mix their functions up.
struct SpreadSections : llvm::LoadedObjectInfoHelper<SpreadSections> {
  static std::uint64_t start(const object::SectionRef& section) {
    return section.isText() ? section.getIndex() << 32 : 0;
  }
  [[nodiscard]] std::uint64_t getSectionLoadAddress(const object::SectionRef& section) const override {
    return start(section);
  }
};

class ObjectReader {
 public:
  ObjectReader(const object::ELFObjectFileBase& elf, std::string name, const Target& target)
      : elf_(elf),
        name_(std::move(name)),
        mc_(McTarget::of(target.isa)),
        decoder_(target),
        context_(mc_.triple, mc_.syntax.get(), mc_.registers.get(), mc_.any_cpu.get()),
        disassembler_(mc_.factory->createMCDisassembler(*mc_.any_cpu, context_)),
        dwarf_(llvm::DWARFContext::create(elf, llvm::DWARFContext::ProcessDebugRelocations::Process, &spread_,
                                          "", llvm::consumeError, llvm::consumeError)),
        listing_{target} {}

  Listing read() {
    index_sections();
    for (const auto& [index, code] : sections_) {
      const auto bytes = llvm::arrayRefFromStringRef(checked(code.section.getContents()));
      for (auto each = code.functions.begin(); each != code.functions.end(); ++each) {
        const auto next = std::next(each);
        std::uint64_t end = next == code.functions.end() ? bytes.size() : next->first;
        if (each->second.size > 0) end = std::min(end, each->first + each->second.size);
        read_function(code, bytes.take_front(end), each->first, each->second.name);
      }
    }
    return std::move(listing_);
  }

 private:
  template <class T>
  T checked(llvm::Expected<T> result) const {
    if (!result)
      throw InputError(fmt::format("{}: {}; compile it again", name_, llvm::toString(result.takeError())));
    return std::move(*result);
  }

  void index_sections() {
    for (const auto& section : elf_.sections()) {
      if (section.isText()) sections_[section.getIndex()].section = section;
    }
    for (const auto& section : elf_.sections()) {
      auto* code = code_in(checked(section.getRelocatedSection()));
      if (code == nullptr) continue;
      for (const auto& relocation : section.relocations())
        code->relocations.emplace(relocation.getOffset(), relocation);
    }
    for (const object::ELFSymbolRef symbol : elf_.symbols()) {
      auto* code = code_in(checked(symbol.getSection()));
      if (const auto name = checked(symbol.getName()); !name.empty())
        listing_.addresses.emplace(name, address_of(symbol));
      const bool names_code =
          symbol.getELFType() == llvm::ELF::STT_FUNC || symbol.getBinding() == llvm::ELF::STB_GLOBAL;
      if (code == nullptr || !names_code) continue;
      auto& function = code->functions[checked(symbol.getValue())];
      // Of two names for the same code, the source's is not the one that a compiler or we made up.
      if (function.name.empty() || mentions(function.name, ".") || mentions(function.name, "cyclecast_kept_"))
        function = {checked(symbol.getName()).str(), symbol.getSize()};
    }
  }

  // Sections, and symbols that lie in none, are placed far apart.
  static std::uint64_t address_of(const object::SectionRef& section) {
    return (section.getIndex() + 1) << 36;
  }
  std::uint64_t address_of(const object::SymbolRef& symbol) {
    if (const auto section = checked(symbol.getSection()); section != elf_.section_end())
      return address_of(*section) + checked(symbol.getValue());
    return (std::uint64_t{1} << 58) + (std::uint64_t(symbol.getRawDataRefImpl().d.b) << 40);
  }

  CodeSection* code_in(object::section_iterator section) {
    const auto found = section == elf_.section_end() ? sections_.end() : sections_.find(section->getIndex());
    return found == sections_.end() ? nullptr : &found->second;
  }

  [[nodiscard]] bool is_x86() const { return listing_.target.isa == Isa::x86_64; }

  // `to_end`: bytes from the relocated field to the end of its instruction.
  SymbolReference resolve(const object::RelocationRef& relocation, std::int64_t to_end) {
    const auto symbol = relocation.getSymbol();
    if (symbol == elf_.symbol_end()) return {};
    llvm::SmallString<32> type;
    relocation.getTypeName(type);
    const bool through_table = type.str().contains("GOT");
    auto addend = checked(object::ELFRelocationRef(relocation).getAddend());
    if (is_x86() && (type.str().contains("PC") || type.str().contains("PLT")))
      addend = std::int64_t(std::uint64_t(addend) + to_end);

    const auto section = checked(symbol->getSection());
    const bool defined = section != elf_.section_end();
    auto name = checked(symbol->getName()).str();
    if (const auto* code = code_in(section);
        code != nullptr && object::ELFSymbolRef(*symbol).getELFType() == llvm::ELF::STT_SECTION) {
      if (const auto function = code->functions.find(addend); function != code->functions.end())
        name = function->second.name;
    }
    const auto [entry, is_new] =
        symbol_numbers_.try_emplace({name, through_table}, int(listing_.symbols.size()));
    if (is_new)
      listing_.symbols.push_back(
          {name, through_table || (defined && checked(section->getName()).starts_with(".rodata"))});
    return {.symbol = entry->second,
            .addend = addend,
            .address = address_of(*symbol),
            .through_table = through_table};
  }

  const std::string& file_name(llvm::DWARFUnit& unit, std::uint64_t index) {
    const auto [entry, is_new] = file_names_.try_emplace({&unit, index});
    if (is_new) {
      std::string path;  // LLVM's BaseNameOnly leaves an absolute path whole.
      dwarf_->getLineTableForUnit(&unit)->getFileNameByIndex(
          index, "", llvm::DILineInfoSpecifier::FileLineInfoKind::RawValue, path);
      entry->second = std::filesystem::path(path).filename().string();
    }
    return entry->second;
  }

  // Asks each unit, because DWARFContext's index from addresses to units ignores relocations.
  InlineChain origin(const CodeSection& code, std::uint64_t offset) {
    const std::uint64_t address = SpreadSections::start(code.section) + offset;
    for (const auto& unit : dwarf_->compile_units()) {
      const auto* lines = dwarf_->getLineTableForUnit(unit.get());
      const auto index = lines == nullptr ? 0 : lines->lookupAddress({address, code.section.getIndex()});
      if (lines == nullptr || index == lines->UnknownRowIndex) continue;
      const auto& row = lines->Rows[index];
      InlineChain chain{{file_name(*unit, row.File), int(row.Line), row.Column}};
      llvm::SmallVector<llvm::DWARFDie, 8> frames;
      unit->getInlinedChainForAddress(address, frames);
      for (std::size_t frame = 0; frame + 1 < frames.size(); ++frame) {
        std::uint32_t file = 0, line = 0, column = 0, discriminator = 0;
        frames[frame].getCallerFrame(file, line, column, discriminator);
        chain.push_back({file_name(*unit, file), int(line), int(column)});
      }
      return chain;
    }
    return {};
  }

  void read_function(const CodeSection& code, llvm::ArrayRef<std::uint8_t> bytes, std::uint64_t start,
                     const std::string& name) {
    auto& instructions = listing_.instructions;
    const int begin = int(instructions.size());
    std::vector<std::uint64_t> addresses;
    std::vector<std::pair<int, std::uint64_t>> jumps;
    for (std::uint64_t address = start, size = 0; address < bytes.size(); address += size) {
      if (instructions.size() >= most_instructions_per_file) {
        throw InputError(fmt::format("{}: more than {} instructions; move the kernel to a file of its own",
                                     name_, most_instructions_per_file));
      }
      llvm::MCInst inst;
      const bool valid = disassembler_->getInstruction(inst, size, bytes.drop_front(address), address,
                                                       llvm::nulls()) != llvm::MCDisassembler::Fail;
      size = std::max<std::uint64_t>(size, is_x86() ? 1 : 4);
      std::optional<std::uint64_t> destination;
      instructions.push_back(valid ? decode(code, inst, address, size, destination)
                                   : Decoded{.shown = {.text = "(unknown bytes)"}});
      instructions.back().shown.origin = origin(code, address);
      addresses.push_back(address);
      if (destination) jumps.emplace_back(int(instructions.size()) - 1, *destination);
    }
    for (const auto& [jump, destination] : jumps) {
      const auto found = std::ranges::lower_bound(addresses, destination);
      if (found != addresses.end() && *found == destination && instructions[jump].flow != Flow::call) {
        instructions[jump].target = begin + int(found - addresses.begin());
      } else if (const auto callee = code.functions.find(destination); callee != code.functions.end()) {
        name_callee(instructions[jump], callee->second.name);
      }
    }
    listing_.functions.push_back({name, begin, int(instructions.size()), address_of(code.section) + start});
  }

  static void name_callee(Decoded& transfer, const std::string& name) {
    auto& text = transfer.shown.text;
    text = text.substr(0, text.rfind(' ') + 1) + name;
    const bool to_cold_part = name.starts_with('.') || mentions(name, ".cold");
    if (transfer.flow == Flow::jump && to_cold_part) transfer.flow = Flow::stop;
    if (transfer.flow != Flow::branch && transfer.flow != Flow::stop) transfer.shown.callee = name;
  }

  Decoded decode(const CodeSection& code, const llvm::MCInst& inst, std::uint64_t address, std::uint64_t size,
                 std::optional<std::uint64_t>& destination) {
    SymbolReference reference;
    const auto relocation = code.relocations.lower_bound(address);
    if (relocation != code.relocations.end() && relocation->first < address + size) {
      reference = resolve(relocation->second, std::int64_t(address + size - relocation->first));
    }
    reference.next_instruction = address_of(code.section) + address + size;
    auto decoded =
        decoder_.decode(inst, decoder_.print(inst, is_x86() ? address + size : address), reference);
    const bool transfers =
        decoded.flow != Flow::next && decoded.flow != Flow::leave && decoded.flow != Flow::stop;
    const bool names_callee = reference.symbol >= 0 &&
                              (!decoded.access || listing_.symbols[reference.symbol].literal) &&
                              decoded.flow != Flow::computed_jump;
    if (std::uint64_t target = 0;
        transfers && reference.symbol < 0 && mc_.analysis->evaluateBranch(inst, address, size, target)) {
      destination = target;
    } else if (transfers && names_callee) {
      name_callee(decoded, listing_.symbols[reference.symbol].name);
    }
    return decoded;
  }

  const object::ELFObjectFileBase& elf_;
  std::string name_;
  const McTarget& mc_;
  Decoder decoder_;
  llvm::MCContext context_;
  std::unique_ptr<const llvm::MCDisassembler> disassembler_;
  SpreadSections spread_;
  std::unique_ptr<llvm::DWARFContext> dwarf_;
  std::map<std::pair<const llvm::DWARFUnit*, std::uint64_t>, std::string> file_names_;
  std::map<std::uint64_t, CodeSection> sections_;
  std::map<std::pair<std::string, bool>, int> symbol_numbers_;
  Listing listing_;
};

}  // namespace

MachineCode read_object(const std::filesystem::path& file, const Target& target) {
  auto binary = object::ObjectFile::createObjectFile(file.string());
  if (!binary) {
    throw InputError(fmt::format("{}: {}; it must be an ELF object, compiled without -flto", file.string(),
                                 llvm::toString(binary.takeError())));
  }
  const auto* elf = llvm::dyn_cast<object::ELFObjectFileBase>(binary->getBinary());
  if (elf == nullptr || !elf->isRelocatableObject() ||
      elf->getArch() != McTarget::of(target.isa).triple.getArch()) {
    throw InputError(fmt::format("{}: not an ELF object for {}; use a compiler for that target",
                                 file.string(), target.triple()));
  }
  return find_loops(ObjectReader(*elf, file.string(), target).read());
}

}  // namespace cyclecast
