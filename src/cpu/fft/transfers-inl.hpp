// Copies lines into the lanes of a buffer, and out again.
#if defined(SHEAF_CPU_FFT_TRANSFERS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SHEAF_CPU_FFT_TRANSFERS_INL
#undef SHEAF_CPU_FFT_TRANSFERS_INL
#else
#define SHEAF_CPU_FFT_TRANSFERS_INL
#endif

#include "cpu/fft/bundle.hpp"
#include "cpu/fft/slots-inl.hpp"
#include "cpu/tuning/fft_tables.hpp"

HWY_BEFORE_NAMESPACE();
namespace sheaf::cpu::fft::HWY_NAMESPACE {

enum class Way { in, out };

/// Transposes a square of vectors. Each round is a perfect shuffle or its inverse, whichever takes one instruction.
template <class T, class V>
HWY_INLINE void transpose(V (&rows)[lanes<T>]) {
#if HWY_TARGET != HWY_SCALAR
  constexpr int count = lanes<T>;
  constexpr int side = sizeof(V) == 32 ? count / 2 : count;  // AVX2 shuffles within halves.
  const Tag<T> d;
#pragma GCC unroll 4
  for (int round = 1; round < side; round *= 2) {
    V next[count];
#pragma GCC unroll 8
    for (int pair = 0; pair < count / 2; ++pair) {
      if constexpr (sizeof(V) > 32) {
        next[pair] = hn::ConcatEven(d, rows[2 * pair + 1], rows[2 * pair]);
        next[pair + count / 2] = hn::ConcatOdd(d, rows[2 * pair + 1], rows[2 * pair]);
      } else {
        const int first = pair / (side / 2) * side + pair % (side / 2);
        next[2 * pair] = hn::InterleaveLower(d, rows[first], rows[first + side / 2]);
        next[2 * pair + 1] = hn::InterleaveUpper(d, rows[first], rows[first + side / 2]);
      }
    }
#pragma GCC unroll 16
    for (int i = 0; i < count; ++i) rows[i] = next[i];
  }
#pragma GCC unroll 4
  for (int i = 0; i < count - side; ++i) {
    const V lower = hn::ConcatLowerLower(d, rows[i + side], rows[i]);
    rows[i + side] = hn::ConcatUpperUpper(d, rows[i + side], rows[i]);
    rows[i] = lower;
  }
#else
  static_cast<void>(rows);
#endif
}

/// The first `size` elements of a bundle's lines, and their slots.
template <class T>
struct Transfer {
  const Bundle& bundle;
  const Bundle::Side& side;
  Strided<T> data;
  Index size;
  const std::int32_t* places;
  T* re;  ///< In the first slot. Exchanging the parts on both ways turns the transform into its inverse.
  T* im;
  Index pitch;  ///< The reals from one vector's slots to the next one's.

