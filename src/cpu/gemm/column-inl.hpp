// One column of a register tile.
#if defined(SHEAF_CPU_GEMM_COLUMN_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SHEAF_CPU_GEMM_COLUMN_INL
#undef SHEAF_CPU_GEMM_COLUMN_INL
#else
#define SHEAF_CPU_GEMM_COLUMN_INL
#endif

#include <hwy/highway.h>

#include <array>

#include "cpu/lanes-inl.hpp"
#include "cpu/prefetch.hpp"

HWY_BEFORE_NAMESPACE();
namespace sheaf::cpu::HWY_NAMESPACE {

/// The last vector ends on the last row, and may be half as wide as the others. A single one may be `Masked` instead.
template <class T, int Width, int Vectors, int LastWidth = Width, bool Masked = false>
struct TileColumn {
  static constexpr int vectors = Vectors;
  static constexpr int width = Width;
  static constexpr int last_width = LastWidth;
  static constexpr hn::CappedTag<T, Width> d{};
  static constexpr hn::CappedTag<T, LastWidth> last_d{};
  using Vector = hn::Vec<decltype(d)>;

  /// What loads and stores must know of the rows: a mask, or where the last vector starts.
  HWY_INLINE static auto edge_of(Index rows) {
    if constexpr (Masked) {
      return hn::FirstN(d, static_cast<std::size_t>(rows));
    } else {
      return Vectors == 1 ? 0 : rows - LastWidth;
    }
  }

  /// On Zen 5, a stream of masked accesses waits for memory where one of plain accesses does not.
  HWY_INLINE static void prefetch_beyond(const T* at) {
    if constexpr (Masked) prefetch(address_of(at) + prefetch_distance);
  }

  HWY_INLINE static TileColumn zero() {
    TileColumn made;
    for (Vector& each : made.upper) each = hn::Zero(d);
    made.lowest = hn::Zero(last_d);
    return made;
  }

  HWY_INLINE static TileColumn load(const T* from, auto edge) {
    TileColumn made;
    for (int v = 0; v < Vectors - 1; ++v) made.upper[v] = hn::LoadU(d, from + v * Width);
    if constexpr (Masked) {
      made.lowest = hn::MaskedLoad(edge, d, from);
    } else {
      made.lowest = hn::LoadU(last_d, from + edge);
    }
    return made;
  }

  HWY_INLINE void store(T* to, auto edge) const {
    for (int v = 0; v < Vectors - 1; ++v) hn::StoreU(upper[v], d, to + v * Width);
    if constexpr (Masked) {
      hn::BlendedStore(lowest, edge, d, to);
    } else {
      hn::StoreU(lowest, last_d, to + edge);
    }
  }

  /// Past the cache. The vectors must be aligned, and must not overlap.
  HWY_INLINE void stream(T* to) const {
    for (int v = 0; v < Vectors - 1; ++v) hn::Stream(upper[v], d, to + v * Width);
    hn::Stream(lowest, last_d, to + (Vectors - 1) * Width);
  }

  HWY_INLINE void scale(Vector factor) {
    for (Vector& each : upper) each = hn::Mul(factor, each);
    lowest = hn::Mul(narrowed(factor), lowest);
  }

  HWY_INLINE void add(const TileColumn& other, Vector factor) {
    for (int v = 0; v < Vectors - 1; ++v) upper[v] = hn::MulAdd(other.upper[v], factor, upper[v]);
    lowest = hn::MulAdd(other.lowest, narrowed(factor), lowest);
  }

  HWY_INLINE static auto narrowed(Vector factor) {
    if constexpr (LastWidth < Width) {
      return hn::LowerHalf(factor);
    } else {
      return factor;
    }
  }

  std::array<Vector, Vectors - 1> upper;
  hn::Vec<decltype(last_d)> lowest;
};

}  // namespace sheaf::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
