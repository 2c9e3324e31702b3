// Reads assembly text with MC's parser, into a streamer that records instead of encoding.
#include <fmt/core.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/MC/MCContext.h>
#include <llvm/MC/MCDisassembler/MCDisassembler.h>
#include <llvm/MC/MCExpr.h>
#include <llvm/MC/MCObjectFileInfo.h>
#include <llvm/MC/MCParser/MCAsmParser.h>
#include <llvm/MC/MCParser/MCTargetAsmParser.h>
#include <llvm/MC/MCSection.h>
#include <llvm/MC/MCStreamer.h>
#include <llvm/MC/MCSymbol.h>
#include <llvm/Support/SourceMgr.h>

#include <algorithm>
#include <functional>
#include <variant>

#include "engine/frontend/binary/decoder.hpp"
#include "engine/frontend/binary/dialects.hpp"
#include "engine/frontend/binary/dumps.hpp"
#include "engine/frontend/binary/readers.hpp"
#include "engine/frontend/binary/text_filter.hpp"
#include "engine/frontend/binary/text_sections.hpp"
#include "engine/support/error.hpp"
#include "engine/support/files.hpp"
#include "engine/support/text.hpp"

namespace cyclecast {
namespace {

constexpr std::string_view x86_marker_bytes = "\x64\x67\x90", aarch64_marker_bytes = "\xd5\x03\x20\x1f";
constexpr std::int64_t begin_marker_value = 111, end_marker_value = 222;  // IACA's, and OSACA's.

constexpr int most_macro_calls = 100'000;

struct SyntaxError {
  int line = 0;
  std::string message;
};

class TextRecorder : public llvm::MCStreamer {
 public:
  TextRecorder(llvm::MCContext& context, const Target& target, const FilteredText& text)
      : MCStreamer(context), mc_(McTarget::of(target.isa)), decoder_(target), text_(text), isa_(target.isa) {}

  void follow_syntax_of(llvm::MCAsmParser& parser) { parser_ = &parser; }
  TextSections take() {
    decode_pending_bytes();
    return std::move(result_);
  }
  [[nodiscard]] int line() const { return line_; }
  [[nodiscard]] bool is_too_long() const {
    return count_ > most_instructions_per_file || macro_calls_ > most_macro_calls;
  }

  void emitInstruction(const llvm::MCInst& inst, const llvm::MCSubtargetInfo& /*cpu*/) override {
    decode_pending_bytes();
    follow(inst.getLoc().isValid() ? inst.getLoc() : getStartTokLoc());
    record(inst);
  }

  void emitLabel(llvm::MCSymbol* symbol, llvm::SMLoc place) override {
    decode_pending_bytes();
    MCStreamer::emitLabel(symbol, place);
    follow(place);
    auto name = symbol->getName();
    std::size_t marker = 0;
    if (name.consume_front(marker_label) && !name.getAsInteger(10, marker) && marker < text_.markers.size()) {
      section().markers.emplace_back(text_.markers[marker], int(section().instructions.size()));
      return;
    }
    section().labels.push_back({number(*symbol), int(section().instructions.size()), line_});
    if (getCurrentSectionOnly()->getName().starts_with(".rodata"))
      result_.symbols[number(*symbol)].literal = true;
  }

  bool emitSymbolAttribute(llvm::MCSymbol* symbol, llvm::MCSymbolAttr attribute) override {
    if (attribute == llvm::MCSA_ELF_TypeFunction) result_.functions.insert(number(*symbol));
    if (attribute == llvm::MCSA_Global) result_.globals.insert(number(*symbol));
    return true;
  }

  void emitBytes(llvm::StringRef data) override {
    if (!getCurrentSectionOnly()->isText()) return;
    follow(getStartTokLoc());
    pending_bytes_ += data;
    if (pending_bytes_ == (isa_ == Isa::x86_64 ? x86_marker_bytes : aarch64_marker_bytes)) read_byte_marker();
  }

  void emitIdent(llvm::StringRef /*of expansion_directive*/) override {
    if (++macro_calls_ > most_macro_calls) stop();
  }

  void emitCommonSymbol(llvm::MCSymbol* /*symbol*/, std::uint64_t /*size*/,
                        llvm::Align /*alignment*/) override {}

  void changeSection(llvm::MCSection* next, std::uint32_t subsection) override {
    decode_pending_bytes();
    MCStreamer::changeSection(next, subsection);
    current_ = section_numbers_.try_emplace(next, section_numbers_.size()).first->second;
    result_.sections.resize(section_numbers_.size());
  }

 private:
  TextSection& section() { return result_.sections[current_]; }

  void stop() { parser_->getLexer().setBuffer(""); }

  // Within a macro, the line stays that of the last statement outside it.
  void follow(llvm::SMLoc place) {
    const auto& sources = *getContext().getSourceManager();
    const auto* file = sources.getMemoryBuffer(sources.getMainFileID());
    if (std::less_equal{}(file->getBufferStart(), place.getPointer()) &&
        std::less_equal{}(place.getPointer(), file->getBufferEnd()))
      line_ = int(sources.FindLineNumber(place, sources.getMainFileID()));
  }