  HWY_INLINE Index place(Index vector, Index element) const { return vector * pitch + places[element] * 2 * lanes<T>; }
  HWY_INLINE const Index* offsets(Index vector) const { return &side.offsets[vector * lanes<T>]; }
  HWY_INLINE bool is_full(Index vector) const { return bundle.lines[vector] == lanes<T>; }
};

/// Contiguous rows, whose elements are `Width` reals, a square at a time. The last square may overlap the one before.
template <Way Direction, int Width, class T>
HWY_NOINLINE void move_rows(const Transfer<T>& shared) {
  constexpr int count = lanes<T>;
  const Transfer<T> t = shared;
  const Tag<T> d;
  for (Index vector = 0; vector < t.bundle.vectors; ++vector) {
    T* rows[count];
    for (int lane = 0; lane < count; ++lane) rows[lane] = t.data.re + t.offsets(vector)[lane];
    for (Index next = 0; next < t.size; next += count / Width) {
      const Index first = smaller(next, t.size - count / Width);
      T* parts[count];
#pragma GCC unroll 16
      for (int i = 0; i < count; ++i) parts[i] = (i % Width == 0 ? t.re : t.im) + t.place(vector, first + i / Width);
      hn::Vec<Tag<T>> square[count];
#pragma GCC unroll 16
      for (int i = 0; i < count; ++i)
        square[i] = hn::LoadU(d, Direction == Way::in ? rows[i] + first * Width : parts[i]);
      transpose<T>(square);
      if constexpr (Direction == Way::out) {
#pragma GCC unroll 16
        for (int i = 0; i < count; ++i) prefetch_to_l1(address_of(rows[i] + first * Width) + store_lookahead_bytes);
      }
      // Backwards, so that a row's own lane is stored after any that repeat it.
#pragma GCC unroll 16
      for (int i = count - 1; i >= 0; --i)
        hn::StoreU(square[i], d, Direction == Way::in ? parts[i] : rows[i] + first * Width);
    }
  }
}

/// The full vectors of interleaved columns that lie side by side.
template <Way Direction, class T>
HWY_NOINLINE void move_columns(const Transfer<T>& shared) {
  const Transfer<T> t = shared;
  const Tag<T> d;
  T* starts[Bundle::most_vectors];
  Index buffers[Bundle::most_vectors];
  Index count = 0;
  for (Index vector = 0; vector < t.bundle.vectors; ++vector) {
    starts[count] = t.data.re + *t.offsets(vector);
    buffers[count] = vector * t.pitch;
    if (t.is_full(vector)) ++count;
  }
  const Index ahead = column_lookahead * t.data.step * Index{sizeof(T)};
  for (Index element = 0; element < t.size; ++element) {
    T* const re = t.re + t.place(0, element);
    T* const im = t.im + t.place(0, element);
    for (Index i = 0; i < count; ++i) {
      T* const pairs = starts[i] + element * t.data.step;
      const Index buffer = buffers[i];
      for (Index at = 0; at < Index{sizeof(Slot<T>)}; at += cache_line) prefetch(address_of(pairs) + ahead + at);
      if constexpr (Direction == Way::in) {
        const auto value = Value<T>::load(reinterpret_cast<const Complex<T>*>(pairs));
        hn::Store(value.re, d, re + buffer);
        hn::Store(value.im, d, im + buffer);
      } else {
        hn::StoreInterleaved2(hn::Load(d, re + buffer), hn::Load(d, im + buffer), d, pairs);
      }
    }
  }
}

/// The real parts in any layout, of all vectors or only of those that are not full.
template <Way Direction, class T>
HWY_NOINLINE void move_part(const Transfer<T>& shared, bool skips_full) {
  if (shared.data.step == 1 && shared.size >= lanes<T>) return move_rows<Direction, 1>(shared);
  const Transfer<T> t = shared;
  const Tag<T> d;
  for (Index vector = 0; vector < t.bundle.vectors; ++vector) {
    if (skips_full && t.is_full(vector)) continue;
    const Index* const offsets = t.offsets(vector);
    const bool is_adjacent = t.is_full(vector) && t.side.distance == 1;
    const Index singles = is_adjacent ? 0 : t.bundle.lines[vector];
    for (Index element = 0; element < t.size; ++element) {
      T* const data = t.data.re + element * t.data.step;
      T* const part = t.re + t.place(vector, element);
      if constexpr (Direction == Way::in) {
        hn::Store(is_adjacent ? hn::LoadU(d, data + offsets[0]) : hn::Zero(d), d, part);
        for (Index line = 0; line < singles; ++line) part[line] = data[offsets[line]];
      } else {
        if (is_adjacent) hn::StoreU(hn::Load(d, part), d, data + offsets[0]);
        for (Index line = 0; line < singles; ++line) data[offsets[line]] = part[line];
      }
    }
  }
}

template <Way Direction, class T>
HWY_INLINE void move(Transfer<T> t) {
  const bool has_columns = lanes<T> > 1 && t.data.is_interleaved() && t.side.distance == 2;
  if constexpr (lanes<T> != 1) {
    if (t.data.is_interleaved() && t.data.step == 2 && 2 * t.size >= lanes<T>) return move_rows<Direction, 2>(t);
    if (has_columns) move_columns<Direction>(t);
  }
  move_part<Direction>(t, has_columns);
  if (t.data.im == nullptr) return;
  t.data.re = t.data.im;
  t.re = t.im;
  move_part<Direction>(t, has_columns);
}

}  // namespace sheaf::cpu::fft::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
