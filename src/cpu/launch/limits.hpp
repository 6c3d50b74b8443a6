// What the host allows a program's own kernels. They are the limits of AMD's data-centre GPUs, so that a launch which
// would fail there fails here.
#pragma once

#include <sheaf/cpu_kernels.h>

#include <array>
#include <atomic>

namespace sheaf::cpu {

inline constexpr int max_block_threads = kernel::max_block_threads;
inline constexpr int max_processor_threads = 2048;
inline constexpr int max_warp_size = 64;
inline constexpr int min_warp_size = 32;
inline constexpr std::array<int, 3> block_limits{1024, 1024, 1024};
inline constexpr std::array<int, 3> grid_limits{2147483647, 65536, 65536};
inline constexpr int block_registers = 65536;

/// That of the program's kernels.
inline std::atomic<int> warp_size = max_warp_size;

}  // namespace sheaf::cpu
