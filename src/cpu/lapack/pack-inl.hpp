// Arithmetic on the same element of several members, one to a vector lane.
//
// No lane may depend on another. Where a kernel takes a branch for the sake of some lanes, the rest keep their bits.
#if defined(SHEAF_CPU_LAPACK_PACK_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SHEAF_CPU_LAPACK_PACK_INL
#undef SHEAF_CPU_LAPACK_PACK_INL
#else
#define SHEAF_CPU_LAPACK_PACK_INL
#endif

#include <limits>

#include "cpu/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace sheaf::cpu::HWY_NAMESPACE {

template <class T>
using Tag = hn::ScalableTag<Real<T>>;
template <class T>
using Vec = hn::Vec<Tag<T>>;
template <class T>
using Mask = hn::Mask<Tag<T>>;

/// Positions and counts are kept in such vectors too, where they are exact.
template <class T>
HWY_INLINE Vec<T> all(auto value) {
  return hn::Set(Tag<T>(), static_cast<Real<T>>(value));
}

template <class T>
struct Pack {
  Vec<T> re;
};

template <class R>
struct Pack<Complex<R>> {
  Vec<R> re;
  Vec<R> im;
};

template <class T>
HWY_INLINE Pack<T> real_pack(Vec<T> re) {
  if constexpr (is_complex<T>) {
    return {re, all<T>(0)};
  } else {
    return {re};
  }
}

template <class T>
HWY_INLINE Pack<T> pack_of(int value) {
  return real_pack<T>(all<T>(value));
}

template <class T>
HWY_INLINE Pack<T> conjugated(Pack<T> a) {
  if constexpr (is_complex<T>) a.im = hn::Neg(a.im);
  return a;
}

template <class T>
HWY_INLINE Pack<T> operator+(Pack<T> a, Pack<T> b) {
  a.re = a.re + b.re;
  if constexpr (is_complex<T>) a.im = a.im + b.im;
  return a;
}

template <class T>
HWY_INLINE Pack<T> operator-(Pack<T> a, Pack<T> b) {
  a.re = a.re - b.re;
  if constexpr (is_complex<T>) a.im = a.im - b.im;
  return a;
}

template <class T>
HWY_INLINE Pack<T> operator*(Pack<T> a, Vec<T> factor) {
  a.re = a.re * factor;
  if constexpr (is_complex<T>) a.im = a.im * factor;
  return a;
}

template <class T>
HWY_INLINE Pack<T> operator/(Pack<T> a, Vec<T> divisor) {
  a.re = a.re / divisor;
  if constexpr (is_complex<T>) a.im = a.im / divisor;
  return a;
}

template <class T>
HWY_INLINE Pack<T> operator*(Pack<T> a, Pack<T> b) {
  if constexpr (is_complex<T>) {
    return {hn::NegMulAdd(a.im, b.im, a.re * b.re), hn::MulAdd(a.im, b.re, a.re * b.im)};
  } else {
    return {a.re * b.re};
  }
}

template <bool Subtracts, class V>
HWY_INLINE V fused(V sum, V a, V b) {
  return Subtracts ? hn::NegMulAdd(a, b, sum) : hn::MulAdd(a, b, sum);
}

template <bool Subtracts, bool Conjugates, class T>
HWY_INLINE Pack<T> fused(Pack<T> sum, Pack<T> a, Pack<T> b) {
  sum.re = fused<Subtracts>(sum.re, a.re, b.re);
  if constexpr (is_complex<T>) {
    sum.re = fused<Subtracts == Conjugates>(sum.re, a.im, b.im);
    sum.im = fused<Subtracts != Conjugates>(fused<Subtracts>(sum.im, a.im, b.re), a.re, b.im);
  }
  return sum;
}

/// sum + a b, or sum + a conj(b).
template <bool Conjugates = false, class T>
HWY_INLINE Pack<T> plus_product(Pack<T> sum, Pack<T> a, Pack<T> b) {
  return fused<false, Conjugates>(sum, a, b);
}

template <bool Conjugates = false, class T>
HWY_INLINE Pack<T> minus_product(Pack<T> sum, Pack<T> a, Pack<T> b) {
  return fused<true, Conjugates>(sum, a, b);
}

/// sum + |a|^2.
template <class T>
HWY_INLINE Vec<T> plus_square(Vec<T> sum, Pack<T> a) {
  if constexpr (is_complex<T>) sum = hn::MulAdd(a.im, a.im, sum);
  return hn::MulAdd(a.re, a.re, sum);
}

template <class T>
HWY_INLINE Pack<T> select(Mask<T> mask, Pack<T> yes, Pack<T> no) {
  yes.re = hn::IfThenElse(mask, yes.re, no.re);
  if constexpr (is_complex<T>) yes.im = hn::IfThenElse(mask, yes.im, no.im);
  return yes;
}

/// |re| + |im|.
template <class T>
HWY_INLINE Vec<T> magnitudes(Pack<T> a) {
  if constexpr (is_complex<T>) {
    return hn::Abs(a.re) + hn::Abs(a.im);
  } else {
    return hn::Abs(a.re);
  }
}

/// The largest of `size`, |re| and |im|, which cannot overflow.
template <class T>
HWY_INLINE Vec<T> largest_part(Vec<T> size, Pack<T> a) {
  if constexpr (is_complex<T>) size = hn::Max(hn::Abs(a.im), size);
  return hn::Max(hn::Abs(a.re), size);
}

/// The greatest normal power of two that does not exceed a size, or the least one.
template <class T>
HWY_INLINE Vec<T> power_of_two(Vec<T> size) {
  const Vec<T> exponent_bits = all<T>(std::numeric_limits<Real<T>>::infinity());
  return hn::Max(hn::And(size, exponent_bits), all<T>(least_normal<Real<T>>));
}

/// 1 / a, for an `a` in the safe range.
template <class T>
HWY_INLINE Pack<T> reciprocal(Pack<T> a) {
  if constexpr (is_complex<T>) {
    const Vec<T> scale = all<T>(1) / power_of_two<T>(magnitudes(a));
    a = a * scale;
    return conjugated(a) / plus_square(all<T>(0), a) * scale;
  } else {
    return {all<T>(1) / a.re};
  }
}

/// Divides by multiplying. The divisor's safe_scale is kept apart, since its reciprocal could leave the range.
template <class T>
class Divider {
 public:
  HWY_INLINE explicit Divider(Pack<T> divisor)
      : scale_(safe_scales(magnitudes(divisor))), reciprocal_(reciprocal(divisor * scale_)) {}

  HWY_INLINE Pack<T> operator()(Pack<T> x) const { return x * scale_ * reciprocal_; }

 private:
  static HWY_INLINE Vec<T> safe_scales(Vec<T> size) {
    constexpr Real<T> epsilon = machine_epsilon<Real<T>>;
    constexpr Real<T> least = least_normal<Real<T>> / epsilon;
    return hn::IfThenElse(size < all<T>(least), all<T>(1 / (epsilon * epsilon)),
                          hn::IfThenElse(size > all<T>(1 / least), all<T>(epsilon / 4), all<T>(1)));
  }

  Vec<T> scale_;
  Pack<T> reciprocal_;
};

}  // namespace sheaf::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
