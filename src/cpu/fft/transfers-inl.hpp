// Copies lines into the lanes of a buffer, and out again.
#if defined(SHEAF_CPU_FFT_TRANSFERS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SHEAF_CPU_FFT_TRANSFERS_INL
#undef SHEAF_CPU_FFT_TRANSFERS_INL
#else
#define SHEAF_CPU_FFT_TRANSFERS_INL
#endif

#include "cpu/fft/bundle.hpp"
#include "cpu/fft/slots-inl.hpp"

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

/// The first `size` elements of some lines, and their slots. The parts may be exchanged, which turns the transform into
/// its inverse.
template <class T>
struct Transfer {
  Strided<T> data;
  const Index* offsets;
  Index lines;
  Index size;
  const std::int32_t* places;
  T* re;  ///< In the first slot.
  T* im;
  Index next_buffer;  ///< How many reals further the next vector of lines goes.

  HWY_INLINE Index place(Index element) const { return places[element] * 2 * lanes<T>; }

  bool are_adjacent(Index count, Index distance) const {
    for (Index line = 1; line < count; ++line) {
      if (offsets[line] != offsets[0] + line * distance) return false;
    }
    return true;
  }
};

/// Contiguous rows, whose elements are `Width` reals, a square at a time. The last square may overlap the one before.
/// Lanes without a row of their own use the last row, whose own lane is therefore stored after them.
template <Way Direction, int Width, class T>
HWY_NOINLINE void move_rows(const Transfer<T>& shared) {
  constexpr int count = lanes<T>;
  const Transfer<T> t = shared;
  const Tag<T> d;
  T* rows[count];
  for (int lane = 0; lane < count; ++lane) rows[lane] = t.data.re + t.offsets[smaller(lane, t.lines - 1)];
  for (Index next = 0; next < t.size; next += count / Width) {
    const Index first = smaller(next, t.size - count / Width);
    T* parts[count];
#pragma GCC unroll 16
    for (int i = 0; i < count; ++i) parts[i] = (i % Width == 0 ? t.re : t.im) + t.place(first + i / Width);
    hn::Vec<Tag<T>> square[count];
#pragma GCC unroll 16
    for (int i = 0; i < count; ++i) square[i] = hn::LoadU(d, Direction == Way::in ? rows[i] + first * Width : parts[i]);
    transpose<T>(square);
#pragma GCC unroll 16
    for (int i = count - 1; i >= 0; --i)
      hn::StoreU(square[i], d, Direction == Way::in ? parts[i] : rows[i] + first * Width);
  }
}

/// Whole vectors of interleaved columns that lie side by side.
template <Way Direction, class T>
HWY_NOINLINE void move_columns(const Transfer<T>& shared, Index vectors) {
  const Transfer<T> t = shared;
  const Tag<T> d;
  T* row = t.data.re + t.offsets[0];
  for (Index element = 0; element < t.size; ++element) {
    Index place = t.place(element);
    for (Index vector = 0; vector < vectors; ++vector, place += t.next_buffer) {
      T* const pairs = row + element * t.data.step + vector * 2 * lanes<T>;
      for (Index at = 0; at < Index{sizeof(Slot<T>)}; at += cache_line) {
        prefetch(address_of(pairs) + 8 * t.data.step * Index{sizeof(T)} + at);
      }
      if constexpr (Direction == Way::in) {
        const auto value = Value<T>::load(reinterpret_cast<const Complex<T>*>(pairs));
        hn::Store(value.re, d, t.re + place);
        hn::Store(value.im, d, t.im + place);
      } else {
        hn::StoreInterleaved2(hn::Load(d, t.re + place), hn::Load(d, t.im + place), d, pairs);
      }
    }
  }
}

/// The real parts of one vector of lines, in any layout.
template <Way Direction, class T>
HWY_NOINLINE void move_part(const Transfer<T>& shared) {
  const Transfer<T> t = shared;
  const Tag<T> d;
  const bool is_vector = t.lines == lanes<T> && t.are_adjacent(lanes<T>, 1);
  if (!is_vector && t.data.step == 1 && t.size >= lanes<T>) return move_rows<Direction, 1>(t);
  for (Index element = 0; element < t.size; ++element) {
    T* const data = t.data.re + element * t.data.step;
    T* const part = t.re + t.place(element);
    if constexpr (Direction == Way::in) {
      hn::Store(is_vector ? hn::LoadU(d, data + t.offsets[0]) : hn::Zero(d), d, part);
      for (Index line = 0; !is_vector && line < t.lines; ++line) part[line] = data[t.offsets[line]];
    } else {
      if (is_vector) hn::StoreU(hn::Load(d, part), d, data + t.offsets[0]);
      for (Index line = 0; !is_vector && line < t.lines; ++line) data[t.offsets[line]] = part[line];
    }
  }
}

template <Way Direction, class T>
HWY_NOINLINE void move_vector(Transfer<T> t) {
  if constexpr (lanes < T >> 1) {
    if (t.data.is_interleaved() && t.data.step == 2 && 2 * t.size >= lanes<T>) return move_rows<Direction, 2>(t);
  }
  move_part<Direction>(t);
  if (t.data.im == nullptr) return;
  t.data.re = t.data.im;
  t.re = t.im;
  move_part<Direction>(t);
}

template <Way Direction, class T>
HWY_NOINLINE void move(const Transfer<T>& all) {
  Index vector = 0;
  if constexpr (lanes < T >> 1) {
    const Index whole = all.lines / lanes<T>;
    if (whole > 0 && all.data.is_interleaved() && all.are_adjacent(whole * lanes<T>, 2)) {
      move_columns<Direction>(all, whole);
      vector = whole;
    }
  }
  for (; vector * lanes<T> < all.lines; ++vector) {
    Transfer<T> one = all;
    one.offsets += vector * lanes<T>;
    one.lines = smaller(lanes<T>, all.lines - vector * lanes<T>);
    one.re += vector * all.next_buffer;
    one.im += vector * all.next_buffer;
    move_vector<Direction>(one);
  }
}

}  // namespace sheaf::cpu::fft::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
