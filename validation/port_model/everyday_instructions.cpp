#include "validation/port_model/everyday_instructions.hpp"

#include <fmt/core.h>

#include <array>
#include <span>

#include "engine/support/text.hpp"

namespace cyclecast {
namespace {

// In the text, {to} is the result and {from} the operand that a chain runs through. Of vectors, {other} is a
// constant, and {half_to} and {half_from} are half as wide.
struct Pattern {
  std::string_view names, text;
  int least_bits = 0, most_bits = 0;  // Of vectors.
  bool chains = true;
};

constexpr int repeats = 96;

std::vector<Mnemonic> mnemonics_in(std::string_view names, Isa isa, int bits) {
  std::vector<Mnemonic> mnemonics;
  for (const std::string& name : split(names, ' ')) {
    mnemonics.push_back(Mnemonic::named(name, isa).value());
    if (bits > 0) mnemonics.back().bits = bits;
  }
  return mnemonics;
}

// `line(result, operand)` takes numbers of registers, where -1 is a constant.
template <class Line>
EverydayInstruction instruction_of(const Pattern& pattern, Isa isa, int bits, int registers,
                                   const Line& line) {
  EverydayInstruction instruction{mnemonics_in(pattern.names, isa, bits)};
  for (int index = 0; index < repeats; ++index) {
    instruction.independent += line(index % registers, -1) + "\n";
    if (pattern.chains && index % 12 == 0) instruction.chained += line(0, 0) + "\n";
  }
  return instruction;
}

// r10 holds 7 and r11 a million: divisions are those of index arithmetic, not of hashing.
constexpr auto x86_general = std::to_array<Pattern>({
    {"rorx shl_imm shr_imm sar_imm rol_imm ror_imm", "rorx $3, {from}, {to}"},
    {"shlx shrx sarx", "shlx %r10, {from}, {to}"},
    {"lea", "lea 1({from}), {to}"},
    {"imul", "imul $9, {from}, {to}"},
    {"popcnt", "popcnt {from}, {to}"},
    {"lzcnt", "lzcnt {from}, {to}"},
    {"tzcnt", "tzcnt {from}, {to}"},
    {"cmov", "cmovne %r10, {to}"},
    {"movsxd movsx", "movslq %r11d, {to}", 0, 0, false},
    {"pext pdep", "pext %r10, {from}, {to}"},
    {"add_imm_64 sub_imm_64 inc_64 dec_64", "add $3, {to}"},
    {"idiv_32 div_32", "mov {from}, %rax\nor %r11, %rax\nxor %edx, %edx\nidiv %r10d\nmov %rax, {to}"},
    {"idiv_64 div_64", "mov {from}, %rax\nor %r11, %rax\nxor %edx, %edx\nidiv %r10\nmov %rax, {to}"},
});

constexpr auto x86_vector = std::to_array<Pattern>({
    {"vpaddd vpaddq vpaddw vpaddb vpsubd vpsubq vpsubw vpsubb", "vpaddd {other}, {from}, {to}", 128, 512},
    {"vpmulld", "vpmulld {other}, {from}, {to}", 128, 512},
    {"vpmuludq vpmuldq vpmullw vpmulhw vpmulhuw vpmaddwd", "vpmuludq {other}, {from}, {to}", 128, 512},
    {"vpmullq", "vpmullq {other}, {from}, {to}", 512, 512},
    {"vpslld_imm vpsllq_imm vpsllw_imm vpsrld_imm vpsrlq_imm vpsrlw_imm vpsrad_imm vpsraw_imm",
     "vpslld $1, {from}, {to}", 128, 512},
    {"vpsllvd vpsllvq vpsrlvd vpsrlvq vpsravd", "vpsllvd {other}, {from}, {to}", 128, 512},
    {"vpminsd vpmaxsd vpminud vpmaxud vpminsw vpmaxsw vpminub vpmaxub vpabsd",
     "vpminsd {other}, {from}, {to}", 128, 512},
    {"vpcmpgtd vpcmpeqd vpcmpgtb vpcmpeqb vpcmpeqq", "vpcmpgtd {other}, {from}, {to}", 128, 256},
    {"vpcmpgtd_mask vpcmpeqd_mask vpcmpeqb_mask vpcmpd_mask vpcmpq_mask vptestmd_mask vptestmb_mask "
     "vptestnmd_mask",
     "vpcmpgtd {other}, {from}, %k1", 512, 512, false},
    {"vblendpd vblendps vpblendd", "vblendpd $1, {other}, {from}, {to}", 128, 256},
    {"vpmovsxdq vpmovzxdq vpmovsxwd vpmovzxwd vpmovsxbw vpmovzxbw vpmovsxbd vpmovzxbd",
     "vpmovsxdq {half_from}, {to}", 128, 512},
    {"vpmovqd vpmovdw vpmovwb vpmovdb", "vpmovqd {from}, {half_to}", 512, 512},
    {"vpackusdw vpackssdw vpackuswb vpacksswb", "vpackusdw {other}, {from}, {to}", 128, 512},
    {"vpshufb", "vpshufb {other}, {from}, {to}", 128, 512},
    {"vmovddup vmovshdup vmovsldup", "vmovddup {from}, {to}", 128, 512},
    {"vbroadcastsd vbroadcastss", "vbroadcastsd {low_from}, {to}", 256, 512},
    {"vpermd vpermps", "vpermd {from}, {other}, {to}", 256, 512},
    {"vpermt2pd vpermi2pd vpermt2ps vpermi2ps vpermt2d vpermi2d vpermt2q vpermi2q",
     "vpermt2pd {from}, {other}, {to}", 512, 512},
    {"vperm2f128 vperm2i128", "vperm2f128 $33, {other}, {from}, {to}", 256, 256},
    {"vshuff64x2 vshufi64x2 vshuff32x4 vshufi32x4", "vshuff64x2 $27, {other}, {from}, {to}", 512, 512},
    {"valignq valignd", "valignq $1, {other}, {from}, {to}", 512, 512},
    {"vextractf128 vextracti128", "vextractf128 $1, {from}, {half_to}", 256, 256},
    {"vextractf64x4 vextracti64x4 vextractf32x4 vextracti32x4 vextractf64x2 vextracti32x8 vextractf32x8",
     "vextractf64x4 $1, {from}, {half_to}", 512, 512},
    {"vinsertf128 vinserti128", "vinsertf128 $1, {half_from}, {other}, {to}", 256, 256},
    {"vinsertf64x4 vinserti64x4 vinsertf32x4 vinserti32x4 vinsertf32x8 vinserti32x8",
     "vinsertf64x4 $1, {half_from}, {other}, {to}", 512, 512},
    {"vcvtps2pd", "vcvtps2pd {half_from}, {to}", 128, 512, false},
    {"vcvtpd2ps", "vcvtpd2ps {from}, {half_to}", 128, 512, false},
    {"vcvtdq2pd", "vcvtdq2pd {half_from}, {to}", 128, 512, false},
    {"vcvttpd2dq", "vcvttpd2dq {from}, {half_to}", 128, 512, false},
    {"vcvtdq2ps vcvttps2dq", "vcvtdq2ps {from}, {to}", 128, 512},
    {"vcvtqq2pd vcvttpd2qq vcvtuqq2pd", "vcvtqq2pd {from}, {to}", 512, 512},
    {"vroundpd vroundps vroundsd vroundss", "vroundpd $9, {from}, {to}", 128, 256},
    {"vrndscalepd vrndscaleps", "vrndscalepd $9, {from}, {to}", 512, 512},
    {"vcvtsi2sd vcvtsi2ss", "vcvtsi2sd %r11, {other}, {to}", 128, 128, false},
    {"vcvttsd2si vcvttss2si", "vcvttsd2si {other}, %r8", 128, 128, false},
    {"vucomisd vucomiss vcomisd vcomiss", "vucomisd {other}, {other}", 128, 128, false},
    {"vpextrd vpextrq", "vpextrq $1, {other}, %r8", 128, 128, false},
});

// x15 holds 7 and x16 a million.
constexpr auto aarch64_general = std::to_array<Pattern>({
    {"mul madd msub", "mul {to}, {from}, x15"},
    {"sdiv udiv", "orr {to}, {from}, x16\nsdiv {to}, {to}, x15"},
    {"csel csinc", "csel {to}, {from}, x15, ne"},
});

// A comparison's mask comes back to a vector through a blend, so the blend is timed first.
constexpr std::array x86_masks{
    Pattern{"vblendmpd vblendmps vpblendmd vpblendmq", "vblendmpd {other}, {from}, {to} {{%k2}}", 128, 512},
    Pattern{"vcmppd_mask vcmpps_mask vcmpsd_mask vcmpss_mask",
            "vcmpltpd {other}, {from}, %k1\nvblendmpd {other}, {other}, {to} {{%k1}}", 128, 512}};

std::string x86_vector_line(const Pattern& pattern, int bits, int to, int from) {
  const auto name = [](int width, int which) {
    return fmt::format("%{}mm{}",
                       width == 512   ? 'z'
                       : width == 256 ? 'y'
                                      : 'x',
                       which < 0 ? 13 - which : which);
  };
  return fmt::format(fmt::runtime(pattern.text), fmt::arg("to", name(bits, to)),
                     fmt::arg("from", name(bits, from)), fmt::arg("other", name(bits, -2)),
                     fmt::arg("half_to", name(bits / 2, to)), fmt::arg("half_from", name(bits / 2, from)),
                     fmt::arg("low_from", name(128, from)));
}

template <std::size_t Count>
std::vector<EverydayInstruction> general_instructions(std::span<const Pattern> patterns, Isa isa,
                                                      const std::array<const char*, Count>& results,
                                                      const char* constant) {
  std::vector<EverydayInstruction> all;
  for (const Pattern& pattern : patterns) {
    all.push_back(instruction_of(pattern, isa, 0, Count, [&](int to, int from) {
      return fmt::format(fmt::runtime(pattern.text), fmt::arg("to", results[to]),
                         fmt::arg("from", from < 0 ? constant : results[from]));
    }));
  }
  return all;
}

}  // namespace

std::vector<EverydayInstruction> everyday_x86_instructions(int vector_bits) {
  constexpr int vector_registers = 12;
  auto all = general_instructions(x86_general, Isa::x86_64, std::array{"%r8", "%r9", "%rcx", "%rdx"}, "%r11");
  // Too few registers are free for its throughput, which is that of the integer units.
  for (EverydayInstruction& each : all) {
    if (each.names.front().stem == "add" || each.names.front().stem == "cmov") each.independent.clear();
  }
  std::vector patterns(x86_vector.begin(), x86_vector.end());
  if (vector_bits == 512) patterns.insert(patterns.end(), x86_masks.begin(), x86_masks.end());
  for (const Pattern& pattern : patterns) {
    for (int bits = pattern.least_bits; bits <= std::min(vector_bits, pattern.most_bits); bits *= 2) {
      all.push_back(instruction_of(pattern, Isa::x86_64, bits, vector_registers, [&](int to, int from) {
        return x86_vector_line(pattern, bits, to, from);
      }));
    }
  }
  return all;
}

std::vector<EverydayInstruction> everyday_aarch64_instructions() {
  return general_instructions(aarch64_general, Isa::aarch64, std::array{"x4", "x5", "x6", "x7"}, "x16");
}

}  // namespace cyclecast
