// The singular value decomposition, by one-sided Jacobi rotations.
#if defined(SHEAF_CPU_LAPACK_SVD_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SHEAF_CPU_LAPACK_SVD_INL
#undef SHEAF_CPU_LAPACK_SVD_INL
#else
#define SHEAF_CPU_LAPACK_SVD_INL
#endif

#include <cmath>

#include "core/problems/small_matrices.hpp"
#include "cpu/lapack/spectrum-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace sheaf::cpu::HWY_NAMESPACE {

/// Rotates pairs of the n columns of a tall matrix of the working size until all are orthogonal.
template <class T>
struct Jacobi {
  using R = Real<T>;

  Index m;
  Index n;
  Index rotated_rows;  ///< Those after the first m collect the rotations.
  Packed<T> a;
  Pack<R>* floors;  ///< A column whose square has fallen below its floor is only rounding error, and is left alone.
  Pack<R>* cosines;
  Pack<T>* sines;

  /// Finds the rotation of columns p and q, in the lanes that are `live`. Returns those in which it is not a slight
  /// one.
  HWY_INLINE Mask<T> find_rotation(Index p, Index q, Mask<T> live, R tolerance) const {
    const Vec<T> zero = all<T>(0);
    const Vec<T> one = all<T>(1);
    const Pack<T>* x = &a(0, p);
    const Pack<T>* y = &a(0, q);
    Vec<T> xx = zero;
    Vec<T> yy = zero;
    Pack<T> xy = pack_of<T>(0);
    for (Index i = 0; i < m; ++i) {
      xx = plus_square(xx, x[i]);
      yy = plus_square(yy, y[i]);
      xy = plus_product<true>(xy, y[i], x[i]);
    }
    const Vec<T> size = magnitudes(xy);
    const Vec<T> limit = hn::Sqrt(xx) * hn::Sqrt(yy) * all<T>(tolerance);
    const Mask<T> rotates = hn::And(hn::And(live, size > limit), hn::And(xx > floors[p].re, yy > floors[q].re));
    // These are squares already, so they are brought near 1 before they are squared again.
    Vec<T> gap = (yy - xx) * all<T>(0.5);
    const Vec<T> scale = one / power_of_two<T>(hn::Abs(gap) + size);
    gap = gap * scale;
    xy = xy * scale;
    const Vec<T> root = hn::CopySignToAbs(hn::Sqrt(plus_square(gap * gap, xy)), gap);
    const Pack<T> tangent = select(rotates, xy / (gap + root), pack_of<T>(0));
    // The cosine is 1 less a small term, since 1 / sqrt(1 + t^2) would round upwards more often than not.
    const Vec<T> square = plus_square(zero, tangent);
    const Vec<T> cosine = one - square / (one + square + hn::Sqrt(one + square));
    cosines[p].re = cosine;
    sines[p] = tangent * cosine;
    return hn::And(rotates, size > limit * all<T>(4));
  }

  /// Tells which lanes have failed.
  HWY_NOINLINE void iterate(Mask<T>& live) const {
    constexpr int most_sweeps = 100;
    constexpr R epsilon = machine_epsilon<R>;
    const R tolerance = std::sqrt(static_cast<R>(m)) * epsilon / 2;
    for (Index j = 0; j < n; ++j) {
      floors[j].re = hn::MulAdd(sum_of_squares(m, &a(0, j)), all<T>(epsilon * epsilon * epsilon * epsilon),
                                all<T>(least_sound_square<R>));
    }
    live = all<T>(0) < all<T>(1);
    for (int sweeps = 0; sweeps < most_sweeps && !hn::AllFalse(Tag<T>(), live); ++sweeps) {
      Mask<T> has_moved = all<T>(0) > all<T>(1);
      // This is the cyclic order by rows, rearranged so that the pairs in a turn are independent and overlap in time.
      for (Index sum = 1; sum <= 2 * n - 3; ++sum) {
        const Index first = larger(0, sum - n + 1);
        for (Index p = first; 2 * p < sum; ++p)
          has_moved = hn::Or(has_moved, find_rotation(p, sum - p, live, tolerance));
        for (Index p = first; 2 * p < sum; ++p) {
          if (hn::AllTrue(Tag<T>(), magnitudes(sines[p]) == all<T>(0))) continue;
          rotate(rotated_rows, &a(0, p), &a(0, sum - p), cosines[p].re, sines[p]);
        }
      }
      live = has_moved;
    }
  }

