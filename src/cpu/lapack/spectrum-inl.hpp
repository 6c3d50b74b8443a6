// What the eigenproblem and the SVD share: scaling before, plane rotations, and sorting and storing afterwards.
#if defined(SHEAF_CPU_LAPACK_SPECTRUM_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SHEAF_CPU_LAPACK_SPECTRUM_INL
#undef SHEAF_CPU_LAPACK_SPECTRUM_INL
#else
#define SHEAF_CPU_LAPACK_SPECTRUM_INL
#endif

#include "cpu/lapack/exchange-inl.hpp"
#include "cpu/lapack/qr-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace sheaf::cpu::HWY_NAMESPACE {

/// The power of two to which a member's largest part is scaled. Sums of squares stay finite, and the squares of numbers
/// that are this many times smaller still have all their digits.
template <class R>
inline constexpr R working_size = static_cast<R>(sizeof(R) == 4 ? 0x1p48 : 0x1p384);

/// An element beside the diagonal is negligible below this. A graded matrix keeps its small values, unless it is so
/// slow that it must settle for backward stability.
template <class R>
constexpr R deflation_floor(Index sweeps, Index most_sweeps) {
  return sweeps < most_sweeps / 2 ? 1 : working_size<R> * machine_epsilon<R>;
}

/// Brings a group to the working size, and its results back.
template <class T>
class Scaling {
 public:
  /// Scales the lower triangle, or all, of an m by n matrix. A member with a NaN or an Inf becomes zero, and has
  /// failed.
  HWY_INLINE Scaling(Index m, Index n, bool is_lower, Packed<T> a) {
    const Vec<T> zero = all<T>(0);
    Vec<T> largest = zero;
    Vec<T> nan_or_zero = zero;
    for (Index j = 0; j < n; ++j) {
      for (Index i = is_lower ? j : 0; i < m; ++i) {
        largest = largest_part(largest, a(i, j));
        nan_or_zero = hn::Or(nan_or_zero, magnitudes(a(i, j) * zero));
      }
    }
    is_sound_ = nan_or_zero == zero;
    largest = hn::IfThenElse(hn::And(is_sound_, largest > zero), largest, all<T>(1));
    constexpr R size = working_size<R>;
    lift_ = hn::IfThenElse(largest < all<T>(1), all<T>(size * size), all<T>(1));
    scale_ = all<T>(size) / power_of_two<T>(largest * lift_);
    for (Index j = 0; j < n; ++j) {
      for (Index i = is_lower ? j : 0; i < m; ++i) a(i, j) = select(is_sound_, a(i, j) * lift_ * scale_, pack_of<T>(0));
    }
  }

  HWY_INLINE void fail(Mask<T> lanes) { is_sound_ = hn::AndNot(lanes, is_sound_); }

  HWY_INLINE void store_values(const Group<Real<T>>& group, Pack<Real<T>>* values, Index n, const Batch<Real<T>>& to,
                               int* info) const {
    for (Index i = 0; i < n; ++i) values[i].re = values[i].re / scale_ / lift_ + last_addend();
    unpack_vector(group, values, to, n);
    group.report(hn::IfThenZeroElse(is_sound_, all<T>(1)), 0, info);
  }

  /// Stores an m by n matrix, which it spoils.
  HWY_NOINLINE void store_vectors(const Group<Real<T>>& group, Index m, Index n, Packed<T> a, bool conjugates,
                                  const Matrices<T>& to) const {
    Pack<T> addend = real_pack<T>(last_addend());
    if constexpr (is_complex<T>) addend.im = addend.re;
    for (Index j = 0; j < n; ++j) {
      for (Index i = 0; i < m; ++i) a(i, j) = (conjugates ? conjugated(a(i, j)) : a(i, j)) + addend;
    }
    unpack(group, a, to.batch, Layout::general(m, n, to.ld));
  }

 private:
  using R = Real<T>;

  /// NaN for a member that has failed. A lane that waits for others is rotated by the identity, which can change the
  /// sign of a zero, so adding 0 makes all zeros positive.
  HWY_INLINE Vec<T> last_addend() const {
    return hn::IfThenZeroElse(is_sound_, all<T>(std::numeric_limits<R>::quiet_NaN()));
  }

  Mask<T> is_sound_;
  Vec<T> lift_;  ///< The whole factor of a tiny member is beyond the range.
  Vec<T> scale_;
};

/// A real matrix that is symmetric and tridiagonal, or upper bidiagonal. Element i of `e` lies between elements i and
/// i + 1 of `d`.
template <class R>
struct Diagonals {
  Index n;
  Pack<R>* d;
  Pack<R>* e;
};

template <class R>
struct Rotation {
  Vec<R> c;
  Vec<R> s;
  Vec<R> r;
};

/// Takes (f, g) to (r, 0), for numbers of up to about the working size. It is the identity in the lanes that do not
/// want it, and where both numbers are negligible.
template <class R>
HWY_INLINE Rotation<R> rotation_for(Vec<R> f, Vec<R> g, Mask<R> is_wanted) {
  const Vec<R> square = hn::MulAdd(f, f, g * g);
  const Vec<R> root = hn::Sqrt(square);
  const Mask<R> rotates = hn::And(is_wanted, square > all<R>(4 * least_normal<R>));
  return {hn::IfThenElse(rotates, f / root, all<R>(1)), hn::IfThenElseZero(rotates, g / root),
          hn::IfThenElse(rotates, root, f)};
}

/// Columns j and j + 1 of z, which has m rows, become c x - s y and s x + c y.
template <class T>
HWY_INLINE void rotate_neighbours(Index m, Packed<T> z, Index j, Vec<T> c, Vec<T> s) {
  Pack<T>* const x = &z(0, j);
  Pack<T>* const y = &z(0, j + 1);
#pragma GCC unroll 2
  for (Index i = 0; i < m; ++i) {
    const Pack<T> old_x = x[i];
    const Pack<T> old_y = y[i];
    x[i] = fused<true>(old_x * c, old_y, s);
    y[i] = fused<false>(old_y * c, old_x, s);
  }
}

/// Sorts n values, and with them the columns of a matrix of m rows.
template <class T>
HWY_NOINLINE void sort_columns(Index n, Pack<Real<T>>* values, bool rises, Index m, Packed<T> a) {
  const Vec<T> sign = all<T>(rises ? -1 : 1);
  for (Index j = 0; j + 1 < n; ++j) {
    const Vec<T> next = position_of_largest<T>(j, n, [&](Index i) HWY_ATTR { return values[i].re * sign; });
    const Exchange<Real<T>> exchange(j, next, j + 1, n);
    exchange.apply(1, Packed<Real<T>>{values, 1, 0});
    exchange.apply(m, a.transposed());
  }
}

}  // namespace sheaf::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
