#include "engine/frontend/binary/elf_file.hpp"

#include <fmt/core.h>
#include <llvm/DebugInfo/DWARF/DWARFDataExtractor.h>
#include <llvm/DebugInfo/DWARF/DWARFDebugFrame.h>
#include <llvm/Support/Endian.h>

#include <algorithm>
#include <cstring>
#include <set>

#include "engine/frontend/binary/services.hpp"
#include "engine/support/error.hpp"
#include "engine/support/text.hpp"

namespace cyclecast {
namespace {

namespace elf = llvm::ELF;

// The sections of an unlinked file, and symbols that lie in none, are placed far apart.
constexpr int section_shift = 36, undefined_shift = 40;
constexpr std::uint64_t first_undefined = std::uint64_t{1} << 58;

// Of several names for the same code: one that has a price, else not one that a compiler or we made up.
const std::string& best_of(const std::vector<std::string>& symbols) {
  return *std::ranges::min_element(symbols, {}, [](const std::string& name) {
    return std::pair(!is_library_code(name), mentions(name, ".") || mentions(name, "cyclecast_kept_"));
  });
}

// LLVM would set aside as much memory as the section's header claims.
llvm::Expected<std::uint64_t> unpacked_size(llvm::ArrayRef<std::uint8_t> packed) {
  constexpr std::uint64_t best_ratio = 10'000;  // Debug information packs by about five.
  elf::Elf64_Chdr header{};
  if (packed.size() >= sizeof header) std::memcpy(&header, packed.data(), sizeof header);
  if (header.ch_size / best_ratio > packed.size())
    return llvm::createStringError("a packed section claims too many bytes");
  return header.ch_size;
}

}  // namespace

template <class T>
T ElfFile::checked(llvm::Expected<T> result) const {
  if (!result) {
    throw InputError(fmt::format("{}: the file is truncated or damaged ({}); copy or build it again", name_,
                                 llvm::toString(result.takeError())));
  }
  return std::move(*result);
}

ElfFile::ElfFile(llvm::MemoryBufferRef bytes, std::string name) : name_(std::move(name)) {
  const auto [width, order] = llvm::object::getElfArchType(bytes.getBuffer());
  if (bytes.getBufferSize() >= elf::EI_NIDENT && (width != elf::ELFCLASS64 || order != elf::ELFDATA2LSB))
    throw InputError(name_ + ": this is 32-bit or big-endian code; build it for x86-64 or AArch64");
  object_ = std::make_unique<llvm::object::ELF64LEObjectFile>(
      checked(llvm::object::ELF64LEObjectFile::create(bytes)));
  const auto& file = object_->getELFFile();
  const std::uint16_t machine = file.getHeader().e_machine;
  if (machine != elf::EM_X86_64 && machine != elf::EM_AARCH64) {
    throw InputError(
        fmt::format("{}: this is code for another processor ({}); build it for x86-64 or AArch64", name_,
                    elf::convertEMachineToArchName(machine).str()));
  }
  isa_ = machine == elf::EM_X86_64 ? Isa::x86_64 : Isa::aarch64;
  bias_ = file.getHeader().e_type == elf::ET_DYN ? std::uint64_t{1} << section_shift : 0;

  const llvm::ArrayRef<Header> headers = checked(file.sections());
  read_sections(headers);
  for (const Header& header : headers) {
    if (header.sh_type == elf::SHT_SYMTAB || header.sh_type == elf::SHT_DYNSYM)
      read_symbols(header, symbols_[&header - headers.data()]);
  }
  for (const Header& header : headers) {
    if (header.sh_type == elf::SHT_RELA) read_relocations(header);
    if (header.sh_type == elf::SHT_REL || header.sh_type == elf::SHT_CREL)
      throw InputError(name_ + ": its relocations are not of the usual kind (RELA); link it first");
  }
  if (is_linked() && !functions_.empty()) add_unnamed_functions();
  settle_functions();
}

void ElfFile::read_sections(llvm::ArrayRef<Header> headers) {
  const auto& file = object_->getELFFile();
  sections_.reserve(headers.size());
  for (const Header& header : headers) {
    const std::uint64_t address =
        is_linked() ? bias_ + header.sh_addr : (sections_.size() + 1) << section_shift;
    Section& section = sections_.emplace_back(checked(file.getSectionName(header)).str(), address,
                                              header.sh_size, header.sh_flags);
    if (header.sh_type != elf::SHT_NOBITS && header.sh_type != elf::SHT_NULL)
      section.bytes = checked(file.getSectionContents(header));
    if ((section.flags & elf::SHF_COMPRESSED) != 0) checked(unpacked_size(section.bytes));
    if ((section.flags & elf::SHF_ALLOC) != 0 && (section.flags & elf::SHF_TLS) == 0 && section.size > 0)
      loaded_[address] = &section;
  }
}

void ElfFile::read_symbols(const Header& table, std::vector<Named>& symbols) {
  const auto& file = object_->getELFFile();
  const llvm::StringRef names = checked(file.getStringTableForSymtab(table));
  const auto entries = checked(file.symbols(&table));
  symbols.reserve(entries.size());
  for (const auto& entry : entries) {
    const std::uint64_t undefined = first_undefined + (std::uint64_t{symbols.size()} << undefined_shift);
    Named& symbol = symbols.emplace_back(checked(entry.getName(names)).str(), undefined,
                                         std::uint64_t{1} << undefined_shift, nullptr, entry.getType(),
                                         entry.getBinding());
    symbol.name.resize(std::min(symbol.name.size(), symbol.name.find('@')));  // A version follows.
    if (const std::size_t index = entry.st_shndx;
        index != elf::SHN_UNDEF && index < std::min<std::size_t>(sections_.size(), elf::SHN_LORESERVE)) {
      symbol.section = &sections_[index];
      symbol.address = (is_linked() ? bias_ : symbol.section->address) + entry.st_value;
      symbol.size = entry.st_size;
      if (symbol.type == elf::STT_SECTION) symbol.name = symbol.section->name;
    }
    if (!symbol.name.empty()) add_symbol(symbol);
  }
}

void ElfFile::add_symbol(const Named& symbol) {
  if (!is_linked()) addresses_.emplace(symbol.name, symbol.address);
  if (symbol.section == nullptr || (symbol.section->flags & elf::SHF_EXECINSTR) == 0) {
    if (symbol.size > 0 && symbol.type != elf::STT_TLS) variables_.try_emplace(symbol.address, &symbol);
    return;
  }
  if (symbol.type != elf::STT_FUNC && symbol.type != elf::STT_GNU_IFUNC && symbol.binding != elf::STB_GLOBAL)
    return;
  ElfFunction& function = functions_[symbol.address];
  function.address = symbol.address;
  function.size = std::max(function.size, symbol.size);
  add_once(function.symbols, symbol.name);
}

void ElfFile::read_relocations(const Header& table) {
  const auto symbols = symbols_.find(table.sh_link);
  if (table.sh_info >= sections_.size() || (!is_linked() && symbols == symbols_.end()))
    checked<int>(llvm::createStringError("relocations refer to no section"));
  const Section& changed = sections_[table.sh_info];
  const bool matters =
      is_linked() ? (table.sh_flags & elf::SHF_ALLOC) != 0 : (changed.flags & elf::SHF_ALLOC) != 0;
  for (const auto& entry : checked(object_->getELFFile().relas(table))) {
    const std::uint32_t number = entry.getSymbol(false);
    if (number > 0 && (symbols == symbols_.end() || number >= symbols->second.size()))
      checked<int>(llvm::createStringError("a relocation refers to no symbol"));
    if (!matters) continue;
    relocations_.try_emplace((is_linked() ? bias_ : changed.address) + entry.r_offset,
                             number > 0 ? &symbols->second[number] : nullptr, entry.r_addend,
                             entry.getType(false));
  }
}

// A stripped library keeps no names for its own helpers, but their extents.
void ElfFile::add_unnamed_functions() {
  const auto tables = std::ranges::find(sections_, ".eh_frame", &Section::name);
  if (tables == sections_.end() || std::ranges::count(sections_, ".symtab", &Section::name) > 0) return;
  llvm::DWARFDebugFrame frames(object_->getArch(), true, tables->address);
  llvm::consumeError(frames.parse(llvm::DWARFDataExtractor(tables->bytes, true, sizeof(std::uint64_t))));
  for (const auto& entry : frames.entries()) {
    const auto* extent = llvm::dyn_cast<llvm::dwarf::FDE>(&entry);
    if (extent == nullptr || is_stub(extent->getInitialLocation())) continue;
    const std::uint64_t address = extent->getInitialLocation();
    functions_.try_emplace(address, fmt::format("sub_{:x}", address - bias_), address,
                           extent->getAddressRange());
  }
}

void ElfFile::settle_functions() {
  std::set<std::string> taken;
  for (auto each = functions_.begin(); each != functions_.end(); ++each) {
    ElfFunction& function = each->second;
    std::uint64_t room = bytes_at(function.address).size();
    if (const auto next = std::next(each); next != functions_.end())
      room = std::min(room, next->first - each->first);
    function.size = function.size > 0 ? std::min(function.size, room) : room;
    if (!function.symbols.empty()) function.name = best_of(function.symbols);
    // The static functions of several sources may share a name.
    if (!taken.insert(function.name).second) function.name += fmt::format(".{:x}", function.address - bias_);
  }
}

const ElfFile::Section* ElfFile::section_at(std::uint64_t address) const {
  const auto after = loaded_.upper_bound(address);
  const Section* section = after == loaded_.begin() ? nullptr : std::prev(after)->second;
  return section != nullptr && address - section->address < section->size ? section : nullptr;
}

llvm::ArrayRef<std::uint8_t> ElfFile::bytes_at(std::uint64_t address) const {
  const Section* section = section_at(address);
  if (section == nullptr || section->bytes.empty()) return {};
  return section->bytes.drop_front(address - section->address);
}

bool ElfFile::is_stub(std::uint64_t address) const {
  const Section* section = section_at(address);
  return section != nullptr && starts_with_any(section->name, {".plt", ".iplt"});
}

std::optional<ElfVariable> ElfFile::variable_at(std::uint64_t address) const {
  const Section* section = section_at(address);
  const bool is_constant = section != nullptr && (section->flags & elf::SHF_WRITE) == 0;
  const auto after = variables_.upper_bound(address);
  const Named* before = after == variables_.begin() ? nullptr : std::prev(after)->second;
  if (before != nullptr && address - before->address < before->size)
    return ElfVariable{before->name, before->address, before->size, is_constant};
  if (section == nullptr) return std::nullopt;
  const std::uint64_t start =
      std::max(section->address, before == nullptr ? 0 : before->address + before->size);
  const std::uint64_t end =
      std::min(section->address + section->size, after == variables_.end() ? UINT64_MAX : after->first);
  return ElfVariable{fmt::format("{}+{}", section->name, start - section->address), start, end - start,
                     is_constant};
}

std::optional<Referent> ElfFile::relocated(std::uint64_t instruction, std::uint64_t size) const {
  const auto found = relocations_.lower_bound(instruction);
  if (found == relocations_.end() || found->first >= instruction + size || found->second.symbol == nullptr)
    return std::nullopt;
  const Named& symbol = *found->second.symbol;
  const llvm::StringRef type = object_->getELFFile().getRelocationTypeName(found->second.type);
  Referent referent{symbol.name, symbol.address, found->second.addend, type.contains("GOT"),
                    symbol.section != nullptr && symbol.section->name.starts_with(".rodata")};
  // The processor counts from the instruction's end, and the relocation from its field.
  if (isa_ == Isa::x86_64 && (type.contains("PC") || type.contains("PLT")))
    referent.addend = std::int64_t(std::uint64_t(referent.addend) + instruction + size - found->first);
  if (const auto function = functions_.find(symbol.address + referent.addend);
      function != functions_.end() && symbol.type == elf::STT_SECTION)
    referent.name = function->second.name;
  return referent;
}

Referent ElfFile::through_slot(std::uint64_t slot) const {
  const auto relocation = relocations_.find(slot);
  const auto stored = bytes_at(slot);
  Referent referent{.through_table = true};
  if (relocation == relocations_.end()) {
    referent.address =
        bias_ + (stored.size() < sizeof slot ? 0 : llvm::support::endian::read64le(stored.data()));
  } else if (const Named* symbol = relocation->second.symbol) {
    referent.name = symbol->name;
    referent.address = symbol->address;
  } else {
    referent.address = bias_ + relocation->second.addend;
  }
  if (const auto function = functions_.find(referent.address); function != functions_.end())
    referent.name = function->second.name;
  if (referent.name.empty()) referent.name = fmt::format("{:#x}", referent.address - bias_);
  return referent;
}

std::optional<Referent> ElfFile::referent_at(std::uint64_t address) const {
  if (const auto function = functions_.find(address); function != functions_.end())
    return Referent{function->second.name, address};
  if (const Section* section = section_at(address); section != nullptr && section->name.starts_with(".got"))
    return through_slot(address);
  const auto variable = variable_at(address);
  if (!variable) return std::nullopt;
  return Referent{variable->name, variable->address, std::int64_t(address - variable->address), false,
                  variable->is_constant};
}

}  // namespace cyclecast
