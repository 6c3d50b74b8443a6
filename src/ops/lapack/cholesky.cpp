#include "ops/blas/level3.hpp"
#include "ops/lapack/operations.hpp"
#include "ops/lapack/steps.hpp"

namespace sheaf::lapack {
namespace {

/// Factorises the n rows and columns from diagonal element `first` on: one half, and then what that leaves of the
/// other.
template <class T>
void factorise(const Context& context, const CholeskyPanel<T>& whole, Index first, Index n) {
  const Matrices<T>& a = whole.a;
  if (n <= widest<T>(context, SmallKernel::cholesky, n, whole.count)) {
    return context.run(CholeskyPanel<T>{whole.part, n, first, a.from(first, first), whole.info, whole.count});
  }
  const Index done = first_half(n);
  const Index rest = n - done;
  const Index middle = first + done;
  factorise(context, whole, first, done);

  // The block beside the first half is B = A L^-H below it, or B = U^-H A to its right.
  const bool is_lower = whole.part == Triangle::lower;
  const Matrices<T> b = is_lower ? a.from(middle, first) : a.from(first, middle);
  blas::apply_triangle<T>(context, {TriangularTask::solve, is_lower ? Side::right : Side::left, whole.part, adjoint<T>,
                                    Diagonal::stored, is_lower ? rest : done, is_lower ? done : rest,
                                    Scalar<T>::real(1), a.from(first, first).read_only(), b, whole.count});
  blas::multiply_triangle<T>(
      context,
      {is_lower ? Op::none : adjoint<T>, is_lower ? adjoint<T> : Op::none, rest, rest, done, Scalar<T>::real(-1),
       b.read_only(), b.read_only(), Scalar<T>::real(1), a.from(middle, middle), whole.count},
      whole.part, is_complex<T>);
  factorise(context, whole, middle, rest);
}

}  // namespace

template <class T>
void potrf(const Context& context, Triangle part, Index n, Matrices<T> a, int* info, Index count) {
  if (count == 0) return;
  if (n == 0) return context.run(FindZeroPivot<T>{0, {}, info, count});
  factorise<T>(context, {part, n, 0, a, info, count}, 0, n);
}

#define INSTANTIATE(T) template void potrf(const Context&, Triangle, Index, Matrices<T>, int*, Index);
SHEAF_FOR_FOUR_TYPES(INSTANTIATE)

}  // namespace sheaf::lapack
