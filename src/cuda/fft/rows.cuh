// How real rows and their modes get into a block's slots, and out again. The passes are always a forward complex
// transform: the inverse conjugates what goes in and what comes out.
#pragma once

#include "cuda/fft/butterflies.cuh"
#include "cuda/fft/points.cuh"
#include "cuda/fft/recipe.hpp"
#include "cuda/tuning/fft_tables.hpp"

namespace sheaf::cuda {

/// Calls `use` with each row and each index below `per_row`, shared among the block's threads.
template <int Unrolled, class Use>
__device__ __forceinline__ void for_each_in_rows(int rows, const IntDivisor& per_row, Use use) {
#pragma unroll Unrolled
  for (int item = threadIdx.x; item < rows * per_row.value; item += blockDim.x) {
    const int row = per_row.quotient(item);
    use(row, item - row * per_row.value);
  }
}

/// The slots of a transform that is done by its own factors.
template <class T>
struct FactoredSlots {
  __device__ FactoredSlots(Complex<T>* start, const FftRecipe& recipe, const FftTables<T>& tables)
      : slots(start),
        pitch(recipe.slots_per_row),
        inputs(tables.slots + recipe.places),
        outputs(inputs + recipe.points) {}

  __device__ void put(int row, int point, Complex<T> value) const {
    write(slots + (row * pitch + __ldg(inputs + point)), value);
  }
  __device__ Complex<T> get(int row, int frequency) const {
    return read(slots + (row * pitch + __ldg(outputs + frequency)));
  }

  Complex<T>* slots;
  int pitch;
  const int* inputs;
  const int* outputs;
};

/// Those of Bluestein's method. Half of the convolution's input is zero, and half of its output is not needed, so its
/// outermost pass of radix 2 is part of these two functions.
template <class T>
struct ChirpedSlots {
  __device__ ChirpedSlots(Complex<T>* start, const FftRecipe& recipe, const FftTables<T>& tables)
      : slots(start),
        half(recipe.slots_per_row / 2),
        chirp(tables.roots + recipe.places),
        odd_roots(tables.roots + recipe.odd_roots) {}

  __device__ Complex<T>* even(int row, unsigned index) const {
    return slots + (2 * row * half + index + index / largest_radix);
  }
  __device__ void put_halves(int row, int index, Complex<T> for_even, Complex<T> for_odd) const {
    write(even(row, index), for_even);
    write(even(row, index) + half, for_odd);
  }
  __device__ void put(int row, int point, Complex<T> value) const {
    value = value * look_up(chirp + point);
    put_halves(row, point, value, value * look_up(odd_roots + point));
  }
  __device__ Complex<T> get(int row, int frequency) const {
    const Complex<T>* slot = even(row, frequency);
    return conjugate(read(slot) + read(slot + half) * look_up(odd_roots + frequency)) * look_up(chirp + frequency);
  }

  Complex<T>* slots;
  int half;
  const Complex<T>* chirp;
  const Complex<T>* odd_roots;
};

/// A block's rows in the caller's arrays.
template <class T>
struct Rows {
  const T* in;
  T* out;
  Index pitch;
  int count;

  __device__ bool are_aligned() const {
    const auto bits = reinterpret_cast<std::uintptr_t>(in) | reinterpret_cast<std::uintptr_t>(out) | pitch * sizeof(T);
    return bits % sizeof(Complex<T>) == 0;
  }

  /// The data is read once, so it is the first to leave the caches.
  template <bool IsAligned>
  __device__ Complex<T> read_pair(int row, int index) const {
    const T* address = in + row * pitch + 2 * index;
    if constexpr (!IsAligned) return {address[0], address[1]};
    const PairOf<T> pair = __ldcs(reinterpret_cast<const PairOf<T>*>(address));
    return {pair.x, pair.y};
  }

  template <bool IsAligned>
  __device__ void write_pair(int row, int index, Complex<T> value) const {
    T* address = out + row * pitch + 2 * index;
    if constexpr (IsAligned) {
      __stcs(reinterpret_cast<PairOf<T>*>(address), PairOf<T>{value.re, value.im});
    } else {
      address[0] = value.re;
      address[1] = value.im;
    }
  }

  /// Starts all the rows on their way to L2, so that the block waits for memory only once.
  __device__ void prefetch(const FftRecipe& recipe) const {
    constexpr int line = 128 / sizeof(T);
    const int lines = (recipe.length + line - 1) / line;
    for (int item = threadIdx.x; item < count * lines; item += blockDim.x) {
      asm volatile("prefetch.global.L2 [%0];" ::"l"(in + item / lines * pitch + item % lines * line));
    }
  }
};

/// From frequencies k and -k of a complex row of half the length, twice the same modes of the real row. With their
/// conjugates the same formula goes the other way.
template <class T>
struct Opposites {
  __device__ Opposites(Complex<T> low_in, Complex<T> high_in, Complex<T> root) {
    const Complex<T> even = low_in + conjugate(high_in);
    const Complex<T> odd = times_i(root * (low_in - conjugate(high_in)));
    low = even - odd;
    high = conjugate(even + odd);
  }

