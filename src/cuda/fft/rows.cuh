// How real rows and their modes get into a block's slots, and out again. The passes are always a forward complex
// transform: the inverse conjugates what goes in and what comes out.
#pragma once

#include "cuda/fft/butterflies.cuh"
#include "cuda/fft/points.cuh"
#include "cuda/fft/recipe.hpp"
#include "cuda/tuning/fft_tables.hpp"

namespace sheaf::cuda {

/// Shares each row's indices below `per_row` among the block's threads. `fetch` reads from memory what `use` needs for
/// one. A thread fetches for as many as `Bytes` of its registers hold before it uses any, and so waits for them once.
template <int Bytes, class Fetch, class Use>
__device__ __forceinline__ void for_each_in_rows(int rows, const IntDivisor& per_row, Fetch fetch, Use use) {
  using Fetched = decltype(fetch(0, 0));
  constexpr int batch = smaller(larger(Bytes / sizeof(Fetched), 1), 9);
  const int items = rows * per_row.value;
#pragma unroll 1
  for (int first = threadIdx.x; first < items; first += batch * blockDim.x) {
    const auto for_batch = [&](auto visit) {
#pragma unroll
      for (int i = 0; i < batch; ++i) {
        const int item = first + i * blockDim.x;
        const int row = per_row.quotient(item);
        if (item < items) visit(i, row, item - row * per_row.value);
      }
    };
    Fetched fetched[batch];
    for_batch([&](int i, int row, int index) { fetched[i] = fetch(row, index); });
    for_batch([&](int i, int row, int index) { use(row, index, fetched[i]); });
  }
}

/// The slots of a transform that is done by its own factors. A key is what the tables say of a point or a frequency.
template <class T>
struct FactoredSlots {
  using Key = int;

  __device__ FactoredSlots(Complex<T>* start, const FftRecipe& recipe, const FftTables<T>& tables)
      : slots(start),
        pitch(recipe.slots_per_row),
        inputs(tables.slots + recipe.places),
        outputs(inputs + recipe.points) {}

  __device__ Key of_point(int point) const { return __ldg(inputs + point); }
  __device__ Key of_frequency(int frequency) const { return __ldg(outputs + frequency); }
  __device__ void put(int row, int /*point*/, Key key, Complex<T> value) const {
    write(slots + (row * pitch + key), value);
  }
  __device__ Complex<T> get(int row, int /*frequency*/, Key key) const { return read(slots + (row * pitch + key)); }

  Complex<T>* slots;
  int pitch;
  const int* inputs;
  const int* outputs;
};

/// Those of Bluestein's method. Half of the convolution's input is zero, and half of its output is not needed, so its
/// outermost pass of radix 2 is part of put and get.
template <class T>
struct ChirpedSlots {
  struct Key {
    Complex<T> chirp;
    Complex<T> odd_root;
  };

  __device__ ChirpedSlots(Complex<T>* start, const FftRecipe& recipe, const FftTables<T>& tables)
      : slots(start),
        half(recipe.slots_per_row / 2),
        chirp(tables.roots + recipe.places),
        odd_roots(tables.roots + recipe.odd_roots) {}

  __device__ Key of_point(int point) const { return {look_up(chirp + point), look_up(odd_roots + point)}; }
  __device__ Key of_frequency(int frequency) const { return of_point(frequency); }
  __device__ void put(int row, int point, Key key, Complex<T> value) const {
    value = value * key.chirp;
    put_halves(row, point, value, value * key.odd_root);
  }
  __device__ Complex<T> get(int row, int frequency, Key key) const {
    const Complex<T>* slot = even(row, frequency);
    return conjugate(read(slot) + read(slot + half) * key.odd_root) * key.chirp;
  }

