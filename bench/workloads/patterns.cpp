#include "workloads/patterns.hpp"

#include <algorithm>
#include <array>
#include <filesystem>
#include <numeric>
#include <random>

#include "matrix_market/matrix_market.hpp"

namespace sheaf::bench {
namespace {

using Edges = std::vector<std::pair<int, int>>;

Pattern from_edges(int rows, Edges edges) {
  if (!std::ranges::is_sorted(edges)) std::ranges::sort(edges);
  edges.erase(std::unique(edges.begin(), edges.end()), edges.end());
  Pattern pattern{std::vector<int>(rows + 1U), {}};
  for (const auto& [row, column] : edges) {
    ++pattern.starts[row + 1];
    pattern.columns.push_back(column);
  }
  std::partial_sum(pattern.starts.begin(), pattern.starts.end(), pattern.starts.begin());
  return pattern;
}

/// Couples each point of a box to the neighbours that differ from it in at most `reach` coordinates.
Pattern stencil(std::array<int, 3> box, int reach) {
  Edges edges;
  const int points = box[0] * box[1] * box[2];
  for (int point = 0; point < points; ++point) {
    for (int direction = 0; direction < 27; ++direction) {
      const std::array step{direction % 3 - 1, direction / 3 % 3 - 1, direction / 9 - 1};
      const std::array to{point % box[0] + step[0], point / box[0] % box[1] + step[1],
                          point / box[0] / box[1] + step[2]};
      const bool inside = std::ranges::equal(to, box, [](int at, int side) { return at >= 0 && at < side; });
      if (inside && 3 - std::ranges::count(step, 0) <= reach) {
        edges.emplace_back(point, to[0] + box[0] * (to[1] + box[1] * to[2]));
      }
    }
  }
  return from_edges(points, std::move(edges));
}

/// Each edge picks any of `blocks` by `blocks` squares of the matrix, then a quadrant of that with these percentages,
/// then one of that, and so on.
Pattern recursive_graph(int scale, int blocks, std::array<unsigned, 3> cumulative) {
  std::mt19937 engine;
  std::mt19937 block_engine(1);
  Edges edges((std::size_t{16} << scale) * blocks);
  for (auto& [row, column] : edges) {
    row = static_cast<int>(block_engine() % blocks);
    column = static_cast<int>(block_engine() % blocks);
    for (int level = 0; level < scale; ++level) {
      const auto quadrant = static_cast<int>(std::ranges::upper_bound(cumulative, engine() % 100) - cumulative.begin());
      row = 2 * row + quadrant / 2;
      column = 2 * column + quadrant % 2;
    }
  }
  return from_edges(blocks << scale, std::move(edges));
}

Pattern read_pattern(const std::string& path) {
  const matrix_market::Matrix matrix = matrix_market::read(path);
  if (matrix.rows != matrix.columns || matrix.entries.empty()) {
    throw std::runtime_error(path + ": the matrix must be square, and have entries");
  }
  Edges edges;
  for (const matrix_market::Entry& entry : matrix.entries) edges.emplace_back(entry.row, entry.column);
  return from_edges(matrix.rows, std::move(edges));
}

}  // namespace

Pattern five_point_stencil(int side) { return stencil({side, side, 1}, 1); }
Pattern seven_point_stencil(int side) { return stencil({side, side, side}, 1); }
Pattern twenty_seven_point_stencil(int side) { return stencil({side, side, side}, 3); }
Pattern uniform_graph(int scale, int factor) { return recursive_graph(scale, factor, {25, 50, 75}); }
Pattern rmat_graph(int scale) { return recursive_graph(scale, 1, {57, 76, 95}); }  // Graph500's weights

Pattern with_diagonal(const Pattern& pattern) {
  Edges edges;
  for (int row = 0; row < pattern.rows(); ++row) {
    for (int i = pattern.starts[row]; i < pattern.starts[row + 1]; ++i) edges.emplace_back(row, pattern.columns[i]);
    edges.emplace_back(row, row);
  }
  return from_edges(pattern.rows(), std::move(edges));
}

std::vector<NamedPattern> file_patterns(const std::vector<std::string>& paths) {
  std::vector<NamedPattern> patterns;
  patterns.reserve(paths.size());
  for (const std::string& path : paths) {
    patterns.push_back({std::filesystem::path(path).filename(), [=] { return read_pattern(path); }});
  }
  return patterns;
}

}  // namespace sheaf::bench
