// Solves and inverses from the factors of a Cholesky or an LU factorisation.
#if defined(SHEAF_CPU_LAPACK_SOLVE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SHEAF_CPU_LAPACK_SOLVE_INL
#undef SHEAF_CPU_LAPACK_SOLVE_INL
#else
#define SHEAF_CPU_LAPACK_SOLVE_INL
#endif

#include "core/problems/small_matrices.hpp"
#include "cpu/lapack/elimination-inl.hpp"
#include "cpu/lapack/exchange-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace sheaf::cpu::HWY_NAMESPACE {

/// X = L^-1 X. If `is_lower`, X is taken to be lower triangular.
template <class T>
HWY_INLINE void substitute_forwards(Index n, Index columns, Diagonal diagonal, Packed<T> l, Packed<T> x,
                                    bool is_lower) {
  constexpr Index width = register_tile<T>.columns;
  for (Index begin = 0, end = first_block(n, width); begin < n; begin = end, end += width) {
    substitute_block(begin, end, is_lower ? end : columns, diagonal, l, x);
  }
}

/// X = U^-1 X. If `wants_lower`, only that triangle of X is computed.
template <class T>
HWY_INLINE void substitute_backwards(Index n, Index columns, Diagonal diagonal, Packed<T> u, Packed<T> x,
                                     bool wants_lower) {
  constexpr Index width = register_tile<T>.columns;
  const Packed<T> l{&u(n - 1, n - 1), -u.row_step, -u.column_step};
  const Packed<T> reversed{&x(n - 1, 0), -x.row_step, x.column_step};
  for (Index begin = 0, end = first_block(n, width); begin < n; begin = end, end += width) {
    substitute_block(begin, end, wants_lower ? n - begin : columns, diagonal, l, reversed);
  }
}

/// The factors of a group of members.
template <class T>
struct Factors {
  using R = Real<T>;

  Index n;
  Packed<T> a;      ///< A Cholesky factor is the lower one.
  Pack<R>* pivots;  ///< From 0, or null.

  void load_pivots(const Group<R>& group, const Batch<const int>& batch) const {
    for (int lane = 0; lane < group.lanes; ++lane) {
      const int* own = batch[group.members[lane]];
      R* to = reinterpret_cast<R*>(pivots) + lane;
      for (Index i = 0; i < n; ++i) to[i * group.lanes] = static_cast<R>(own[i] >= 1 && own[i] <= n ? own[i] - 1 : i);
    }
  }

  HWY_NOINLINE void swap_rows(Index columns, Packed<T> x, bool backwards) const {
    for (Index step = 0; pivots != nullptr && step < n; ++step) {
      const Index i = backwards ? n - 1 - step : step;
      Exchange<R>(i, pivots[i].re, 0, n).apply(columns, x);
    }
  }

  /// The adjoint's system is the transpose's, with X conjugated.
  void solve_lu(Op op, Index columns, Packed<T> x, bool is_identity) const {
    const bool transposes = op != Op::none;
    const Packed<T> factors = transposes ? a.transposed() : a;
    if (op == Op::conjugate_transpose) conjugate_all(n, columns, x);
    if (!transposes && !is_identity) swap_rows(columns, x, false);
    substitute_forwards(n, columns, transposes ? Diagonal::stored : Diagonal::unit, factors, x, is_identity);
    substitute_backwards(n, columns, transposes ? Diagonal::unit : Diagonal::stored, factors, x, false);
    // The identity has kept its zeros, so the swaps that were due before now apply to the columns.
    if (transposes || is_identity) swap_rows(columns, transposes ? x : x.transposed(), true);
    if (op == Op::conjugate_transpose) conjugate_all(n, columns, x);
  }

  /// If `is_transposed`, these are the factors of the transposed matrix. Of an inverse, this gives the lower triangle
  /// of the factorised matrix's.
  void solve_cholesky(bool is_transposed, Index columns, Packed<T> x, bool is_identity) const {
    if (is_transposed && !is_identity) conjugate_all(n, columns, x);
    substitute_forwards(n, columns, Diagonal::stored, a, x, is_identity);
    conjugate_all(n, columns, x);
    substitute_backwards(n, columns, Diagonal::stored, a.transposed(), x, is_identity);
    if (!is_transposed || is_identity) conjugate_all(n, columns, x);
    for (Index i = 0; is_complex<T> && is_identity && i < n; ++i) x(i, i) = real_pack<T>(x(i, i).re);
  }
};

template <class T>
void run_groups(const SolveFactored<T>& problem, Index begin, Index end, Workspace& space) {
  using R = Real<T>;
  const Index n = problem.n;
  const Index nrhs = problem.inverts ? n : problem.nrhs;
  const Index width = problem.inverts ? n : even_piece(nrhs, solved_columns);
  auto* const memory = space.reserve<Pack<T>>(n * (padded(n) + padded(width) + 1) + register_tile<T>.rows);
  const Packed<T> x = by_rows(memory + n * padded(n), width);
  const Factors<T> factors{n, by_rows(memory, n), problem.pivots ? reinterpret_cast<Pack<R>*>(&x(n, 0)) : nullptr};
  const bool is_upper = problem.is_cholesky && problem.part == Triangle::upper;
  const auto square = [&](Index ld) {
    return problem.is_cholesky ? Layout::triangle(problem.part, n, ld) : Layout::general(n, n, ld);
  };
  for (Index first = begin; first < end; first += full_lanes<T>) {
    Group<R> group(first, end);
    if (problem.info != nullptr && !group.keep_sound(problem.info)) continue;
    pack(group, problem.a.batch, square(problem.a.ld), is_upper ? factors.a.transposed() : factors.a);
    if (problem.pivots) factors.load_pivots(group, problem.pivots);
    for (Index left = 0; left < nrhs; left += width) {
      const Index columns = smaller(width, nrhs - left);
      const Batch<T> b = problem.b.from(0, left).batch;
      const Layout layout = problem.inverts ? square(problem.b.ld) : Layout::general(n, columns, problem.b.ld);
      if (problem.inverts) {
        set_identity(n, n, x.transposed());
      } else {
        pack(group, b.read_only(), layout, x);
      }
      if (problem.is_cholesky) {
        factors.solve_cholesky(is_upper, columns, x, problem.inverts);
      } else {
        factors.solve_lu(problem.op, columns, x, problem.inverts);
      }
      unpack(group, is_upper && problem.inverts ? x.transposed() : x, b, layout);
    }
  }
}

}  // namespace sheaf::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
