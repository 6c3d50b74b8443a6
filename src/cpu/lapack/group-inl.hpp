// Moves a group of members between their own matrices and one matrix of Packs.
#if defined(SHEAF_CPU_LAPACK_GROUP_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SHEAF_CPU_LAPACK_GROUP_INL
#undef SHEAF_CPU_LAPACK_GROUP_INL
#else
#define SHEAF_CPU_LAPACK_GROUP_INL
#endif

#include <array>

#include "core/layout.hpp"
#include "cpu/lapack/pack-inl.hpp"
#include "cpu/workspace.hpp"

HWY_BEFORE_NAMESPACE();
namespace sheaf::cpu::HWY_NAMESPACE {

template <class T>
using Packed = Matrix<Pack<T>>;

/// An odd step spreads a matrix over all the sets of a cache.
constexpr Index padded(Index length) { return length | 1; }

template <class T>
Packed<T> by_columns(Pack<T>* data, Index rows) {
  return {data, 1, padded(rows)};
}

template <class T>
Packed<T> by_rows(Pack<T>* data, Index columns) {
  return {data, padded(columns), 1};
}

/// The member in each lane. A spare lane repeats another's member, so it stores the same bits in the same place.
template <class R>
struct Group {
  static constexpr int lanes = full_lanes<R>;

  Index members[lanes];

  HWY_INLINE Group(Index first, Index end) {
    for (int lane = 0; lane < lanes; ++lane) members[lane] = smaller(first + lane, end - 1);
  }

  /// Drops the members whose info is not 0, and returns whether any is left.
  bool keep_sound(const int* info) {
    const Index* sound = std::find_if(members, members + lanes, [&](Index member) { return info[member] == 0; });
    if (sound == members + lanes) return false;
    for (Index& member : members) {
      if (info[member] != 0) member = *sound;
    }
    return true;
  }

  template <class T>
  HWY_INLINE std::array<T*, lanes> starts(const Batch<T>& batch) const {
    std::array<T*, lanes> pointers;
    for (int lane = 0; lane < lanes; ++lane) pointers[lane] = batch[members[lane]];
    return pointers;
  }

  /// Stores `n` whole numbers for each member.
  void store(const Pack<R>* numbers, Index n, Index addend, const Batch<int>& to) const {
    for (int lane = 0; lane < lanes; ++lane) {
      int* own = to[members[lane]];
      const R* from = reinterpret_cast<const R*>(numbers) + lane;
      for (Index i = 0; i < n; ++i) own[i] = static_cast<int>(static_cast<Index>(from[i * lanes]) + addend);
    }
  }

