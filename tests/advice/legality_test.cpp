// Advice is legal, or is listed as an obstacle with what could not be proved; and each change is advised
// once.
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "tests/cli/expectations.hpp"

namespace cyclecast {
namespace {

using ::testing::HasSubstr;

class Legality : public ::testing::Test {
 protected:
  using Json = nlohmann::json;

  [[nodiscard]] Json run(const std::string& command, const std::string& input,
                         std::vector<std::string> options) const {
    options.insert(options.begin(), {command, input, "-m", "xeon-e5-2680", "--json"});
    const Outcome outcome = sandbox.cyclecast(options);
    EXPECT_TRUE(ended(outcome, 0));
    return Json::parse(outcome.output);
  }

  [[nodiscard]] Json advice_on(const std::string& source, const std::string& size,
                               std::vector<std::string> options = {}) const {
    options.insert(options.end(), {"-p", size});
    return run("advise", sandbox.write("kernel.c", source), std::move(options));
  }

  [[nodiscard]] Json advice_on_calls(const std::string& file, const std::string& source,
                                     const std::vector<std::string>& functions) const {
    sandbox.write(file, source);
    std::string workload = "format = 1\nsource = '" + file + "'\n[sizes]\nn = 2e8\n";
    for (const std::string& function : functions) workload += "[[call]]\nfunction = '" + function + "'\n";
    return run("advise", sandbox.write("calls.toml", workload), {});
  }

  static std::vector<Json> of_kind(const Json& list, const std::string& kind) {
    std::vector<Json> found;
    std::ranges::copy_if(list, std::back_inserter(found),
                         [&](const Json& entry) { return entry["kind"] == kind; });
    return found;
  }

  static void expect_obstacle(const Json& advice, const std::string& kind, const std::string& words) {
    EXPECT_THAT(of_kind(advice["changes"], kind), ::testing::IsEmpty());
    const auto obstacles = of_kind(advice["obstacles"], kind);
    ASSERT_FALSE(obstacles.empty()) << advice["obstacles"];
    EXPECT_THAT(obstacles.front()["reason"], HasSubstr(words));
  }

  // Of the loops in a function of n, a, b and out.
  [[nodiscard]] Json advice_on_body(const std::string& body, std::vector<std::string> options = {}) const {
    return advice_on(
        "void exchange(void); float total;\n"
        "void f(long n, float *restrict a, float *restrict b, float *restrict out) {\n" +
            body + "}",
        "n=2e8", std::move(options));
  }

  Sandbox sandbox;
};

TEST_F(Legality, DoesNotFuseAcrossAMinimumThatIsPassedByReference) {
  const Json advice = advice_on_calls("step.f90", R"(
subroutine limit(n, c, dt)
  integer :: n, i
  real(8) :: c(n), dt
  dt = 1d30
  do i = 1, n
    dt = min(dt, c(i))
  end do
end subroutine
subroutine advance(n, c, u, dt)
  integer :: n, i
  real(8) :: c(n), u(n), dt
  do i = 1, n
    u(i) = u(i) + dt * c(i)
  end do
end subroutine
)",
                                      {"limit", "advance"});
  expect_obstacle(advice, "fusion", "limit must be done with dt before advance starts");
}

TEST_F(Legality, DoesNotFuseAcrossAResultThatTheCallerMayHandOn) {
  const std::string source = R"(
void count(long n, const int *restrict a, int *found) { for (long i = 0; i < n; ++i) *found += a[i]; }
void shift(long n, int *restrict a, int by) { for (long i = 0; i < n; ++i) a[i] -= by; })";
  expect_obstacle(advice_on_calls("calls.c", source, {"count", "shift"}), "fusion", "count sets");
}

TEST_F(Legality, DoesNotFuseLoopsThatAScalarTiesTogether) {
  const std::string sum = "float s = 0; for (long i = 0; i < n; ++i) s += a[i];\n";
  const auto then_scale = [](const std::string& factor) {
    return "for (long i = 0; i < n; ++i) b[i] = a[i] * " + factor + ";\n";
  };
  for (const auto& [body, words] : std::vector<std::pair<std::string, std::string>>{
           {sum + "float mean = s / n;" + then_scale("mean"), "done with s"},
           {sum + "total = s;" + then_scale("total"), "done with s"},
           {sum + "*out = s; if (s > 1) " + then_scale("2"), "done with s"},
           {"for (long i = 0; i < n; ++i) a[i] += 1;\nfloat last = a[n - 1];" + then_scale("last"),
            "done with a"},
           {"for (long i = 0; i < n; ++i) a[i] += 1;\na[0] = a[n - 1];" + then_scale("2"), "done with a"}}) {
    SCOPED_TRACE(body);
    expect_obstacle(advice_on_body(body), "fusion", words);
  }
}