  int number(const llvm::MCSymbol& symbol, bool through_table = false) {
    const auto [entry, is_new] =
        symbol_numbers_.try_emplace({&symbol, through_table}, int(result_.symbols.size()));
    if (is_new)
      result_.symbols.push_back(
          {symbol.getName().str(), through_table || symbol.getName().starts_with(".LC")});
    return entry->second;
  }

  void refer(const llvm::MCExpr& expression, std::int64_t sign, bool through_table,
             SymbolReference& reference) {
    if (std::int64_t value = 0; expression.evaluateAsAbsolute(value)) {
      reference.addend = std::int64_t(std::uint64_t(reference.addend) + std::uint64_t(value) * sign);
    } else if (const auto* symbol = llvm::dyn_cast<llvm::MCSymbolRefExpr>(&expression)) {
      if (sign > 0) reference.symbol = number(symbol->getSymbol(), through_table);
    } else if (const auto* modified = llvm::dyn_cast<llvm::MCSpecifierExpr>(&expression)) {
      refer(*modified->getSubExpr(), sign, through_table, reference);
    } else if (const auto* both = llvm::dyn_cast<llvm::MCBinaryExpr>(&expression)) {
      refer(*both->getLHS(), sign, through_table, reference);
      refer(*both->getRHS(), both->getOpcode() == llvm::MCBinaryExpr::Sub ? -sign : sign, through_table,
            reference);
    }
  }

  void record(llvm::MCInst inst) {
    if (++count_ > most_instructions_per_file) return stop();
    auto text = decoder_.print(inst, 0, isa_ == Isa::x86_64 && parser_->getAssemblerDialect() == 1);
    const bool through_table = mentions(text, "@GOT") || mentions(text, ":got");
    SymbolReference reference;
    for (auto& operand : inst) {
      if (!operand.isExpr()) continue;
      SymbolReference own;
      refer(*operand.getExpr(), 1, through_table, own);
      operand = llvm::MCOperand::createImm(own.symbol < 0 ? own.addend : 0);
      if (reference.symbol < 0 && own.symbol >= 0) reference = own;
    }
    auto& decoded = section().instructions.emplace_back(decoder_.decode(inst, std::move(text), reference));
    decoded.line = line_;
    const bool transfers =
        decoded.flow == Flow::call || decoded.flow == Flow::jump || decoded.flow == Flow::branch;
    if (transfers && (!decoded.access || through_table)) decoded.target = reference.symbol;
  }

  void read_byte_marker() {
    auto& instructions = section().instructions;
    if (instructions.empty() || instructions.back().assignments.size() != 1) return;
    const auto& move = instructions.back().assignments.front();
    const Register marker_register = isa_ == Isa::x86_64 ? 3 : 1;  // ebx and x1.
    const std::int64_t value =
        move.a.first == reg::none && move.target == marker_register ? move.a.constant : 0;
    if (value != begin_marker_value && value != end_marker_value) return;
    const MarkerComment marker{value == begin_marker_value, "", instructions.back().line};
    instructions.pop_back();
    section().markers.emplace_back(marker, int(instructions.size()));
    pending_bytes_.clear();
  }

  // Instructions written as data: padding, or those newer than the author's assembler.
  void decode_pending_bytes() {
    if (pending_bytes_.empty()) return;
    if (!disassembler_) disassembler_.reset(mc_.factory->createMCDisassembler(*mc_.any_cpu, getContext()));
    for (auto bytes = llvm::arrayRefFromStringRef(pending_bytes_); !bytes.empty();) {
      llvm::MCInst inst;
      std::uint64_t size = 0;
      if (disassembler_->getInstruction(inst, size, bytes, 0, llvm::nulls()) == llvm::MCDisassembler::Fail ||
          size == 0) {
        section().instructions.push_back({.shown = {.text = "(unknown bytes)"}, .line = line_});
        break;
      }
      record(inst);
      bytes = bytes.drop_front(std::min<std::size_t>(size, bytes.size()));
    }
    pending_bytes_.clear();
  }

