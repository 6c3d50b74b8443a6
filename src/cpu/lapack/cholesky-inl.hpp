// The Cholesky factorisation, left-looking.
#if defined(SHEAF_CPU_LAPACK_CHOLESKY_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SHEAF_CPU_LAPACK_CHOLESKY_INL
#undef SHEAF_CPU_LAPACK_CHOLESKY_INL
#else
#define SHEAF_CPU_LAPACK_CHOLESKY_INL
#endif

#include "core/problems/factors.hpp"
#include "cpu/lapack/elimination-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace sheaf::cpu::HWY_NAMESPACE {

/// Factorises the lower triangle, and returns the position from 1 of the first pivot that is not positive, or 0. Such a
/// pivot stays on the diagonal, and the columns from it on become zero below the diagonal.
template <class T>
HWY_INLINE Vec<T> factorise_cholesky(Index n, Packed<T> a) {
  constexpr Index width = register_tile<T>.columns;
  Vec<T> failure = all<T>(0);
  for (Index begin = 0, end = first_block(n, width); begin < n; begin = end, end += width) {
    // The block's corner above the diagonal is computed too, and must hold nothing that is slow to compute with.
    for (Index j = begin + 1; j < end; ++j) {
      for (Index i = begin; i < j; ++i) a(i, j) = pack_of<T>(0);
    }
    const Packed<T> done = a.from(begin, 0);
    if (begin > 0) subtract_product<is_complex<T>>(n - begin, begin, done, done.transposed(), a.from(begin, begin));
    for (Index j = begin; j < end; ++j) {
      const Vec<T> pivot = a(j, j).re;
      const Mask<T> was_sound = failure == all<T>(0);
      const Mask<T> is_sound = hn::And(was_sound, pivot > all<T>(0));
      failure = hn::IfThenElse(hn::AndNot(is_sound, was_sound), all<T>(j + 1), failure);
      const Vec<T> root = hn::Sqrt(pivot);
      const Vec<T> inverse = hn::IfThenElseZero(is_sound, all<T>(1) / root);
      a(j, j) = real_pack<T>(hn::IfThenElse(is_sound, root, pivot));
      eliminate(
          n - j - 1, end - j - 1, a.from(j + 1, j), [&](Pack<T> x) HWY_ATTR { return x * inverse; },
          [&](int later) HWY_ATTR { return conjugated(a(j + later, j) * inverse); });
    }
  }
  return failure;
}

template <class T>
void run_groups(const CholeskyPanel<T>& problem, Index begin, Index end, Workspace& space) {
  const Index n = problem.n;
  const Packed<T> lower = by_rows(space.reserve<Pack<T>>((n + register_tile<T>.rows) * padded(n)), n);
  // The transpose of U is the lower factor of the transposed matrix.
  const Packed<T> stored = problem.part == Triangle::lower ? lower : lower.transposed();
  const Layout layout = Layout::triangle(problem.part, n, problem.a.ld);
  for (Index first = begin; first < end; first += full_lanes<T>) {
    Group<Real<T>> group(first, end);
    if (problem.first > 0 && !group.keep_sound(problem.info)) continue;
    pack(group, problem.a.batch.read_only(), layout, stored);
    group.report(factorise_cholesky(n, lower), problem.first, problem.info);
    unpack(group, stored, problem.a.batch, layout);
  }
}

}  // namespace sheaf::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
