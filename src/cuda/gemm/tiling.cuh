// Chooses the kernel and the tile shape for products that are cut into tiles. The figures were measured on an H100.
#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <functional>
#include <span>

#include "cuda/gemm/fed_kernel.cuh"
#include "cuda/gemm/split_kernel.cuh"
#include "cuda/gemm/tile_kernel.cuh"

namespace sheaf::cuda {

/// One tile shape, with its kernel for each pair of transposes.
template <class T>
struct Tiling {
  Index rows;
  Index columns;
  std::array<void (*)(const Tiles<T>&, Stream), 4> starts;

  template <class Kernel>
  static constexpr Tiling of() {
    return {Kernel::rows,
            Kernel::columns,
            {Kernel::template start<false, false>, Kernel::template start<false, true>,
             Kernel::template start<true, false>, Kernel::template start<true, true>}};
  }

  void launch(const Tiles<T>& tiles, Stream stream) const {
    starts[2 * (tiles.problem.op_a != Op::none) + (tiles.problem.op_b != Op::none)](tiles, stream);
  }
};

/// What a tiling is chosen for: each of `groups`, `repeats` times.
struct Workload {
  std::span<const GemmGroup> groups;
  Index repeats;
  Op op_b;

  Index most_rows() const { return std::ranges::max(groups, {}, &GemmGroup::m).m; }

  template <class Measure>
  double mean(Measure measure) const {
    double sum = 0;
    for (const GemmGroup& group : groups) sum += static_cast<double>(measure(group));
    return sum / static_cast<double>(groups.size());
  }
};

/// The tile kernel with the sizes of a TileShape.
template <class T, int... Sizes>
inline constexpr Tiling<T> general = Tiling<T>::template of<TileKernel<T, TileShape<Sizes...>>>();

/// Up to 48 rows the time is that of reading B, and beyond them the least padding wins.
template <class T>
Tiling<T> general_tiling(Index m) {
  constexpr bool is_float = std::is_same_v<T, float>;
  if (m <= 8) return general<T, 1, 4, 1, 1, 256, 2, 5>;
  if (m <= 24) return general<T, 1, 4, 3, 1, 256, 2, 4>;
  if constexpr (is_float) {
    if (m <= 40) return general<T, 1, 3, 5, 1, 128, 2, 7>;
  }
  if (m <= 48) return general<T, 1, 3, 6, 1, 128, 2, 6>;
  if (m > 64 && m <= 80) return general<T, 1, 5, 10, 1, 128, 2, 3>;
  if (round_up(m, 64) < round_up(m, 96) * 9 / 10) {
    return general<T, 2, 2, 4, 2, 128, (is_float ? 2 : 3), (is_float ? 4 : 3)>;
  }
  return general<T, 2, 2, 6, 2, 128, 3, 3>;
}

/// The split kernel multiplies nearly twice as fast, but its tiles are large and take longer to start. The choice
/// changes the bits, so it looks at the shapes alone.
template <std::same_as<float> T>
Tiling<T> for_hopper(const Workload& work, const Tiling<T>& usual) {
  const double usual_time = work.mean([&](const GemmGroup& group) {
    return 1.0 * round_up(group.m, usual.rows) * round_up(group.n, 32) * (group.k + 24);
  });
  const double split_time = work.mean([](const GemmGroup& group) {
    // Half of a tile's columns take three quarters of its time.
    const Index columns = (round_up(group.n, SplitKernel::columns) + round_up(group.n, SplitKernel::columns / 2)) / 2;
    const Index depth = group.k < least_split_depth ? 200 : round_up(group.k, SplitKernel::depth) + 53;
    return 0.56 * round_up(group.m, SplitKernel::rows) * columns * depth;
  });
  const bool can_split =
      std::ranges::all_of(work.groups, [](const GemmGroup& group) { return can_read_directly(group.lda, group.ldb); });
  return can_split && split_time < usual_time ? Tiling<T>::template of<SplitKernel>() : usual;
}

/// Larger tiles read less from L2, which is the limit in double. They need enough work to fill the GPU twice.
template <std::same_as<double> T>
Tiling<T> for_hopper(const Workload& work, const Tiling<T>& usual) {
  using Tall = FedKernel<TileShape<2, 2, 9, 2, 128, 3, 2>, 40>;
  using Wide = FedKernel<TileShape<2, 4, 6, 2, 128, 6, 1>, 72>;
  const auto tiles_of = [](const GemmGroup& x) { return ceil_div(x.m, Wide::rows) * ceil_div(x.n, Wide::columns); };
  const double tiles = work.mean(tiles_of) * static_cast<double>(work.repeats * std::ssize(work.groups));
  const Index m = work.most_rows();
  if (m <= 128 || tiles < 2 * Gpu::current().processors) return usual;
  const auto fits = [&](Index rows) { return round_up(m, rows) <= round_up(m, usual.rows) * 21 / 20; };
  const bool suits_wide = fits(Wide::rows) && work.mean(std::mem_fn(&GemmGroup::n)) >= 2 * Wide::columns;
  // B is read in short pieces unless it is transposed, and then it pays most to read it fewer times.
  if (fits(Tall::rows) && (work.op_b == Op::none || !suits_wide)) return Tiling<T>::template of<Tall>();
  return suits_wide ? Tiling<T>::template of<Wide>() : usual;
}

template <class T>
Tiling<T> choose_tiling(const Workload& work) {
  const Tiling<T> usual = general_tiling<T>(work.most_rows());
  return Gpu::current().runs_hopper_code ? for_hopper(work, usual) : usual;
}

}  // namespace sheaf::cuda