  const McTarget& mc_;
  Decoder decoder_;
  const FilteredText& text_;
  llvm::MCAsmParser* parser_ = nullptr;
  Isa isa_;
  std::unique_ptr<const llvm::MCDisassembler> disassembler_;
  std::map<const llvm::MCSection*, std::size_t> section_numbers_;
  std::map<std::pair<const llvm::MCSymbol*, bool>, int> symbol_numbers_;
  TextSections result_;
  std::size_t current_ = 0;
  std::string pending_bytes_;
  int line_ = 1, count_ = 0, macro_calls_ = 0;
};

std::variant<TextSections, SyntaxError> parse_text(const FilteredText& text, const Target& target,
                                                   bool intel) {
  const auto& mc = McTarget::of(target.isa);
  llvm::SourceMgr sources;
  sources.AddNewSourceBuffer(llvm::MemoryBuffer::getMemBuffer(text.text, "input"), {});
  llvm::MCContext context(mc.triple, mc.syntax.get(), mc.registers.get(), mc.any_cpu.get(), &sources,
                          &mc.options);
  const std::unique_ptr<llvm::MCObjectFileInfo> layout(mc.factory->createMCObjectFileInfo(context, true));
  context.setObjectFileInfo(layout.get());
  context.setUseNamesOnTempLabels(true);

  TextRecorder recorder(context, target, text);
  mc.factory->createNullTargetStreamer(recorder);
  std::optional<SyntaxError> error;
  auto note = [&](const llvm::SMDiagnostic& diagnostic) {
    if (error || diagnostic.getKind() != llvm::SourceMgr::DK_Error) return;
    error = {diagnostic.getFilename() == "input" ? diagnostic.getLineNo() : recorder.line(),
             fmt::format("{} in '{}'", diagnostic.getMessage().str(),
                         diagnostic.getLineContents().trim().take_front(80).str())};
  };
  sources.setDiagHandler([](const llvm::SMDiagnostic& diagnostic,
                            void* handler) { (*static_cast<decltype(note)*>(handler))(diagnostic); },
                         &note);
  context.setDiagnosticHandler([&](const llvm::SMDiagnostic& diagnostic, auto&&...) { note(diagnostic); });

  const std::unique_ptr<llvm::MCAsmParser> parser(
      llvm::createMCAsmParser(sources, context, recorder, *mc.syntax));
  const std::unique_ptr<llvm::MCTargetAsmParser> target_parser(
      mc.factory->createMCAsmParser(*mc.any_cpu, *parser, *mc.opcodes, mc.options));
  recorder.follow_syntax_of(*parser);
  parser->setTargetParser(*target_parser);
  if (intel) parser->setAssemblerDialect(1);
  // Without finalising, so that an excerpt may refer to labels that it lacks.
  const bool failed = parser->Run(/*NoInitialTextSection=*/false, /*NoFinalize=*/true);
  if (recorder.is_too_long())
    return SyntaxError{recorder.line(), fmt::format("more than {} instructions or {} macro calls",
                                                    most_instructions_per_file, most_macro_calls)};
  if (error || failed) return error.value_or(SyntaxError{recorder.line(), "cannot be parsed"});
  return recorder.take();
}

using Parsed = std::variant<TextSections, SyntaxError>;

// Of two errors, that of the attempt that got further.
Parsed or_else(Parsed first, const auto& attempt) {
  if (std::holds_alternative<TextSections>(first)) return first;
  Parsed second = attempt();
  const auto* error = std::get_if<SyntaxError>(&second);
  return error != nullptr && error->line <= std::get<SyntaxError>(first).line ? std::move(first)
                                                                              : std::move(second);
}

// x86 text that does not name its syntax may be in either.
Parsed parse_any_syntax(std::string_view assembly, const std::string& file, const Target& target) {
  const FilteredText text = filter_assembly(assembly, file);
  Parsed first = parse_text(text, target, false);
  if (target.isa != Isa::x86_64 || !text.may_be_intel) return first;
  return or_else(std::move(first), [&] { return parse_text(text, target, true); });
}

Parsed parse_any_listing(std::string_view text, const std::string& file, const Target& target) {
  if (const auto dumped = dump_as_assembly(text, target.isa)) return parse_any_syntax(*dumped, file, target);
  return or_else(parse_any_syntax(text, file, target),
                 [&] { return parse_any_syntax(dialect_as_assembly(text, target.isa), file, target); });
}

}  // namespace

MachineCode read_assembly(const std::filesystem::path& given, const Target& target) {
  const std::filesystem::path file = is_standard_input(given) ? "stdin" : given;
  const std::string text = is_standard_input(given) ? standard_input() : read_text(file);
  auto parsed = parse_any_listing(text, file, target);
  if (auto* sections = std::get_if<TextSections>(&parsed))
    return find_loops(link_sections(std::move(*sections), target, file));
  const auto& error = std::get<SyntaxError>(parsed);
  const bool x86 = target.isa == Isa::x86_64;
  if (std::holds_alternative<TextSections>(
          parse_any_listing(text, file, {x86 ? Isa::aarch64 : Isa::x86_64}))) {
    const std::string_view written = x86 ? "AArch64" : "x86-64";
    throw InputError(Phrase::of(
        "{0}:{1}: this is {2} assembly, but the machine runs {3}; choose an {2} machine with <machine>",
        file.string(), error.line, written, x86 ? "x86-64" : "AArch64"));
  }
  throw InputError(fmt::format("{}:{}: {}; the file must be {} assembly, or a disassembler's listing",
                               file.string(), error.line, error.message, x86 ? "x86-64" : "AArch64"));
}

}  // namespace cyclecast
