// The one way from a BLAS entry point to its operation.
#pragma once

#include "abi/status.hpp"
#include "blas/mixed.hpp"
#include "catalogue/catalogue.hpp"

namespace sheaf::abi {

using runtime::Context;

/// The words of a call, as the operations take them. The integers are positions among the words.
struct Call {
  const catalogue::Routine& routine;
  const Word* words;

  Index operator[](int at) const { return words[at]; }

  Op operation(int at) const { return static_cast<Op>(option(at, catalogue::Kind::operation, 3)); }
  Triangle triangle(int at) const { return static_cast<Triangle>(option(at, catalogue::Kind::triangle, 2)); }
  Diagonal diagonal(int at) const { return static_cast<Diagonal>(option(at, catalogue::Kind::diagonal, 2)); }
  Side side(int at) const { return static_cast<Side>(option(at, catalogue::Kind::side, 2)); }
  Datatype datatype(int at) const { return static_cast<Datatype>(words[at]); }

  template <class T>
  T* pointer(int at) const {
    return pointer_in<T>(words[at]);
  }

  template <class T>
  Batch<T> spaced(int at, int stride) const {
    return strided(pointer<T>(at), words[stride]);
  }

  template <class T>
  Batch<T> listed(int at, int stride) const {
    return routine.form == catalogue::Form::batched ? scattered(pointer<T* const>(at)) : spaced<T>(at, stride);
  }

  blas::Untyped untyped(int at, int stride, Index step, Datatype type) const {
    return {pointer<void>(at), routine.form == catalogue::Form::batched, words[stride], step, type};
  }

  // Results that are integers as wide as the sizes. The one that does not apply is null.
  std::int32_t* narrow(void* results) const { return routine.is_wide ? nullptr : static_cast<std::int32_t*>(results); }
  std::int64_t* wide(void* results) const { return routine.is_wide ? static_cast<std::int64_t*>(results) : nullptr; }

  [[noreturn]] void refuse_option(int at) const;

 private:
  /// The index of the value, if it is among the first `allowed`.
  Word option(int at, catalogue::Kind kind, Word allowed) const {
    const Word index = words[at] - catalogue::letters_of(kind).first;
    if (index < 0 || index >= allowed) refuse_option(at);
    return index;
  }
};

/// Calls the operation of one family and precision. These are generated.
using Run = void(const Context& context, const Call& call);

rocblas_status call_rocblas(const catalogue::Routine& routine, Run* run, void* handle, Word* words) noexcept;
hipblasStatus_t call_hipblas(const catalogue::Routine& routine, Run* run, void* handle, Word* words) noexcept;

inline blas::GemmOptions gemm_options(Index algo, Index solution_index, Index flags) {
  return {.packs_int8 = (flags & rocblas_gemm_flags_pack_int8x4) != 0,
          .only_checks = (flags & rocblas_gemm_flags_check_solution_index) != 0,
          .solution = algo == rocblas_gemm_algo_solution_index ? solution_index : 0};
}

}  // namespace sheaf::abi
