// Fortran's module files, and the flags that change its types.
#include "tests/toolchain/project.hpp"

namespace cyclecast {
namespace {

constexpr auto module_user =
    "subroutine twice(a)\n  use sizes\n  real(8) :: a(n)\n  do i = 1, n\n"
    "    a(i) = 2 * a(i)\n  end do\nend\n";

std::string sizes_module(const std::string& n) {
  return "module sizes\n  integer, parameter :: n = " + n + "\nend module\n";
}

TEST(FortranBuild, ModuleFilesLeftByAnotherRunOrCompilerAreNotRead) {
  const Project project("k.f90", module_user);
  for (const char* maker : {"gfortran", "flang-22"}) {
    project.write("sizes.f90", sizes_module("500"));
    std::filesystem::remove(project.path("sizes.mod"));
    ASSERT_TRUE(project.run({maker, "-fsyntax-only", "sizes.f90"}).succeeded());
    project.write("sizes.f90", sizes_module("4096"));
    for (const char* compiler : {"gfortran", "flang"})
      EXPECT_EQ(project.loop({"--compiler", compiler}).at("iterations"), 4096) << maker << ", " << compiler;
  }
}

TEST(FortranBuild, ModulesComeFromTheBuildsOtherSources) {
  const Project project("app/k.f90", module_user);
  project.write("lib/sizes.f90", sizes_module("4096"));
  project.write("compile_commands.json", R"([
    {"directory": ".", "file": "lib/sizes.f90", "command": "gfortran -Jmod -c lib/sizes.f90"},
    {"directory": ".", "file": "app/k.f90",
     "command": "gfortran -O2 -Jmod -std=legacy -ffree-line-length-none -fallow-argument-mismatch -c app/k.f90"}])");
  EXPECT_EQ(project.loop().at("iterations"), 4096);
}

TEST(FortranBuild, PromotedRealsAreFollowedOrRefusedByName) {
  const Project project("k.f90", scale_in_fortran);
  const auto memory = project.loop({"--compiler", "gfortran", "--", "-fdefault-real-8"}).at("traffic").back();
  EXPECT_NEAR(memory.at("bytes_in").get<double>() + memory.at("bytes_out").get<double>(), 24, 0.01);
  for (const char* flag : {"-freal-4-real-8", "-finteger-4-integer-8"})
    EXPECT_TRUE(refused(project.predict({"--compiler", "gfortran", "--", flag}), {flag}));
}

}  // namespace
}  // namespace cyclecast
