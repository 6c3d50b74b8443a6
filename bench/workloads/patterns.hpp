// The patterns of the sparse matrices that the benchmark squares.
#pragma once

#include <string>
#include <vector>

namespace sheaf::bench {

/// Square and zero-based, with sorted rows and no duplicates.
struct Pattern {
  std::vector<int> starts;
  std::vector<int> columns;

  int rows() const { return static_cast<int>(starts.size()) - 1; }
};

Pattern five_point_stencil(int side);
Pattern twenty_seven_point_stencil(int side);

/// 2^scale nodes with 16 edges each, before duplicates merge.
Pattern uniform_graph(int scale);
Pattern rmat_graph(int scale);

/// The pattern of a square Matrix Market file in coordinate form, plain or gzipped.
Pattern read_pattern(const std::string& path);

}  // namespace sheaf::bench
