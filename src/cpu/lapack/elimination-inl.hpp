// The two steps of which the Cholesky and LU factorisations and their solves are made.
#if defined(SHEAF_CPU_LAPACK_ELIMINATION_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SHEAF_CPU_LAPACK_ELIMINATION_INL
#undef SHEAF_CPU_LAPACK_ELIMINATION_INL
#else
#define SHEAF_CPU_LAPACK_ELIMINATION_INL
#endif

#include "cpu/lapack/group-inl.hpp"
#include "cpu/tuning/small_matrices.hpp"

HWY_BEFORE_NAMESPACE();
namespace sheaf::cpu::HWY_NAMESPACE {

template <class T>
inline constexpr SmallTile register_tile = small_tile(HWY_TARGET == HWY_AVX3 || HWY_ARCH_ARM_A64 ? 32 : 16,
                                                      is_complex<T>);

/// The first block takes the columns that are left over, since nothing is subtracted from it.
constexpr Index first_block(Index n, Index width) { return (n - 1) % width + 1; }

/// C -= A B, or A conj(B), for a C of m rows that is one block wide.
template <bool Conjugates, class T, int Rows = register_tile<T>.rows>
HWY_INLINE void subtract_tiles(Index m, Index depth, Packed<T> a, Packed<T> b, Packed<T> c) {
  constexpr int columns = register_tile<T>.columns;
  for (; m >= Rows; m -= Rows, a = a.from(Rows, 0), c = c.from(Rows, 0)) {
    Pack<T> sums[Rows * columns];
#pragma GCC unroll 16
    for (int at = 0; at < Rows * columns; ++at) sums[at] = c(at / columns, at % columns);
    for (Index k = 0; k < depth; ++k) {
      Pack<T> row[columns];
#pragma GCC unroll 4
      for (int j = 0; j < columns; ++j) row[j] = b(k, j);
#pragma GCC unroll 16
      for (int at = 0; at < Rows * columns; ++at) {
        sums[at] = minus_product<Conjugates>(sums[at], a(at / columns, k), row[at % columns]);
      }
    }
#pragma GCC unroll 16
    for (int at = 0; at < Rows * columns; ++at) c(at / columns, at % columns) = sums[at];
    if (Rows < register_tile<T>.rows) return;
  }
  if constexpr (Rows > 1) subtract_tiles<Conjugates, T, Rows - 1>(m, depth, a, b, c);
}

template <bool Conjugates = false, class T>
HWY_NOINLINE void subtract_product(Index m, Index depth, Packed<T> a, Packed<T> b, Packed<T> c) {
  subtract_tiles<Conjugates>(m, depth, a, b, c);
}

/// Replaces the first column of `a` by `finish` of it, and subtracts that from the `later` columns that are left in its
/// block: from column j, `factor(j)` times.
template <class T, int Later = register_tile<T>.columns - 1>
HWY_INLINE void eliminate(Index m, Index later, Packed<T> a, auto finish, auto factor) {
  if constexpr (Later > 0) {
    if (later < Later) return eliminate<T, Later - 1>(m, later, a, finish, factor);
  }
  Pack<T> factors[Later + 1];
#pragma GCC unroll 4
  for (int j = 1; j <= Later; ++j) factors[j] = factor(j);
  for (Index i = 0; i < m; ++i) {
    const Pack<T> x = finish(a(i, 0));
    a(i, 0) = x;
#pragma GCC unroll 4
    for (int j = 1; j <= Later; ++j) a(i, j) = minus_product(a(i, j), x, factors[j]);
  }
}

/// Does rows `begin` to `end` of X = L^-1 X, which are one block, once the earlier rows are done.
template <class T>
HWY_NOINLINE void substitute_block(Index begin, Index end, Index columns, Diagonal diagonal, Packed<T> l, Packed<T> x) {
  const Packed<T> rows = x.transposed();
  if (begin > 0) subtract_product(columns, begin, rows, l.from(begin, 0).transposed(), rows.from(0, begin));
  for (Index i = begin; i < end; ++i) {
    const Index later = end - i - 1;
    const auto factor = [&](int j) HWY_ATTR { return l(i + j, i); };
    if (diagonal == Diagonal::unit) {
      if (later == 0) return;
      eliminate(
          columns, later, rows.from(0, i), [](Pack<T> same) HWY_ATTR { return same; }, factor);
    } else if constexpr (is_complex<T>) {
      eliminate(columns, later, rows.from(0, i), Divider<T>(l(i, i)), factor);
    } else {
      const Vec<T> divisor = l(i, i).re;
      eliminate(
          columns, later, rows.from(0, i), [&](Pack<T> rest) HWY_ATTR { return rest / divisor; }, factor);
    }
  }
}

}  // namespace sheaf::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
