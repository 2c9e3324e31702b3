// `predict --baseline`, as a project's CI would use it.
#include "tests/cases/report.hpp"

namespace cyclecast {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

const std::string gated_sum =
    "double sum(int n, const double* a) { double s = 0; for (int i = 0; i < n; ++i) s += a[i]; return s; }\n";
const std::string gated_scale =
    "void scale(int n, double* restrict a, const double* b) {\n  for (int i = 0; i < n; ++i) a[i] = 2 * b[i] "
    "/ (b[i] + 1);\n}\n";

std::string stencil_of_width(const std::string& width) {
  return "enum { N = 40000, W = " + width +
         " };\n"
         "void smooth(const double (*restrict a)[N], double (*restrict b)[N]) {\n"
         "  for (int start = 0; start < N; start += W)\n"
         "    for (int j = 1; j < 999; ++j)\n"
         "      for (int i = start; i < start + W; ++i) b[j][i] = a[j - 1][i] + a[j][i] + a[j + 1][i];\n}\n";
}

class Gate : public ::testing::Test {
 protected:
  [[nodiscard]] Outcome predict(const std::string& name, const std::string& text,
                                std::vector<std::string> options) const {
    sandbox.write(name, text);
    options.insert(options.begin(), {"predict", name, "-m", "xeon-6148"});
    if (name.ends_with(".c")) options.insert(options.begin() + 2, {"-p", "*=1000"});
    return sandbox.cyclecast(options);
  }

  void save(const std::string& text, const std::string& name = "old.c") const {
    sandbox.write("old.json", predict(name, text, {"--json"}).output);
  }

  [[nodiscard]] Outcome gate(const std::string& text, std::vector<std::string> more = {},
                             const std::string& name = "new.c") const {
    more.insert(more.begin(), {"--baseline", "old.json", "--max-slowdown", "5"});
    return predict(name, text, more);
  }

