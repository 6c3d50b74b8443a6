// The schedule of a grouped product.
#pragma once

#include <algorithm>
#include <vector>

#include "core/problems/gemm.hpp"

namespace sheaf::cuda {

/// Cuts groups into tiles of at most `height` by `width`, each itself a group. A GPU starts blocks in order, so the
/// deepest go first and the last wave is short; a group's tiles stay together, to share its operands in the cache.
inline std::vector<GemmGroup> list_tiles(const GroupedPlan& plan, Index height, Index width) {
  std::vector<GemmGroup> groups = plan.groups;
  std::ranges::stable_sort(groups, std::greater{}, &GemmGroup::k);
  std::vector<GemmGroup> tiles;
  for (const GemmGroup& group : groups) {
    for (Index left = 0; left < group.n; left += width) {
      for (Index top = 0; top < group.m; top += height) {
        GemmGroup& tile = tiles.emplace_back(group);
        tile.m = std::min(height, group.m - top);
        tile.n = std::min(width, group.n - left);
        tile.offset_a += plan.op_a == Op::none ? top : top * group.lda;
        tile.offset_b += plan.op_b == Op::none ? left * group.ldb : left;
        tile.offset_c += top + left * group.ldc;
      }
    }
  }
  return tiles;
}

}  // namespace sheaf::cuda
