// Executables, libraries, archives and objects as inputs. Their source says what is right.
#include "tests/cases/report.hpp"

namespace cyclecast {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;
using Words = std::vector<std::string>;

const std::string prebuilt = CYCLECAST_SOURCE_DIR "/tests/cases/inputs/prebuilt.cpp";
const Words x86_gcc{"x86_64-linux-gnu-g++", "-O3", "-march=skylake-avx512"};

Words operator+(Words first, const Words& more) {
  first.insert(first.end(), more.begin(), more.end());
  return first;
}

class Binaries : public ::testing::Test {
 protected:
  std::string built(const Words& command, const std::string& name = "code",
                    const std::string& source = prebuilt) {
    const Outcome outcome = sandbox.run(command + Words{source, "-o", name});
    EXPECT_EQ(outcome.status, 0) << outcome.errors;
    return name;
  }

  void damage(const std::string& file, const std::string& section, int byte) const {
    const std::string start =
        "$(readelf -SW " + file + " | sed -n 's/.* " + section + R"(  *PROGBITS  *0* \([^ ]*\).*/\1/p'))";
    const Outcome outcome = sandbox.bash("printf t | dd conv=notrunc bs=1 of=" + file + " seek=$((0x" +
                                         start + " + " + std::to_string(byte) + "))");
    ASSERT_EQ(outcome.status, 0) << outcome.errors;
  }

  [[nodiscard]] Outcome predict(const std::string& file, const Words& options) const {
    return sandbox.cyclecast(Words{"predict", file, "-m", machine} + options);
  }

  [[nodiscard]] nlohmann::json report(const std::string& file, const std::string& function,
                                      const Words& options) const {
    const Outcome outcome = predict(file, Words{"--json", "-f", function} + options);
    EXPECT_EQ(outcome.status, 0) << function << ": " << outcome.errors << outcome.output;
    return nlohmann::json::parse(outcome.output);
  }

  [[nodiscard]] std::string refusal(const std::string& file, const Words& options = {}) const {
    const Outcome outcome = predict(file, options);
    EXPECT_EQ(outcome.status, 2) << outcome.output;
    return outcome.errors;
  }

  void expect_as_source(const std::string& file, const std::string& compiler, const std::string& function,
                        const Words& options, const Words& flags = {}) {
    SCOPED_TRACE(function);
    const auto source = report(prebuilt, function, options + Words{"--compiler", compiler, "--"} + flags);
    const auto binary = report(file, function, options);
    const auto ratio = [&](const std::string& field) {
      return binary.at(nlohmann::json::json_pointer(field)).get<double>() /
             source.at(nlohmann::json::json_pointer(field)).get<double>();
    };
    EXPECT_NEAR(ratio("/seconds"), 1, 0.05);
    EXPECT_NEAR(ratio("/instructions_executed"), 1, 0.02);
    EXPECT_NEAR(ratio("/loops/0/ecm/L1"), 1, 0.02);
    EXPECT_NEAR(ratio("/loops/0/iterations"), 1, 0.01);
  }

