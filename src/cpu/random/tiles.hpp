// The two halves of the work on a tile of draws: an engine fills it with words, and a distribution makes values of
// them. Both are vectorised across the draws.
#pragma once

#include "core/problems/random.hpp"

namespace sheaf::cpu {

/// The words of this many draws, and their lanes, fit L1.
inline constexpr Index tile_draws = 512;

/// Stores `words` words of each of the lanes from `first` to `first + count`, lane by lane.
void fill_from_lanes(Engine engine, RandomLanes lanes, Index first, Index count, int words, std::uint32_t* tile);

void fill_from_philox(std::uint64_t key, std::uint64_t first_block, Index blocks, std::uint32_t* tile);

/// Stores the values of whole draws.
template <class Distribution>
void convert_tile(Engine engine, const Distribution& distribution, const std::uint32_t* tile, Index draws,
                  typename Distribution::Value* out);

}  // namespace sheaf::cpu
