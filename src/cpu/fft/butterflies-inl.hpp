// The stages whose transforms fit the registers.
#if defined(SHEAF_CPU_FFT_BUTTERFLIES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SHEAF_CPU_FFT_BUTTERFLIES_INL
#undef SHEAF_CPU_FFT_BUTTERFLIES_INL
#else
#define SHEAF_CPU_FFT_BUTTERFLIES_INL
#endif

#include <numbers>

#include "cpu/fft/line_plan.hpp"
#include "cpu/fft/prefetcher.hpp"
#include "cpu/fft/slots-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace sheaf::cpu::fft::HWY_NAMESPACE {

/// The slots of one butterfly.
template <class T, bool Twiddled>
struct Legs {
  Slot<T>* first;
  Index stride;
  const Complex<T>* twiddles;

  HWY_INLINE Value<T> get(int j) const { return first[j * stride].get(); }
  HWY_INLINE void put(int k, const Value<T>& value) const {
    first[k * stride].put(Twiddled && k > 0 ? times(value, twiddles[k - 1]) : value);
  }
};

template <class V>
HWY_INLINE void transform_four(V& a, V& b, V& c, V& d) {
  const V even_sum = a + c;
  const V even_difference = a - c;
  const V odd_sum = b + d;
  const V odd_difference = b - d;
  a = even_sum + odd_sum;
  b = minus_i(even_difference, odd_difference);
  c = even_sum - odd_sum;
  d = plus_i(even_difference, odd_difference);
}

template <int Radix, class T, bool Twiddled>
HWY_INLINE void even_butterfly(const Legs<T, Twiddled>& legs) {
  using V = Value<T>;
  if constexpr (Radix == 2) {
    const V a = legs.get(0);
    const V b = legs.get(1);
    legs.put(0, a + b);
    legs.put(1, a - b);
  } else if constexpr (Radix == 4) {
    V x[4] = {legs.get(0), legs.get(1), legs.get(2), legs.get(3)};
    transform_four(x[0], x[1], x[2], x[3]);
    for (int k = 0; k < 4; ++k) legs.put(k, x[k]);
  } else {
    const auto root = hn::Set(Tag<T>(), std::numbers::sqrt2_v<T> / 2);
    V odd[4] = {legs.get(1), legs.get(3), legs.get(5), legs.get(7)};
    transform_four(odd[0], odd[1], odd[2], odd[3]);
    odd[1] = minus_i(odd[1], odd[1]);
    odd[3] = plus_i(odd[3], odd[3]);
    V even[4] = {legs.get(0), legs.get(2), legs.get(4), legs.get(6)};
    transform_four(even[0], even[1], even[2], even[3]);
    legs.put(0, even[0] + odd[0]);
    legs.put(4, even[0] - odd[0]);
    legs.put(2, minus_i(even[2], odd[2]));
    legs.put(6, plus_i(even[2], odd[2]));
    legs.put(1, plus_scaled(even[1], odd[1], root));
    legs.put(5, minus_scaled(even[1], odd[1], root));
    legs.put(3, minus_scaled(even[3], odd[3], root));
    legs.put(7, plus_scaled(even[3], odd[3], root));
  }
}

/// `roots` has the powers from 0 to Radix / 2.
template <int Radix, class T, bool Twiddled>
HWY_INLINE void odd_butterfly(const Legs<T, Twiddled>& legs, const Value<T>* roots) {
  using V = Value<T>;
  constexpr int half = Radix / 2;
  const V first = legs.get(0);
  V total = first;
  V sums[half];
  V differences[half];
#pragma GCC unroll 8
  for (int j = 0; j < half; ++j) {
    const V a = legs.get(j + 1);
    const V b = legs.get(Radix - 1 - j);
    sums[j] = a + b;
    differences[j] = a - b;
    total = total + sums[j];
  }
  legs.put(0, total);
#pragma GCC unroll 8
  for (int k = 1; k <= half; ++k) {
    V even = plus_scaled(first, sums[0], roots[k].re);
    V odd = scaled(differences[0], roots[k].im);
#pragma GCC unroll 8
    for (int j = 1; j < half; ++j) {
      const int power = (j + 1) * k % Radix;
      even = plus_scaled(even, sums[j], roots[power <= half ? power : Radix - power].re);
      if (power > half) odd = minus_scaled(odd, differences[j], roots[Radix - power].im);
      if (power > 0 && power <= half) odd = plus_scaled(odd, differences[j], roots[power].im);
    }
    legs.put(k, plus_i(even, odd));
    legs.put(Radix - k, minus_i(even, odd));
  }
}

/// About one tick for every eight cycles, and twice as many where a slot fills two cache lines.
template <class T>
constexpr Index ticks_of_butterfly(Index radix) {
  return ceil_div(radix * radix * Index{sizeof(Slot<T>)}, 18 * cache_line);
}

template <int Radix, bool Twiddled, class T>
HWY_NOINLINE void butterflies(const Stage<T>& stage, Slot<T>* slots, Index count, Prefetcher& shared) {
  Value<T> roots[Radix / 2 + 1];
  if constexpr (Radix % 2 == 1) {
    roots[0] = Value<T>::all({1, 0});
    for (int k = 1; k <= Radix / 2; ++k) roots[k] = Value<T>::all((*stage.matrix)[k - 1]);
  }
  Prefetcher prefetcher = shared;
  const Index stride = stage.stride;
  const Complex<T>* const twiddles = stage.twiddles.data();
  Legs<T, Twiddled> legs{slots, stride, twiddles};
  for (Index left = stride; legs.first != slots + count;) {
    prefetcher.tick<ticks_of_butterfly<T>(Radix)>();
    if constexpr (Radix % 2 == 0) {
      even_butterfly<Radix>(legs);
    } else {
      odd_butterfly<Radix>(legs, roots);
    }
    ++legs.first;
    if constexpr (Twiddled) legs.twiddles += Radix - 1;
    if (--left == 0) {
      left = stride;
      legs.first += (Radix - 1) * stride;
      legs.twiddles = twiddles;
    }
  }
  shared = prefetcher;
}

}  // namespace sheaf::cpu::fft::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