  Complex<T> low;
  Complex<T> high;
};

/// Rows of an even length, whose neighbouring points are the parts of a complex one.
template <bool IsAligned>
struct EvenRows {
  static constexpr int unrolled = IsAligned ? 4 : 1;

  template <class T, class Slots>
  static __device__ __forceinline__ void load(const Rows<T>& rows, const Slots& slots, const FftRecipe& recipe,
                                              const Complex<T>* roots, bool is_inverse) {
    if (!is_inverse) {
      return for_each_in_rows<2 * unrolled>(rows.count, recipe.per_point, [&](int row, int n) {
        slots.put(row, n, rows.template read_pair<IsAligned>(row, n));
      });
    }
    for_each_in_rows<unrolled>(rows.count, recipe.per_pair, [&](int row, int k) {
      Complex<T> low = conjugate(rows.template read_pair<IsAligned>(row, k));
      Complex<T> high = conjugate(rows.template read_pair<IsAligned>(row, recipe.points - k));
      if (k == 0) low.im = high.im = 0;
      const Opposites<T> points(low, high, look_up(roots + k));
      slots.put(row, k == 0 ? 0 : recipe.points - k, points.high);
      slots.put(row, k, points.low);
    });
  }

  template <class T, class Slots>
  static __device__ __forceinline__ void store(const Rows<T>& rows, const Slots& slots, const FftRecipe& recipe,
                                               const Complex<T>* roots, bool is_inverse) {
    if (is_inverse) {
      return for_each_in_rows<unrolled>(rows.count, recipe.per_point, [&](int row, int n) {
        rows.template write_pair<IsAligned>(row, n, conjugate(slots.get(row, n)));
      });
    }
    for_each_in_rows<unrolled>(rows.count, recipe.per_pair, [&](int row, int k) {
      const Opposites<T> modes(slots.get(row, k), slots.get(row, k == 0 ? 0 : recipe.points - k), look_up(roots + k));
      rows.template write_pair<IsAligned>(row, recipe.points - k, T{0.5} * modes.high);
      rows.template write_pair<IsAligned>(row, k, T{0.5} * modes.low);
    });
  }
};

/// Rows of an odd length, which few grids have. They are transformed as complex ones.
struct OddRows {
  template <class T, class Slots>
  static __device__ __forceinline__ void load(const Rows<T>& rows, const Slots& slots, const FftRecipe& recipe,
                                              const Complex<T>* /*roots*/, bool is_inverse) {
    for_each_in_rows<1>(rows.count, recipe.per_point, [&](int row, int n) {
      if (!is_inverse) return slots.put(row, n, {rows.in[row * rows.pitch + n], 0});
      Complex<T> mode = rows.template read_pair<false>(row, min(n, recipe.points - n));
      if (n == 0) mode.im = 0;
      slots.put(row, n, conjugate_if(n <= recipe.points / 2, mode));
    });
  }

  template <class T, class Slots>
  static __device__ __forceinline__ void store(const Rows<T>& rows, const Slots& slots, const FftRecipe& recipe,
                                               const Complex<T>* /*roots*/, bool is_inverse) {
    for_each_in_rows<1>(rows.count, is_inverse ? recipe.per_point : recipe.per_pair, [&](int row, int k) {
      const Complex<T> value = slots.get(row, k);
      if (!is_inverse) return rows.template write_pair<false>(row, k, {value.re, k == 0 ? 0 : value.im});
      rows.out[row * rows.pitch + k] = value.re;
    });
  }
};

/// Calls `use` with the kind of the rows, and the slots of their method.
template <bool MayAlign, class T, class Use>
__device__ __forceinline__ void with_layout(const Rows<T>& rows, Complex<T>* start, const FftRecipe& recipe,
                                            const FftTables<T>& tables, Use use) {
  const auto with_slots = [&](auto kind) {
    if (recipe.padded == 0) return use(kind, FactoredSlots<T>(start, recipe, tables));
    use(kind, ChirpedSlots<T>(start, recipe, tables));
  };
  if (recipe.length % 2 != 0) return with_slots(OddRows{});
  if (MayAlign && rows.are_aligned()) return with_slots(EvenRows<MayAlign>{});
  with_slots(EvenRows<false>{});
}

}  // namespace sheaf::cuda