  __device__ Complex<T>* even(int row, unsigned index) const {
    return slots + (2 * row * half + index + index / largest_radix);
  }
  __device__ void put_halves(int row, int index, Complex<T> for_even, Complex<T> for_odd) const {
    write(even(row, index), for_even);
    write(even(row, index) + half, for_odd);
  }
  __device__ void put_zeros(int rows, const FftRecipe& recipe) const {
    for (int row = 0; row < rows; ++row) {
      for (int index = recipe.points + threadIdx.x; index < recipe.padded; index += blockDim.x) {
        put_halves(row, index, {}, {});
      }
    }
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
  Index in_pitch;
  Index out_pitch;
  int count;

  __device__ bool are_aligned() const {
    const auto bits = reinterpret_cast<std::uintptr_t>(in) | reinterpret_cast<std::uintptr_t>(out) |
                      (in_pitch | out_pitch) * sizeof(T);
    return bits % sizeof(Complex<T>) == 0;
  }

  /// The data is read once, so it is the first to leave the caches.
  template <bool IsAligned>
  __device__ Complex<T> read_pair(int row, int index) const {
    const T* address = in + row * in_pitch + 2 * index;
    if constexpr (!IsAligned) return {address[0], address[1]};
    const PairOf<T> pair = __ldcs(reinterpret_cast<const PairOf<T>*>(address));
    return {pair.x, pair.y};
  }

  template <bool IsAligned>
  __device__ void write_pair(int row, int index, Complex<T> value) const {
    T* address = out + row * out_pitch + 2 * index;
    if constexpr (IsAligned) {
      __stcs(reinterpret_cast<PairOf<T>*>(address), PairOf<T>{value.re, value.im});
    } else {
      address[0] = value.re;
      address[1] = value.im;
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

template <class Key, class T>
struct Keyed {
  Key key;
  Complex<T> value;
};

/// Rows of an even length, whose neighbouring points are the parts of a complex one.
template <bool IsAligned>
struct EvenRows {
  /// Few rows are misaligned, so their code is kept short.
  static constexpr int fetched_bytes = IsAligned ? 288 : 0;

  template <class Key, class T>
  struct Pair {
    Keyed<Key, T> low;
    Keyed<Key, T> high;
    Complex<T> root;
  };

  template <class T, class Slots>
  static __device__ __forceinline__ void load(const Rows<T>& rows, const Slots& slots, const FftRecipe& recipe,
                                              const Complex<T>* roots, bool is_inverse) {
    using Key = typename Slots::Key;
    const auto fetch = [&](int row, int index, int point) {
      return Keyed<Key, T>{slots.of_point(point), rows.template read_pair<IsAligned>(row, index)};
    };
    if (!is_inverse) {
      return for_each_in_rows<fetched_bytes>(
          rows.count, recipe.per_point, [&](int row, int n) { return fetch(row, n, n); },
          [&](int row, int n, const Keyed<Key, T>& point) { slots.put(row, n, point.key, point.value); });
    }
    for_each_in_rows<fetched_bytes>(
        rows.count, recipe.per_pair,
        [&](int row, int k) {
          return Pair<Key, T>{fetch(row, k, k), fetch(row, recipe.points - k, recipe.opposite(k)), look_up(roots + k)};
        },
        [&](int row, int k, Pair<Key, T> modes) {
          if (k == 0) modes.low.value.im = modes.high.value.im = 0;
          const Opposites<T> points(conjugate(modes.low.value), conjugate(modes.high.value), modes.root);
          slots.put(row, recipe.opposite(k), modes.high.key, points.high);
          slots.put(row, k, modes.low.key, points.low);
        });
  }

  template <class T, class Slots>
  static __device__ __forceinline__ void store(const Rows<T>& rows, const Slots& slots, const FftRecipe& recipe,
                                               const Complex<T>* roots, bool is_inverse) {
    using Key = typename Slots::Key;
    if (is_inverse) {
      return for_each_in_rows<fetched_bytes>(
          rows.count, recipe.per_point, [&](int /*row*/, int n) { return slots.of_frequency(n); },
          [&](int row, int n, Key key) {
            rows.template write_pair<IsAligned>(row, n, conjugate(slots.get(row, n, key)));
          });
    }
    struct Keys {
      Key low;
      Key high;
      Complex<T> root;
    };
    for_each_in_rows<fetched_bytes>(
        rows.count, recipe.per_pair,
        [&](int /*row*/, int k) {
          return Keys{slots.of_frequency(k), slots.of_frequency(recipe.opposite(k)), look_up(roots + k)};
        },
        [&](int row, int k, const Keys& keys) {
          const Opposites<T> modes(slots.get(row, k, keys.low), slots.get(row, recipe.opposite(k), keys.high),
                                   keys.root);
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
    for_each_in_rows<0>(
        rows.count, recipe.per_point,
        [&](int row, int n) {
          if (!is_inverse || n == 0) return Complex<T>{rows.in[row * rows.in_pitch + n], 0};
          const int opposite = recipe.opposite(n);
          return conjugate_if(n < opposite, rows.template read_pair<false>(row, min(n, opposite)));
        },
        [&](int row, int n, Complex<T> value) { slots.put(row, n, slots.of_point(n), value); });
  }

  template <class T, class Slots>
  static __device__ __forceinline__ void store(const Rows<T>& rows, const Slots& slots, const FftRecipe& recipe,
                                               const Complex<T>* /*roots*/, bool is_inverse) {
    for_each_in_rows<0>(
        rows.count, is_inverse ? recipe.per_point : recipe.per_pair,
        [&](int row, int k) { return slots.get(row, k, slots.of_frequency(k)); },
        [&](int row, int k, Complex<T> value) {
          if (!is_inverse) return rows.template write_pair<false>(row, k, {value.re, k == 0 ? 0 : value.im});
          rows.out[row * rows.out_pitch + k] = value.re;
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
