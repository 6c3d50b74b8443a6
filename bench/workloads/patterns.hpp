// The patterns of the sparse matrices that the benchmark uses.
#pragma once

#include <functional>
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
Pattern seven_point_stencil(int side);
Pattern twenty_seven_point_stencil(int side);

/// 2^scale nodes, or `factor` times as many, with 16 edges each, before duplicates merge.
Pattern uniform_graph(int scale, int factor = 1);
Pattern rmat_graph(int scale);

Pattern with_diagonal(const Pattern& pattern);

/// It is made only if its case is wanted.
struct NamedPattern {
  std::string name;
  std::function<Pattern()> make;
};

/// Those of square Matrix Market files.
std::vector<NamedPattern> file_patterns(const std::vector<std::string>& paths);

}  // namespace sheaf::bench
