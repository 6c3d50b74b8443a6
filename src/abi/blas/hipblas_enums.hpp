// hipBLAS checks all of a call's enumerators before anything else, even the handle.
#pragma once

#include "abi/blas/call.hpp"
#include "catalogue/hip_datatypes.hpp"

namespace sheaf::abi {

[[noreturn]] inline void refuse_enumerator(const catalogue::Parameter& parameter, Word value) {
  fail(Fault::bad_enumerator, parameter.name, " is ", value, ", which is not one of its enumerators");
}

inline Word from_datatype(const catalogue::Parameter& parameter, Word value, bool is_v2) {
  for (const auto& [v2, own] : catalogue::hip_datatypes) {
    if (value == (is_v2 ? Word{v2} : Word{own})) return own;
  }
  if (value != HIPBLAS_DATATYPE_INVALID) refuse_enumerator(parameter, value);
  return value;
}

/// A compute type stands for the complex type too.
inline Word from_compute_type(const catalogue::Parameter& parameter, Word value, Word type_of_a) {
  // clang-format off
  switch (value) {
    case HIPBLAS_COMPUTE_16F: return HIPBLAS_R_16F;
    case HIPBLAS_COMPUTE_32F: return type_of_a == HIPBLAS_C_32F ? HIPBLAS_C_32F : HIPBLAS_R_32F;
    case HIPBLAS_COMPUTE_64F: return type_of_a == HIPBLAS_C_64F ? HIPBLAS_C_64F : HIPBLAS_R_64F;
    case HIPBLAS_COMPUTE_32I: return HIPBLAS_R_32I;
    default:                  break;
  }
  // clang-format on
  if (value < 0 || value > HIPBLAS_COMPUTE_32I_PEDANTIC) refuse_enumerator(parameter, value);
  fail(Fault::not_supported, parameter.name, " is ", value, ", but the pedantic and fast types do not exist on ROCm");
}

/// Checks the enumerators, and gives them rocBLAS's values.
inline void translate_enumerators(const catalogue::Routine& routine, Word* words) {
  using catalogue::Kind;
  const bool is_v2 = routine.dialect == catalogue::Dialect::hipblas_v2;
  Word* word = words;
  for (const catalogue::Parameter& parameter : routine.family.parameters) {
    if (parameter.kind == Kind::compute_type && is_v2) {
      *word = from_compute_type(parameter, *word, words[routine.family.find("a_type")]);
    } else if (parameter.kind == Kind::datatype || parameter.kind == Kind::compute_type) {
      *word = from_datatype(parameter, *word, is_v2);
    } else if (parameter.kind == Kind::algorithm) {
      if (*word != HIPBLAS_GEMM_DEFAULT) refuse_enumerator(parameter, *word);
      *word = rocblas_gemm_algo_standard;
    } else if (const auto [first, letters] = catalogue::letters_of(parameter.kind); first != 0) {
      if (*word < first || *word - first >= std::ssize(letters)) refuse_enumerator(parameter, *word);
    }
    ++word;
  }
}

}  // namespace sheaf::abi
