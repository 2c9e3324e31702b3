#include "engine/frontend/toolchain/remarks.hpp"

#include <llvm/Remarks/Remark.h>
#include <llvm/Remarks/RemarkParser.h>

#include <filesystem>

#include "engine/support/error.hpp"
#include "engine/support/text.hpp"

namespace cyclecast {
namespace {

// Puts causes before verdicts that name none.
class RemarkList {
 public:
  void add(llvm::StringRef file, unsigned line, llvm::StringRef text, bool names_cause) {
    for (const char* rest : {"\n", "; ", ". ", ": "}) text = text.split(rest).first;
    (names_cause ? causes_ : verdicts_)
        .push_back({{std::filesystem::path(file.str()).filename(), static_cast<int>(line)},
                    text.trim().rtrim('.').str()});
  }

  [[nodiscard]] std::vector<Remark> in_order() && {
    causes_.insert(causes_.end(), verdicts_.begin(), verdicts_.end());
    return std::move(causes_);
  }

 private:
  std::vector<Remark> causes_, verdicts_;
};

}  // namespace

std::vector<Remark> llvm_remarks(std::string_view yaml) {
  if (yaml.empty()) return {};
  const auto parser = llvm::cantFail(llvm::remarks::createRemarkParser(llvm::remarks::Format::YAML, yaml));
  RemarkList list;
  auto next = parser->next();
  for (; next; next = parser->next()) {
    const llvm::remarks::Remark& remark = **next;
    const std::string message = remark.getArgsAsMsg();
    llvm::StringRef text = message;
    const bool names_cause = text.consume_front("loop not vectorized: ");
    if (remark.Loc && (names_cause || remark.RemarkName.ends_with("NotBeneficial")))
      list.add(remark.Loc->SourceFilePath, remark.Loc->SourceLine, text, names_cause);
  }
  if (auto error = llvm::handleErrors(next.takeError(), [](const llvm::remarks::EndOfFileError&) {}))
    throw InputError("the compiler's remarks cannot be read: " + llvm::toString(std::move(error)));
  return std::move(list).in_order();
}

std::vector<Remark> gcc_remarks(std::string_view report) {
  RemarkList list;
  for (const std::string& entry : split(report, '\n')) {  // "jacobi.c:5:14: missed: not vectorized: ..."
    auto [place, text] = llvm::StringRef(entry).split(": missed: ");
    const auto [file, digits] = place.rsplit(':').first.rsplit(':');
    const llvm::StringRef cause = text.split("not vectorized: ").second;
    unsigned line = 0;
    if (!digits.getAsInteger(10, line) && (!cause.empty() || text.starts_with("statement clobbers")))
      list.add(file, line, cause.empty() ? text : cause, !cause.empty());
  }
  return std::move(list).in_order();
}

}  // namespace cyclecast