  /// Records a position from 1 within a panel that starts at `first`, or 0, unless an earlier panel has recorded one.
  HWY_INLINE void report(Vec<R> positions, Index first, int* info) const {
    R found[lanes];
    hn::StoreU(positions, Tag<R>(), found);
    for (int lane = 0; lane < lanes; ++lane) {
      int& own = info[members[lane]];
      if (first == 0 || own == 0) own = found[lane] == 0 ? 0 : static_cast<int>(first) + static_cast<int>(found[lane]);
    }
  }
};

#if HWY_TARGET == HWY_SCALAR
template <class T>
inline constexpr Index block_elements = 1;

template <class T>
HWY_INLINE void pack_block(const T* const* starts, Index at, Pack<T>* to, Index /*step*/) {
  to->re = all<T>(real_part(starts[0][at]));
  if constexpr (is_complex<T>) to->im = all<T>(starts[0][at].im);
}

template <class T>
HWY_INLINE void unpack_block(const Pack<T>* from, Index /*step*/, T* const* starts, Index at) {
  starts[0][at] = from_real<T>(hn::GetLane(from->re));
  if constexpr (is_complex<T>) starts[0][at].im = hn::GetLane(from->im);
}
#else
// A member moves in blocks of 16 bytes. Loads and stores carry a block across a vector at no cost, which leaves only
// the cheap shuffles within blocks.
template <class T>
inline constexpr Index block_elements = 16 / sizeof(T);
template <class T>
inline constexpr int block_parts = 16 / sizeof(Real<T>);

template <class D, class T>
HWY_INLINE hn::Vec<D> load_blocks(D d, const T* const* starts, Index at) {
  if constexpr (hn::MaxLanes(D()) == block_parts<T>) {
    return hn::LoadU(d, reinterpret_cast<const Real<T>*>(starts[0] + at));
  } else {
    const hn::Half<D> half;
    return hn::Combine(d, load_blocks(half, starts + hn::MaxLanes(half), at), load_blocks(half, starts, at));
  }
}

template <class D, class T>
HWY_INLINE void store_blocks(hn::Vec<D> blocks, D d, T* const* starts, Index at) {
  if constexpr (hn::MaxLanes(D()) == block_parts<T>) {
    hn::StoreU(blocks, d, reinterpret_cast<Real<T>*>(starts[0] + at));
  } else {
    const hn::Half<D> half;
    store_blocks(hn::LowerHalf(half, blocks), half, starts, at);
    store_blocks(hn::UpperHalf(half, blocks), half, starts + hn::MaxLanes(half), at);
  }
}

/// Transposes the square that each block of the vectors forms.
template <class T>
HWY_INLINE void transpose_blocks(Vec<T> (&v)[block_parts<T>]) {
  const Tag<T> d;
  const auto interleave = [&](Vec<T> a, Vec<T> b, Vec<T>& low, Vec<T>& high) HWY_ATTR {
    low = hn::InterleaveLower(d, a, b);
    high = hn::InterleaveUpper(d, a, b);
  };
  if constexpr (block_parts<T> == 2) {
    interleave(v[0], v[1], v[0], v[1]);
  } else {
    Vec<T> mixed[4];
    interleave(v[0], v[2], mixed[0], mixed[1]);
    interleave(v[1], v[3], mixed[2], mixed[3]);
    interleave(mixed[0], mixed[2], v[0], v[1]);
    interleave(mixed[1], mixed[3], v[2], v[3]);
  }
}

/// The vector that holds real number `index` of a run of elements.
template <class T>
HWY_INLINE auto& part_of(auto* run, Index step, int index) {
  if constexpr (is_complex<T>) {
    return index % 2 == 0 ? run[index / 2 * step].re : run[index / 2 * step].im;
  } else {
    return run[index * step].re;
  }
}

template <class T>
HWY_INLINE void pack_block(const T* const* starts, Index at, Pack<T>* to, Index step) {
  Vec<T> v[block_parts<T>];
#pragma GCC unroll 4
  for (int i = 0; i < block_parts<T>; ++i) v[i] = load_blocks(Tag<T>(), starts + i, at);
  transpose_blocks<T>(v);
#pragma GCC unroll 4
  for (int i = 0; i < block_parts<T>; ++i) part_of<T>(to, step, i) = v[i];
}

template <class T>
HWY_INLINE void unpack_block(const Pack<T>* from, Index step, T* const* starts, Index at) {
  Vec<T> v[block_parts<T>];
#pragma GCC unroll 4
  for (int i = 0; i < block_parts<T>; ++i) v[i] = part_of<T>(from, step, i);
  transpose_blocks<T>(v);
#pragma GCC unroll 4
  for (int i = 0; i < block_parts<T>; ++i) store_blocks(v[i], Tag<T>(), starts + i, at);
}
#endif

/// For a full matrix or a triangle. With a triangle, a few elements of the other one come along.
template <class T>
HWY_NOINLINE void pack(const Group<Real<T>>& group, const Batch<const T>& batch, const Layout& shape, Packed<T> to) {
  constexpr Index block = block_elements<T>;
  constexpr int lanes = full_lanes<T>;
  const auto starts = group.starts(batch);
  const Layout layout = shape;
  for (Index j = 0; j < layout.columns; ++j) {
    const Index at = j * layout.step;
    if (layout.rows >= block) {
      const Index last = larger(layout.end_row(j) - block, 0);
      for (Index i = layout.first_row(j); i < last; i += block)
        pack_block(starts.data(), at + i, &to(i, j), to.row_step);
      pack_block(starts.data(), at + last, &to(last, j), to.row_step);
      continue;
    }
    for (Index i = 0; i < layout.rows; ++i) {
      auto* parts = reinterpret_cast<Real<T>*>(&to(i, j));
      for (int lane = 0; lane < lanes; ++lane) {
        parts[lane] = real_part(starts[lane][at + i]);
        if constexpr (is_complex<T>) parts[lanes + lane] = starts[lane][at + i].im;
      }
    }
  }
}

template <class T>
HWY_NOINLINE void unpack(const Group<Real<T>>& group, Packed<T> from, const Batch<T>& batch, const Layout& shape) {
  constexpr Index block = block_elements<T>;
  constexpr int lanes = full_lanes<T>;
  const auto starts = group.starts(batch);
  const Layout layout = shape;
  for (Index j = 0; j < layout.columns; ++j) {
    const Index at = j * layout.step;
    const Index first = layout.first_row(j);
    const Index last = layout.end_row(j) - block;
    if (last >= first) {
      for (Index i = first; i < last; i += block) unpack_block(&from(i, j), from.row_step, starts.data(), at + i);
      unpack_block(&from(last, j), from.row_step, starts.data(), at + last);
      continue;
    }
    for (Index i = first; i < last + block; ++i) {
      const auto* parts = reinterpret_cast<const Real<T>*>(&from(i, j));
      for (int lane = 0; lane < lanes; ++lane) {
        T& element = starts[lane][at + i] = from_real<T>(parts[lane]);
        if constexpr (is_complex<T>) element.im = parts[lanes + lane];
      }
    }
  }
}

template <class T>
HWY_INLINE void unpack_vector(const Group<Real<T>>& group, Pack<T>* from, const Batch<T>& batch, Index n) {
  unpack<T>(group, {from, 1, n}, batch, Layout::general(n, 1, n));
}

template <class T>
HWY_NOINLINE void set_identity(Index m, Index n, Packed<T> a) {
  for (Index j = 0; j < n; ++j) {
    for (Index i = 0; i < m; ++i) a(i, j) = pack_of<T>(0);
    if (j < m) a(j, j) = pack_of<T>(1);
  }
}

template <class T>
HWY_INLINE void conjugate_all(Index m, Index n, Packed<T> a) {
  for (Index i = 0; is_complex<T> && i < m; ++i) {
    for (Index j = 0; j < n; ++j) a(i, j) = conjugated(a(i, j));
  }
}

}  // namespace sheaf::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
