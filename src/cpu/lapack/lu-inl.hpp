// The LU factorisation in Crout's order, which stores each element once for all the blocks before its own.
#if defined(SHEAF_CPU_LAPACK_LU_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SHEAF_CPU_LAPACK_LU_INL
#undef SHEAF_CPU_LAPACK_LU_INL
#else
#define SHEAF_CPU_LAPACK_LU_INL
#endif

#include "core/problems/factors.hpp"
#include "cpu/lapack/elimination-inl.hpp"
#include "cpu/lapack/exchange-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace sheaf::cpu::HWY_NAMESPACE {

/// Returns the position from 1 of the first zero pivot, or 0. Rows are swapped unless `pivots` is null.
template <class T>
HWY_INLINE Vec<T> factorise_lu(Index m, Index n, Packed<T> a, Pack<Real<T>>* pivots) {
  constexpr Index width = register_tile<T>.columns;
  Vec<T> failure = all<T>(0);
  for (Index begin = 0, end = first_block(n, width); begin < n; begin = end, end += width) {
    if (begin > 0) subtract_product(m - begin, begin, a.from(begin, 0), a.from(0, begin), a.from(begin, begin));
    for (Index j = begin; j < end; ++j) {
      if (pivots != nullptr) {
        pivots[j].re = position_of_largest<T>(j, m, [&](Index i) HWY_ATTR { return magnitudes(a(i, j)); });
        if (j + 1 < m) Exchange<Real<T>>(j, pivots[j].re, j + 1, m).apply(n, a);
      }
      const Mask<T> is_zero = magnitudes(a(j, j)) == all<T>(0);
      failure = hn::IfThenElse(hn::And(is_zero, failure == all<T>(0)), all<T>(j + 1), failure);
      if (j + 1 == m) break;
      eliminate(m - j - 1, end - j - 1, a.from(j + 1, j), Divider<T>(select(is_zero, pack_of<T>(1), a(j, j))),
                [&](int later) HWY_ATTR { return a(j, j + later); });
    }
    if (end < n) substitute_block(begin, end, n - end, Diagonal::unit, a, a.from(0, end));
  }
  return failure;
}

template <class T>
void run_groups(const LuPanel<T>& problem, Index begin, Index end, Workspace& space) {
  using R = Real<T>;
  const Index m = problem.m;
  const Index n = problem.n;
  const Index size = (m + register_tile<T>.rows) * padded(n);
  const Packed<T> a = by_rows(space.reserve<Pack<T>>(size + n), n);
  auto* const pivots = problem.pivots ? reinterpret_cast<Pack<R>*>(a.data + size) : nullptr;
  const Layout layout = Layout::general(m, n, problem.a.ld);
  for (Index first = begin; first < end; first += full_lanes<T>) {
    const Group<R> group(first, end);
    pack(group, problem.a.batch.read_only(), layout, a);
    group.report(factorise_lu(m, n, a, pivots), problem.first, problem.info);
    unpack(group, a, problem.a.batch, layout);
    if (pivots != nullptr) group.store(pivots, n, problem.first + 1, problem.pivots.shifted(problem.first));
  }
}

}  // namespace sheaf::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
