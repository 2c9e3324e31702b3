// Where the two Fortran compilers keep the fields of an array's descriptor, in bytes. Both start with the
// address of the first element.
#pragma once

#include <cstdint>

namespace cyclecast {

// ISO_Fortran_binding.h's CFI_cdesc_t. Strides are in bytes.
namespace flang_descriptor {
constexpr std::int64_t element_bytes = 8, rank = 20;
constexpr std::int64_t lower(int dimension) { return 24 + 24 * std::int64_t{dimension}; }
constexpr std::int64_t extent(int dimension) { return lower(dimension) + 8; }
constexpr std::int64_t stride(int dimension) { return lower(dimension) + 16; }
}  // namespace flang_descriptor

// That of libgfortran.h since GCC 8. Element i lies (offset + i * stride) * span bytes from the first.
namespace gfortran_descriptor {
constexpr std::int64_t offset = 8, element_bytes = 16, rank = 28, span = 32;
constexpr std::int64_t stride(int dimension) { return 40 + 24 * std::int64_t{dimension}; }
constexpr std::int64_t lower(int dimension) { return stride(dimension) + 8; }
constexpr std::int64_t upper(int dimension) { return stride(dimension) + 16; }
}  // namespace gfortran_descriptor

// The library call that the loops of an array assignment stand for, where flang emits none.
constexpr const char* flang_assignment = "_FortranAAssign";

}  // namespace cyclecast
