// One complex element of a vector of lines, in the buffer and in registers.
#if defined(SHEAF_CPU_FFT_SLOTS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SHEAF_CPU_FFT_SLOTS_INL
#undef SHEAF_CPU_FFT_SLOTS_INL
#else
#define SHEAF_CPU_FFT_SLOTS_INL
#endif

#include <hwy/highway.h>

#include "cpu/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace sheaf::cpu::fft::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

template <class T>
using Tag = hn::ScalableTag<T>;

template <class T>
inline constexpr Index lanes = cpu::HWY_NAMESPACE::full_lanes<T>;

template <class T>
using Value = cpu::HWY_NAMESPACE::Lanes<Complex<T>>;

template <class T>
struct Slot {
  T parts[2 * lanes<T>];  ///< The real parts, and then the imaginary ones.

  HWY_INLINE Value<T> get() const {
    Value<T> value{hn::Load(Tag<T>(), parts), hn::Load(Tag<T>(), parts + lanes<T>)};
#if HWY_TARGET <= HWY_AVX2 && HWY_ARCH_X86
    // GCC would load a value again for each of its uses, and the stages are short of loads.
    asm("" : "+v"(value.re.raw), "+v"(value.im.raw));
#endif
    return value;
  }

  HWY_INLINE void put(const Value<T>& value) {
    hn::Store(value.re, Tag<T>(), parts);
    hn::Store(value.im, Tag<T>(), parts + lanes<T>);
  }
};

template <class V>
HWY_INLINE V times(const V& a, const V& b) {
  return {hn::NegMulAdd(a.im, b.im, hn::Mul(a.re, b.re)), hn::MulAdd(a.re, b.im, hn::Mul(a.im, b.re))};
}

template <class T>
HWY_INLINE Value<T> times(const Value<T>& a, const Complex<T>& b) {
  return times(a, Value<T>::all(b));
}

/// a + i b.
template <class V>
HWY_INLINE V plus_i(const V& a, const V& b) {
  return {hn::Sub(a.re, b.im), hn::Add(a.im, b.re)};
}

/// a - i b.
template <class V>
HWY_INLINE V minus_i(const V& a, const V& b) {
  return {hn::Add(a.re, b.im), hn::Sub(a.im, b.re)};
}

/// Here and below the factor is real.
template <class V, class Factor>
HWY_INLINE V scaled(const V& a, Factor factor) {
  return {hn::Mul(a.re, factor), hn::Mul(a.im, factor)};
}

template <class V, class Factor>
HWY_INLINE V plus_scaled(const V& a, const V& b, Factor factor) {
  return {hn::MulAdd(b.re, factor, a.re), hn::MulAdd(b.im, factor, a.im)};
}

template <class V, class Factor>
HWY_INLINE V minus_scaled(const V& a, const V& b, Factor factor) {
  return {hn::NegMulAdd(b.re, factor, a.re), hn::NegMulAdd(b.im, factor, a.im)};
}

}  // namespace sheaf::cpu::fft::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
