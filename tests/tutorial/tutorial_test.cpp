#include "engine/support/text.hpp"
#include "tests/recording/project.hpp"

namespace cyclecast {
namespace {

using ::testing::HasSubstr;

class Tutorial : public Project {
 protected:
  // A block of C or make is the file that its first line names, and each line of a shell block is a command.
  [[nodiscard]] std::string printed_by(const std::string& page) const {
    std::string language, block, printed;
    for (const std::string& line : split(read_text(CYCLECAST_SOURCE_DIR "/docs/" + page), '\n')) {
      if (line.starts_with("```")) {
        if (language == "c" || language == "make") sandbox.write(split(split(block, '\n')[0], ' ')[1], block);
        language = line.substr(3);
        block.clear();
      } else if (language == "sh") {
        const Outcome outcome = type(line);
        EXPECT_TRUE(ended(outcome, 0)) << line;
        printed += outcome.output;
      } else {
        block += line + '\n';
      }
    }
    return printed;
  }
};

TEST_F(Tutorial, LeadsFromALoopToAMeasuredSpeedUp) {
  const std::string printed = printed_by("tutorial.md");
  // What the text tells the reader to expect.
  for (const char* finding :
       {"Core-bound", "1. recurrence, before.c:4", "on one core, after.c is", "measured"})
    EXPECT_THAT(printed, HasSubstr(finding));
  EXPECT_THAT(sandbox.list(), ::testing::IsSupersetOf({"host.toml", "sizes.svg", "report.html"}));
}

TEST_F(Tutorial, LeadsFromAMakefileToAChoiceOfMachine) {
  const std::string printed = printed_by("tutorial-program.md");
  for (const char* finding :
       {"for the whole run on 192 cores", "1. recurrence, plate.c:11 (hottest)", "On one core, epyc-9654 is"})
    EXPECT_THAT(printed, HasSubstr(finding));
  EXPECT_THAT(sandbox.list(), ::testing::Contains("run.html"));
}

}  // namespace
}  // namespace cyclecast