  /// The norms of the columns, however small. It also makes all zeros positive, since reflections depend on their sign.
  HWY_INLINE void find_norms(Pack<R>* norms) const {
    for (Index j = 0; j < n; ++j) {
      const Vec<T> unit = power_of_two<T>(largest_part(m, &a(0, j)));
      const Vec<T> scale = all<T>(1) / unit;
      Vec<T> sum = all<T>(0);
      for (Index i = 0; i < m; ++i) {
        a(i, j) = a(i, j) + pack_of<T>(0);
        sum = plus_square(sum, a(i, j) * scale);
      }
      norms[j].re = hn::Sqrt(sum) * unit;
    }
  }

  /// The directions of the sorted columns, from their QR factorisation, which are orthonormal whatever the rank.
  HWY_INLINE void find_directions(Index columns, Packed<T> u) const {
    const Reflections<T> q{m, a, sines};
    q.factorise(n);
    set_identity(m, columns, u);
    for (Index j = 0; j < n; ++j) u(j, j).re = hn::CopySignToAbs(all<T>(1), a(j, j).re);
    q.form(n, columns, u);
  }
};

template <class T>
void run_groups(const Svd<T>& problem, Index begin, Index end, Workspace& space) {
  using R = Real<T>;
  // The transpose of a wide matrix has the conjugates of its vectors, on the opposite sides.
  const bool is_wide = problem.m < problem.n;
  const Index m = larger(problem.m, problem.n);
  const Index n = smaller(problem.m, problem.n);
  const Index long_vectors = is_wide ? problem.right_vectors : problem.left_vectors;
  const Index rows = m + (is_wide ? problem.left_vectors : problem.right_vectors);
  const Packed<T> a = by_columns(space.reserve<Pack<T>>((padded(rows) + 3) * n + padded(m) * long_vectors), rows);
  const Packed<T> rotations = a.from(m, 0);
  const Packed<T> directions = by_columns(&a(0, n), m);
  Pack<T>* const sines = &directions(0, long_vectors);
  auto* const values = reinterpret_cast<Pack<R>*>(sines + n);
  const Jacobi<T> jacobi{m, n, rows, a, values, values + n, sines};
  const Packed<T> u = is_wide ? rotations : directions;
  const Packed<T> v = is_wide ? directions : rotations;
  for (Index first = begin; first < end; first += full_lanes<T>) {
    const Group<R> group(first, end);
    pack(group, problem.a.batch, Layout::general(problem.m, problem.n, problem.a.ld), is_wide ? a.transposed() : a);
    Scaling<T> scaling(m, n, false, a);
    set_identity(rows - m, n, rotations);
    Mask<R> failed;
    jacobi.iterate(failed);
    scaling.fail(failed);
    jacobi.find_norms(values);
    sort_columns(n, values, false, rows, a);
    scaling.store_values(group, values, n, problem.values, problem.info);
    if (long_vectors > 0) jacobi.find_directions(long_vectors, directions);
    if (problem.left_vectors > 0) scaling.store_vectors(group, problem.m, problem.left_vectors, u, is_wide, problem.u);
    if (problem.right_vectors == 0) continue;
    if (problem.stores_adjoint) {
      scaling.store_vectors(group, problem.right_vectors, problem.n, v.transposed(), !is_wide, problem.v);
    } else {
      scaling.store_vectors(group, problem.n, problem.right_vectors, v, is_wide, problem.v);
    }
  }
}

}  // namespace sheaf::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
