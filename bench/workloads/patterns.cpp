#include "workloads/patterns.hpp"

#include <zlib.h>

#include <algorithm>
#include <array>
#include <memory>
#include <numeric>
#include <random>
#include <sstream>

namespace sheaf::bench {
namespace {

using Edges = std::vector<std::pair<int, int>>;

Pattern from_edges(int rows, Edges edges) {
  std::ranges::sort(edges);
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

/// Each edge picks a quadrant of the matrix with these percentages, then one of that, and so on.
Pattern recursive_graph(int scale, std::array<unsigned, 3> cumulative) {
  std::mt19937 engine;
  Edges edges(std::size_t{16} << scale);
  for (auto& [row, column] : edges) {
    for (int level = 0; level < scale; ++level) {
      const auto quadrant = static_cast<int>(std::ranges::upper_bound(cumulative, engine() % 100) - cumulative.begin());
      row = 2 * row + quadrant / 2;
      column = 2 * column + quadrant % 2;
    }
  }
  return from_edges(1 << scale, std::move(edges));
}

std::string read_text(const std::string& path) {
  const std::unique_ptr<gzFile_s, int (*)(gzFile)> file(gzopen(path.c_str(), "rb"), gzclose);
  std::string text;
  std::array<char, 1 << 16> buffer{};
  int size = -1;
  while (file && (size = gzread(file.get(), buffer.data(), buffer.size())) > 0) text.append(buffer.data(), size);
  if (size < 0) throw std::runtime_error(path + " cannot be read");
  return text;
}

}  // namespace

Pattern five_point_stencil(int side) { return stencil({side, side, 1}, 1); }
Pattern twenty_seven_point_stencil(int side) { return stencil({side, side, side}, 3); }
Pattern uniform_graph(int scale) { return recursive_graph(scale, {25, 50, 75}); }
Pattern rmat_graph(int scale) { return recursive_graph(scale, {57, 76, 95}); }  // Graph500's weights

Pattern read_pattern(const std::string& path) {
  std::istringstream text(read_text(path));
  std::string line;
  int number = 0;
  const auto require = [&](bool condition, const char* complaint) {
    if (!condition) throw std::runtime_error(path + ", line " + std::to_string(number) + ": " + complaint);
  };
  const auto next_line = [&](const char* skipped) {
    while (std::getline(text, line)) {
      ++number;
      const std::size_t first = line.find_first_not_of(" \t\r");
      if (first != std::string::npos && !std::string_view(line).substr(first).starts_with(skipped)) return true;
    }
    return false;
  };

  next_line("\n");
  std::ranges::transform(line, line.begin(),
                         [](unsigned char letter) { return static_cast<char>(std::tolower(letter)); });
  const auto says = [&](const char* word) { return line.find(word) != std::string::npos; };
  require(says("%%matrixmarket") && says("coordinate"), "this is not a Matrix Market file in coordinate form");
  require(line.find('\r') >= line.size() - 1, "the lines end in a carriage return alone");
  const bool mirrored = says("symmetric") || says("hermitian");

  int rows = 0;
  int columns = 0;
  int entries = 0;
  require(next_line("%") && std::istringstream(line) >> rows >> columns >> entries, "three sizes were expected");
  require(rows == columns && rows > 0 && entries > 0, "the matrix must be square, and have entries");
  Edges edges;
  for (int entry = 0; entry < entries; ++entry) {
    int row = 0;
    int column = 0;
    require(next_line("%"), "the file ends before its last entry");
    require(std::istringstream(line) >> row >> column && std::min(row, column) >= 1 && std::max(row, column) <= rows,
            "a row and a column inside the matrix were expected");
    edges.emplace_back(row - 1, column - 1);
    if (mirrored) edges.emplace_back(column - 1, row - 1);
  }
  require(!next_line("%"), "there are more entries than the file declares");
  return from_edges(rows, std::move(edges));
}

}  // namespace sheaf::bench