TEST_F(Legality, DoesNotFuseAcrossACallWithoutCode) {
  const Json advice = advice_on_body(
      "for (long i = 0; i < n; ++i) a[i] += 1;\nexchange();\nfor (long i = 0; i < n; ++i) b[i] = 2 * a[i];",
      {"--call", "exchange=100"});
  expect_obstacle(advice, "fusion", "what exchange reads and writes is not known");
}

TEST_F(Legality, DoesNotFuseRoundAPeriodicBorder) {
  const Json advice = advice_on_body(
      "for (long i = 0; i < n; ++i) a[i] += 1;\n"
      "for (long i = 0, last = n - 1; i < n; last = i++) b[i] = a[i] - a[last];");
  expect_obstacle(advice, "fusion", "done with a");
}

TEST_F(Legality, FusesASumThatTheNextLoopDoesNotNeed) {
  const Json advice = advice_on_body(
      "float s = 0; for (long i = 0; i < n; ++i) s += a[i];\n*out = s;\n"
      "for (long i = 0; i < n; ++i) b[i] = 2 * a[i];");
  EXPECT_EQ(of_kind(advice["changes"], "fusion").size(), 1);
}

TEST_F(Legality, DoesNotReorderANestThatCarriesAScalar) {
  const auto walk = [&](const std::string& statement) {
    return advice_on(
        "double walk(int n, double (*a)[n]) { double s = 0;\nfor (int i = 0; i < n; ++i)\n"
        "for (int j = 0; j < n; ++j) " +
            statement + "\nreturn s; }",
        "n=5000");
  };
  const Json running = walk("a[j][i] = s += a[j][i];");
  for (const auto* kind : {"interchange", "blocking"})
    expect_obstacle(running, kind, "the s of the one before");
  EXPECT_THAT(of_kind(walk("s += a[j][i];")["changes"], "interchange").at(0)["reason"],
              HasSubstr("rounding"));
}

TEST_F(Legality, DoesNotInterleaveRowsOfOneChain) {
  const Json advice = advice_on(R"(void smooth(int n, unsigned (*a)[n]) {
  unsigned s = 1;
  for (int j = 0; j < n; ++j)
    for (int i = 0; i < n; ++i) a[j][i] = s = s * s + a[j][i];
})",
                                "n=60");
  expect_obstacle(advice, "recurrence", "the s of the one before");
}

TEST_F(Legality, AdvisesAFlagOnceWithTheGainOfAllItsLoops) {
  const std::string source = R"(#include <math.h>
static void stage(int n, double *restrict y, const double *restrict x) {
  for (int i = 0; i < n; ++i) y[i] = exp(x[i]);
}
void step(int n, double *restrict a, double *restrict b) {
  stage(n, a, b);
  stage(n, b, a);
  stage(n, a, b);
  for (int i = 0; i < n; ++i) b[i] = log(a[i]);
})";
  const Json advice = advice_on(source, "n=1000", {"-f", "step"});
  const auto changes = of_kind(advice["changes"], "vector-math");
  ASSERT_EQ(changes.size(), 1);
  const Json made =
      run("predict", "kernel.c", {"-f", "step", "-p", "n=1000", "--", "-fno-math-errno", "-fveclib=libmvec"});
  EXPECT_NEAR(changes[0]["gain"]["one_core"].get<double>(),
              advice["seconds"]["one_core"].get<double>() / made["seconds"].get<double>(), 0.05);
}

TEST_F(Legality, AdvisesAChangeToACalleeOnceWithTheGainOfAllItsCalls) {
  const std::string callee = R"(static void scale(int n, double (*a)[n]) {
  for (int i = 0; i < n; ++i)
    for (int j = 0; j < n; ++j) a[j][i] *= 3;
}
void step(int n, double (*a)[n], double (*b)[n]) { )";
  const auto interchanges = [&](const std::string& calls) {
    return of_kind(advice_on(callee + calls + "}", "n=5000", {"-f", "step"})["changes"], "interchange");
  };
  const auto twice = interchanges("scale(n, a); scale(n, b);");
  ASSERT_EQ(twice.size(), 1);
  EXPECT_NEAR(twice[0]["gain"]["one_core"].get<double>() /
                  interchanges("scale(n, a);").at(0)["gain"]["one_core"].get<double>(),
              1, 0.05);
}

}  // namespace
}  // namespace cyclecast
