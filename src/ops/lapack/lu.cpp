#include <climits>

#include "ops/blas/gemm.hpp"
#include "ops/lapack/forward.hpp"
#include "ops/lapack/operations.hpp"
#include "ops/lapack/steps.hpp"

namespace sheaf::lapack {
namespace {

/// Factorises `width` columns from diagonal element `first` on: the left half, and then what that leaves of the right.
template <class T>
void factorise(const Context& context, const LuPanel<T>& all, Index first, Index width) {
  const Matrices<T>& a = all.a;
  const Index m = all.m;
  if (width <= widest<T>(context, SmallKernel::lu, m - first, all.count)) {
    return context.run(LuPanel<T>{m - first, width, first, a.from(first, first), all.pivots, all.info, all.count});
  }
  const Index left = first_half(width);
  const Index right = width - left;
  const Index middle = first + left;
  const auto swap_rows = [&](Index column, Index columns, Index begin, Index end) {
    if (!all.pivots) return;
    context.run(SwapRows<T>{m, columns, a.from(0, column), all.pivots.read_only(), begin, end, false, all.count});
  };
  factorise(context, all, first, left);
  swap_rows(middle, right, first, middle);
  Factor<T>{Triangle::lower, Diagonal::unit, left, a.from(first, first).read_only()}.solve(
      context, Op::none, right, a.from(first, middle), all.count);
  blas::multiply<T>(
      context, {Op::none, Op::none, m - middle, right, left, Scalar<T>::real(-1), a.from(middle, first).read_only(),
                a.from(first, middle).read_only(), Scalar<T>::real(1), a.from(middle, middle), all.count});
  factorise(context, all, middle, right);
  swap_rows(first, left, middle, middle + right);
}

template <class T>
void factorise(const Context& context, const LuPanel<T>& all) {
  const auto& [m, n, first, a, pivots, info, count] = all;
  factorise(context, all, 0, smaller(m, n));
  if (n <= m) return;
  if (pivots) context.run(SwapRows<T>{m, n - m, a.from(0, m), pivots.read_only(), 0, m, false, count});
  Factor<T>{Triangle::lower, Diagonal::unit, m, a.read_only()}.solve(context, Op::none, n - m, a.from(0, m), count);
}

/// A vendor may multiply by the reciprocal of a tiny pivot, so it gets each column in the safe range. That changes
/// neither the pivots nor L.
template <class T>
void factorise_with_vendor(const Context& context, const LuPanel<T>& all) {
  const auto& [m, n, first, a, pivots, info, count] = all;
  const auto storage = context.scratch<Real<T>>(n * count);
  const Vectors<const Real<T>> sizes{strided<const Real<T>>(storage.data(), n), 1};
  context.run(ColumnSizes<T>{Op::none, m, n, a.read_only(), storage.data(), count});
  context.run(Rescale<T>{a.read_only(), whole(a, m, n), sizes, {}, count});
  const LapackCall call{
      "getrf",
      "getrf",
      datatype<T>,
      {m, n, LapackArray::matrix(a, m, n), LapackArray::vector(pivots, smaller(m, n)), LapackInfo{info}},
      count};
  if (!context.call_vendor(&Vendor::lapack, call)) factorise(context, all);
  context.run(Rescale<T>{a.read_only(), upper_part(a, m, n), {}, sizes, count});
}

}  // namespace

template <class T>
void getrf(const Context& context, Index m, Index n, Matrices<T> a, Batch<int> pivots, int* info, Index count) {
  if (m == 0 || n == 0 || count == 0) return clear(context, info, count);
  const LuPanel<T> all{m, n, 0, a, pivots, info, count};
  // Without pivots, cuSOLVER leaves a wide matrix unfinished.
  pivots&& suits_vendor(context, m, n, a, count) ? factorise_with_vendor(context, all) : factorise(context, all);
}

template <class T>
void getrf(const Context& context, Index m, Index n, Matrices<T> a, Integers pivots, Integers info, Index count) {
  if (!pivots.is_wide && !info.is_wide) {
    return getrf(context, m, n, a, strided(static_cast<int*>(pivots.data), pivots.stride), static_cast<int*>(info.data),
                 count);
  }
  if (count == 0) return;
  const Index length = pivots.data != nullptr ? smaller(m, n) : 0;
  require(length == 0 || m <= INT_MAX, Fault::not_supported, ArgumentName{"m"}, " is ", m,
          ", but pivots are found among at most 2^31 - 1 rows");
  const auto narrow = context.scratch<int>((1 + length) * count);
  int* const narrow_pivots = length > 0 ? narrow.data() + count : nullptr;
  getrf(context, m, n, a, strided(narrow_pivots, length), narrow.data(), count);
  context.run(CopyIntegers{1, {narrow.data(), 1}, info, count});
  if (length > 0) context.run(CopyIntegers{length, {narrow_pivots, length}, pivots, count});
}

template <class T>
void laswp(const Context& context, Index n, Matrices<T> a, Index first, Index end, const int* pivots, Index inc) {
  if (n == 0) return;
  const auto adjacent = context.scratch<int>(end);
  context.run(
      CopyIntegers{end - first, {const_cast<int*>(pivots), 0, false, std::abs(inc)}, {adjacent.data() + first}, 1});
  context.run(SwapRows<T>{a.ld, n, a, strided<const int>(adjacent.data()), first, end, inc < 0, 1});
}

#define INSTANTIATE(T)                                                                       \
  template void getrf(const Context&, Index, Index, Matrices<T>, Batch<int>, int*, Index);   \
  template void getrf(const Context&, Index, Index, Matrices<T>, Integers, Integers, Index); \
  template void laswp(const Context&, Index, Matrices<T>, Index, Index, const int*, Index);
SHEAF_FOR_FOUR_TYPES(INSTANTIATE)

}  // namespace sheaf::lapack