  Sandbox sandbox;
};

TEST_F(Gate, ALostVectorisationFails) {
  save(gated_sum + gated_scale);
  const Outcome outcome = gate(gated_sum + gated_scale, {"--", "-fno-vectorize", "-fno-slp-vectorize"});
  EXPECT_EQ(outcome.status, 1);
  const std::string verdict = outcome.output.substr(outcome.output.find("Against old.json"));
  EXPECT_THAT(verdict,
              AllOf(HasSubstr("scale: "), HasSubstr("line 3 lost its vectorisation"), Not(HasSubstr("sum"))));
}

TEST_F(Gate, ALostLayerConditionFails) {
  save(stencil_of_width("4000"));
  const Outcome outcome = gate(stencil_of_width("40000"), {"--json"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.errors, HasSubstr("lost a layer condition in L2"));
  const auto result = nlohmann::json::parse(outcome.output).at("baseline");
  EXPECT_EQ(result.at("passed"), false);
  EXPECT_EQ(result.at("kernels").at(0).at("status"), "slower");
}

TEST_F(Gate, MovedLinesAndRenamedFilesPassEvenWithNoAllowance) {
  save(gated_sum + gated_scale);
  const Outcome outcome = predict("renamed.c", "// A comment.\n\n" + gated_scale + "\n\n" + gated_sum,
                                  {"--baseline", "old.json"});
  EXPECT_EQ(outcome.status, 0) << outcome.output;
  EXPECT_THAT(outcome.output, HasSubstr("no kernel is more than 0% slower"));
}

TEST_F(Gate, TheLoopsOfAListingAreMatchedByTheirOrder) {
  const auto listing = [](const std::string& work) {
    return "f:\n.L1: vaddsd (%rdi), %xmm0, %xmm0\n addq $8, %rdi\n cmpq %rdi, %rsi\n jne .L1\n.L2: " + work +
           " (%rdx), %xmm1, %xmm1\n vmovsd %xmm1, (%rdx)\n addq $8, %rdx\n cmpq %rdx, %rcx\n jne .L2\n ret\n";
  };
  save(listing("vmulsd"), "old.s");
  EXPECT_EQ(gate("\n\n" + listing("vmulsd"), {}, "new.s").status, 0);
  const Outcome slower = gate(
      "\n\n" + listing("vsqrtsd (%rdx), %xmm1, %xmm1\n vsqrtsd %xmm1, %xmm1, %xmm1\n vdivsd"), {}, "new.s");
  EXPECT_EQ(slower.status, 1);
  EXPECT_THAT(slower.output, HasSubstr("f, loop 2: "));
}

TEST_F(Gate, KernelsThatComeOrGoAreNamedAndOneThatLosesItsTimeFails) {
  const std::string search = "int find(const int* a) { int i = 0; while (a[i] > 0) ++i; return i; }\n";
  save(gated_sum + gated_scale);
  const Outcome changed = gate(gated_sum + search);
  EXPECT_EQ(changed.status, 0);
  EXPECT_THAT(changed.output, AllOf(HasSubstr("find: new"), HasSubstr("scale: gone")));
  const Outcome lost =
      gate(gated_scale + "double sum(const double* a) { double s = 0; while (*a > 0) s += *a++; return s; }");
  EXPECT_EQ(lost.status, 1);
  EXPECT_THAT(lost.output, HasSubstr("sum: can no longer be modelled"));
}

TEST_F(Gate, TheManualsExampleForCTestWorks) {
  const std::string page = read_text(CYCLECAST_SOURCE_DIR "/docs/ci.md"), fence = "```cmake\n";
  const std::size_t start = page.find(fence) + fence.size();
  sandbox.write("CMakeLists.txt",
                "cmake_minimum_required(VERSION 3.25)\nproject(solver "
                "C)\nenable_testing()\nadd_library(solver flux.c)\n" +
                    page.substr(start, page.find("```", start) - start));
  sandbox.write("flux.c",
                "void flux(int n, double* restrict a) { for (int i = 0; i < n; ++i) a[i] /= a[i] + 1; }");
  const auto tested = [&](const std::string& flags, const std::string& target) {
    return sandbox.bash(
        "cmake -S . -B build -GNinja -DCYCLECAST=$0 -DCMAKE_C_COMPILER=clang-22 "
        "-DCMAKE_C_FLAGS='--target=x86_64-linux-gnu -g -O2 " +
        flags + "' && ninja -C build " + target + " && ctest --test-dir build --output-on-failure");
  };
  EXPECT_EQ(tested("-mavx2", "save_baseline").status, 0);
  EXPECT_THAT(tested("-fno-vectorize -fno-slp-vectorize", "all").output, HasSubstr("lost its vectorisation"));
}

TEST_F(Gate, ABaselineThatCannotBeComparedIsRefused) {
  const auto refusal = [&](const std::vector<std::string>& more) {
    const Outcome outcome = gate(gated_sum, more);
    EXPECT_EQ(outcome.status, 2);
    return outcome.errors;
  };
  EXPECT_THAT(refusal({}), HasSubstr("old.json"));
  save(gated_sum);
  EXPECT_THAT(refusal({"-p", "n=2000"}), HasSubstr("n = 1000, not 2000"));
  EXPECT_THAT(refusal({"--cores", "2"}), HasSubstr("cores 1, not 2"));
  sandbox.write("old.json", "\xEF\xBB\xBF" + read_text(sandbox.path("old.json")) + "\r\n");
  EXPECT_EQ(gate(gated_sum).status, 0);
  for (const auto& [text, fault] :
       {std::pair{"{\"schema\": 1,\n", "line 2"},
        {"[]", "not a prediction"},
        {R"({"schema": 1, "kernels": [1], "loops": []})", "not a whole prediction"}}) {
    sandbox.write("old.json", text);
    EXPECT_THAT(refusal({}), HasSubstr(fault));
  }
  EXPECT_THAT(predict("new.c", gated_sum, {"--max-slowdown", "5"}).errors, HasSubstr("add --baseline"));
}

}  // namespace
}  // namespace cyclecast