  Sandbox sandbox;
  std::string machine = "xeon-6148";
};

TEST_F(Binaries, GiveTheTimesOfTheirSource) {
  for (const Words& compiler :
       {x86_gcc, Words{"clang++-22", "--target=x86_64-linux-gnu", "-O3", "-march=skylake-avx512"}}) {
    const std::string file = built(compiler + Words{"-g"});
    for (const std::string function : {"jacobi", "smooth", "rows", "triangle", "doubled", "between"})
      expect_as_source(file, compiler.front(), function, {"-p", "*=3003"});
    expect_as_source(file, compiler.front(), "sparse", {"-p", "n=5000", "--trips", "12"});
  }
}

TEST_F(Binaries, OfArmAreReadToo) {
  machine = "graviton3";
  const std::string compiler = "aarch64-linux-gnu-g++";
  const std::string file = built({compiler, "-O3", "-mcpu=neoverse-v1", "-g", "-shared", "-fPIC"});
  expect_as_source(file, compiler, "jacobi", {"-p", "*=2002"});
  EXPECT_EQ(report(file, "globals", {}).at("loops").at(0).at("iterations"), 3000);
  EXPECT_THAT(report(file, "copy_then_exp", {"-p", "n=999"}).at("diagnostics").dump(),
              HasSubstr("a call to exp costs"));
  machine = "xeon-6148";
  EXPECT_THAT(refusal(file), HasSubstr("this is AArch64 code, and the machine runs x86-64"));
}

TEST_F(Binaries, EveryKindOfFileGivesTheSameAnswer) {
  const std::string object = built(x86_gcc + Words{"-g", "-c"}, "code.o");
  ASSERT_EQ(sandbox.run({"ar", "rcs", "code.a", object}).status, 0);
  const Words files{"code.a", built(x86_gcc + Words{"-g", "-shared", "-fPIC"}, "code.so"),
                    built(x86_gcc + Words{"-g", "-fcf-protection", "-Wl,-z,ibtplt"}, "stubs"),
                    built(x86_gcc + Words{"-g", "-fno-pie", "-static"}, "static"),
                    built(x86_gcc + Words{"-g", "-fno-plt"}, "no_plt")};
  for (const auto& [function, sizes] :
       {std::pair{"globals", Words{}}, {"copy_then_exp", {"-p", "n=100000"}}}) {
    const auto expected = report(object, function, sizes);
    for (const std::string& file : files) {
      const auto found = report(file, function, sizes);
      EXPECT_NEAR(found.at("seconds").get<double>() / expected.at("seconds").get<double>(), 1, 0.02)
          << file << ", " << function;
      EXPECT_EQ(found.at("loops").size(), expected.at("loops").size()) << file;
    }
  }
}

TEST_F(Binaries, TeamsAreSeenInTheirCalls) {
  for (const Words& compiler :
       {x86_gcc, Words{"clang++-22", "--target=x86_64-linux-gnu", "-O3", "-march=skylake-avx512"}}) {
    const std::string file = built(compiler + Words{"-g", "-c", "-fopenmp"});
    expect_as_source(file, compiler.front(), "jacobi", {"-p", "*=200", "--cores", "8"}, {"-fopenmp"});
  }
}

TEST_F(Binaries, DebugInformationGivesLinesAndNames) {
  const std::string file = built(x86_gcc + Words{"-g"});
  const auto found = report(file, "smooth", {"-p", "nx=1000", "-p", "grid.ny=12"});
  EXPECT_EQ(found.at("sizes"), nlohmann::json({{"grid.nx", 1000}, {"grid.ny", 12}}));
  EXPECT_EQ(found.at("loops").at(0).at("file"), "prebuilt.cpp");
  EXPECT_EQ(found.at("loops").at(0).at("line"), 37);
  EXPECT_EQ(found.at("loops").at(0).at("iterations"), 10'000);
  EXPECT_EQ(report(file, "jacobi", {"-p", "arg1=102", "-p", "2=12"}).at("sizes"),
            nlohmann::json({{"nx", 102}, {"ny", 12}}));
  EXPECT_EQ(report(file, "globals", {"-p", "entries=1024"}).at("loops").at(0).at("iterations"), 1024);
}

TEST_F(Binaries, WithoutItSizesHavePositions) {
  const std::string file = built(x86_gcc + Words{"-shared", "-fPIC", "-s"});
  EXPECT_THAT(refusal(file, {"-f", "jacobi"}), HasSubstr("no value for arg1, arg2"));
  const auto found = report(file, "jacobi", {"-p", "arg1=1001", "-p", "arg2=12"});
  ASSERT_EQ(found.at("loops").size(), 1);
  EXPECT_EQ(found.at("loops").at(0).at("iterations"), 9990);
  EXPECT_THAT(found.at("diagnostics").dump(), HasSubstr("no-debug-information"));
  EXPECT_THAT(refusal(file, {"-f", "jacobi", "-p", "*=5e9"}), HasSubstr("overflows its 32-bit integer"));
  EXPECT_EQ(
      report(file, "smooth", {"-p", "arg1+0=1000", "-p", "arg1+4=12"}).at("loops").at(0).at("iterations"),
      10'000);
  EXPECT_EQ(report(file, "between", {"-p", "arg2=777"}).at("loops").at(0).at("iterations"), 777);
}

TEST_F(Binaries, FortransArgumentsAndDescriptorsAreRead) {
  for (const Words& compiler :
       {Words{"x86_64-linux-gnu-gfortran"}, Words{"flang-22", "--target=x86_64-linux-gnu"}}) {
    const std::string file = built(compiler + Words{"-O3", "-g", "-c"}, "code.o",
                                   CYCLECAST_SOURCE_DIR "/tests/cases/inputs/prebuilt.f90");
    EXPECT_EQ(report(file, "AXPY", {"-p", "n=1000"}).at("loops").at(0).at("iterations"), 1000);
    const auto relax =
        report(file, "fields::relax", {"-p", "size1=4000", "-p", "size2=3000"}).at("loops").at(0);
    EXPECT_EQ(relax.at("iterations"), 12e6);
    EXPECT_NEAR(relax.at("traffic").back().at("bytes_in"), 16, 0.1);
  }
}

TEST_F(Binaries, FunctionsAreListedAndChosenByName) {
  const std::string file = built(x86_gcc);
  EXPECT_THAT(refusal(file), AllOf(HasSubstr("solver::scale(long, float, float*)"), HasSubstr("globals()"),
                                   Not(HasSubstr("straight"))));
  EXPECT_THAT(refusal(file, {"-f", "scale"}),
              AllOf(HasSubstr("several functions"), HasSubstr("scale(long, double, double*)")));
  EXPECT_EQ(
      report(file, "scale(long,float,float*)", {"-p", "*=64"}).at("loops").at(0).at("iterations_per_cl"), 16);
  EXPECT_EQ(report(file, "_ZN6solver5scaleEldPd", {"-p", "*=64"}).at("loops").at(0).at("iterations_per_cl"),
            8);
  EXPECT_THAT(refusal(file, {"-f", "straight"}), HasSubstr("straight has no loop"));
  EXPECT_THAT(refusal(file, {"-f", "jacoby"}), HasSubstr("no function 'jacoby'"));
}

TEST_F(Binaries, WhatDataDecidesIsAskedFor) {
  const std::string file = built(x86_gcc + Words{"-g"});
  for (const std::string function : {"search", "sparse"}) {
    const Outcome outcome = predict(file, {"-f", function, "-p", "*=100"});
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.output, HasSubstr("--trips"));
  }
  EXPECT_NEAR(report(file, "search", {"--trips", "500"}).at("loops").at(0).at("iterations"), 500, 1);
}

TEST_F(Binaries, AnInstructionThatTheMachineLacksIsNamed) {
  const std::string source = sandbox.write(
      "select.c",
      "void f(int n, long* restrict a, const long* b) { for (int i = 0; i < n; ++i) a[i] *= b[i]; }");
  machine = "epyc-7713";
  const Outcome x86 =
      predict(built({"x86_64-linux-gnu-gcc", "-O3", "-march=skylake-avx512", "-c"}, "x86.o", source),
              {"-p", "*=1000"});
  EXPECT_EQ(x86.status, 1);
  EXPECT_THAT(x86.output, AllOf(HasSubstr("vpmullq"), HasSubstr("does not exist on this CPU")));
  machine = "thunderx2";
  const Outcome arm =
      predict(built({"aarch64-linux-gnu-gcc", "-O3", "-march=armv8.2-a+sve", "-c"}, "arm.o", source),
              {"-p", "*=1000"});
  EXPECT_EQ(arm.status, 1);
  EXPECT_THAT(arm.output, HasSubstr("does not exist on this CPU"));
}

TEST_F(Binaries, StrippedTruncatedAndForeignFilesAreRefused) {
  EXPECT_THAT(refusal(built(x86_gcc + Words{"-s"}, "stripped")), HasSubstr("no symbols of functions"));
  built(x86_gcc + Words{"-c"}, "code.o");
  ASSERT_EQ(sandbox
                .bash("ar rcs code.a code.o; for n in 10 100 3000; do head -c $n code.o > cut$n.o; head -c "
                      "$n code.a > cut$n.a; done")
                .status,
            0);
  for (const std::string file : {"cut10.o", "cut100.o", "cut3000.o", "cut100.a", "cut3000.a"})
    EXPECT_THAT(refusal(file), HasSubstr("truncated or damaged"));
  built({"clang-22", "--target=x86_64-linux-gnu", "-g", "-gz", "-c"}, "packed.o");
  damage("packed.o", ".debug_info", 13);  // A high byte of the unpacked size.
  EXPECT_THAT(refusal("packed.o"), HasSubstr("truncated or damaged"));
  const std::string source = sandbox.write("small.c", "int f(int a) { return a; }");
  for (const auto& [flag, message] : {std::pair{"--target=i686-linux-gnu", "32-bit"},
                                      {"--target=riscv64-linux-gnu", "another processor"},
                                      {"--target=x86_64-apple-macos", "not an ELF file"},
                                      {"--target=x86_64-windows-msvc", "not an ELF file"},
                                      {"-flto", "without -flto"}})
    EXPECT_THAT(refusal(built({"clang-22", flag, "-c"}, "small.o", source)), HasSubstr(message));
  EXPECT_THAT(sandbox.cyclecast({"measure", built({"g++", "-O2"}), "-f", "triangle", "-p", "*=10"}).errors,
              HasSubstr("not measured"));
}

TEST_F(Binaries, ADamagedLineTableOnlyLosesTheNames) {
  const std::string source =
      sandbox.write("scale.c", "void scale(long n, double* a) { while (n--) a[n] *= 2; }");
  const std::string file =
      built({"clang-22", "--target=x86_64-linux-gnu", "-O2", "-gdwarf-5", "-c"}, "scale.o", source);
  const double seconds = report(file, "scale", {"-p", "arg1=1000"}).at("seconds");
  damage(file, ".debug_line", 32);  // The form of a directory's path.
  EXPECT_EQ(report(file, "scale", {"-p", "arg1=1000"}).at("seconds"), seconds);
}

TEST_F(Binaries, ALoopAfterHundredsOfAccessesIsCounted) {
  std::string code =
      "double sum(long n, volatile double* a, const double* b) {\n  double s = 0;\n  for (long k = 0; k < n; "
      "++k) {\n";
  for (int i = 0; i < 2000; ++i) code += "    a[k + " + std::to_string(i) + "] = 1;\n";
  code += "  }\n  for (long i = 0; i < n; ++i) s += b[i];\n  return s;\n}\n";
  const std::string file = built({"clang-22", "--target=x86_64-linux-gnu", "-O1", "-g", "-c"}, "sum.o",
                                 sandbox.write("sum.c", code));
  EXPECT_EQ(report(file, "sum", {"-p", "n=100"}).at("loops").back().at("iterations"), 100);
}

TEST_F(Binaries, TheReferenceBlasIsCountedAsCallgrindCountsIt) {
  const std::string library = "/usr/lib/x86_64-linux-gnu/blas/libblas.so.3";
  if (!std::filesystem::exists(library)) GTEST_SKIP() << "it needs Debian's libblas3 for x86-64";
  const std::string caller =
      sandbox.write("caller.c",
                    "void daxpy_(int*, double*, double*, int*, double*, int*); double ddot_(int*, double*, "
                    "int*, double*, int*);"
                    "double x[1003], y[1003]; int main(void) { int n = 1003, one = 1; double a = 2; "
                    "daxpy_(&n, &a, x, &one, y, &one); return ddot_(&n, x, &one, y, &one); }");
  built({"gcc", "-Wl,--no-as-needed", library, "-Wl,-rpath,/usr/lib/x86_64-linux-gnu/blas"}, "caller",
        caller);
  for (const std::string function : {"daxpy", "ddot"}) {
    const Outcome counted =
        sandbox.run({"valgrind", "--tool=callgrind", "--toggle-collect=" + function + "_", "./caller"});
    const std::string label = "Collected : ";
    const double instructions = std::stod(counted.errors.substr(counted.errors.find(label) + label.size()));
    EXPECT_NEAR(report(library, function, {"-p", "arg1=1003", "-p", "*=1"}).at("instructions_executed"),
                instructions, 0.01 * instructions);
  }
}

TEST_F(Binaries, IntegersInMaskRegistersAreFollowed) {
  const std::string source =
      sandbox.write("masks.s",
                    ".globl f\nf: kmovq %rsi, %k1\nxorl %esi, %esi\nkmovq %k1, %rax\n1: addq $1, "
                    "(%rdi,%rsi,8)\nincq %rsi\ncmpq %rsi, %rax\njne 1b\nret\n");
  EXPECT_EQ(report(built({"clang-22", "--target=x86_64-linux-gnu", "-c"}, "masks.o", source), "f",
                   {"-p", "arg2=321"})
                .at("loops")
                .at(0)
                .at("iterations"),
            321);
}

TEST(NanTests, OfSve2AreFollowed) {
  const std::string workload = CYCLECAST_SOURCE_DIR "/kernels/lagrange_remap/workload.toml";
  const Outcome outcome = Sandbox().cyclecast({"predict", workload, "-f", "time_step", "-m", "grace"});
  EXPECT_EQ(outcome.status, 0) << outcome.output << outcome.errors;
}

TEST(PointerPairs, InSourceAreASizeApart) {
  const auto iterations = [](const Words& options) {
    return first_loop_of("prebuilt.cpp", "xeon-6148", options).at("iterations");
  };
  EXPECT_EQ(iterations({"-f", "between", "-p", "first.size=700"}), 700);
  EXPECT_EQ(iterations({"-f", "backwards", "-p", "last=700"}), 700);
  EXPECT_EQ(iterations({"-f", "backwards", "--trips", "900"}), 900);
  EXPECT_EQ(iterations({"-f", "between", "--trips", "900", "-p", "*=5"}), 900);
}

}  // namespace
}  // namespace cyclecast
