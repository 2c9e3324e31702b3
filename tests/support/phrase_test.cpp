#include "engine/support/phrase.hpp"

#include <gmock/gmock.h>

#include "engine/support/error.hpp"

namespace cyclecast {
namespace {

std::string bracketed(const OptionUse& use) {
  return "[" + use.option + "|" + use.key + "|" + use.value + "]";
}

constexpr DiagnosticOf<int> open_loop{"open-loop", Role::unknown, "line {0} is open", "give <trips {0}=N>"};
constexpr DiagnosticOf<> even_odds{"even-odds", Role::assumption, "odds are even", "<branch> changes it"};
constexpr DiagnosticOf<> unrolled{"unrolled", Role::note, "it was unrolled"};

TEST(Phrase, LeavesTheSpellingOfOptionsToItsReader) {
  const Phrase phrase = Phrase::of("<cold>, <cores {1}> or <trips {0}={1:.1f}>.", "k.c:7", 2.0);
  EXPECT_EQ(phrase.text(bracketed), "[cold||], [cores||2] or [trips|k.c:7|2.0].");
  EXPECT_EQ(phrase.text(plain_words),
            "the option cold, the option cores (2) or the option trips (k.c:7 = 2.0).");
}

TEST(Phrase, KeepsItsArgumentsAsText) {
  EXPECT_EQ(Phrase::of("{0}: <function {0}>", "f<a=b>{}").text(bracketed), "f<a=b>{}: [function||f<a=b>{}]");
  EXPECT_EQ(Phrase("<cold> {0}").text(bracketed), "<cold> {0}");
  EXPECT_TRUE(Phrase::of("").empty());
}

TEST(Phrase, SurvivesInAnErrorThatGainsAPlace) {
  const InputError error = InputError(Phrase::of("add <param n=1>")).at("w.toml:3");
  EXPECT_EQ(error.phrase.text(bracketed), "w.toml:3: add [param|n|1]");
  EXPECT_STREQ(error.what(), "w.toml:3: add the option param (n = 1)");
}

TEST(Diagnostics, AreListedOnceAndWordedByRole) {
  Diagnostics list;
  add_once(list, {open_loop({"k.c", 7}, 7), even_odds({"k.c", 8}), even_odds({"k.c", 8}),
                  even_odds({"k.c", 9}), unrolled({})});
  ASSERT_EQ(list.size(), 4);
  EXPECT_TRUE(list[0].is(open_loop));
  EXPECT_FALSE(list[0].is(even_odds));
  using testing::ElementsAre;
  EXPECT_THAT(sentences(list, Role::unknown, bracketed), ElementsAre("line 7 is open; give [trips|7|N]"));
  EXPECT_THAT(sentences(list, Role::assumption, bracketed),
              ElementsAre("odds are even ([branch||] changes it)"));
  EXPECT_THAT(sentences(list, Role::note, bracketed), ElementsAre("it was unrolled"));
}

}  // namespace
}  // namespace cyclecast
