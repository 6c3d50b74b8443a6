// What a plan transforms, and where the elements lie.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "core/base.hpp"

namespace sheaf::fft {

enum class Domain { complex, real_to_complex, complex_to_real };

struct Kind {
  Domain domain;
  bool is_double;

  bool operator==(const Kind&) const = default;

  /// The number of reals in an element of each side.
  Index in_width() const { return domain == Domain::real_to_complex ? 1 : 2; }
  Index out_width() const { return domain == Domain::complex_to_real ? 1 : 2; }
  Index real_bytes() const { return is_double ? sizeof(double) : sizeof(float); }
};

/// Element (x, y, z) of member b is at b distance + ((x extents[1] + y) extents[2] + z) stride.
struct Embedding {
  std::vector<Index> extents;
  Index stride;
  Index distance;
};

/// One dimension of the data. Its steps count the elements of each side.
struct Axis {
  Index size;
  Index in_step;
  Index out_step;
};

struct Shape {
  Kind kind;
  std::vector<Index> sizes;  ///< Slowest first. In a real transform they are those of the real side.
  Index batch;
  /// Both, or for packed data neither.
  std::optional<Embedding> in = std::nullopt;
  std::optional<Embedding> out = std::nullopt;

  /// The batch, and then the dimensions of a member.
  std::vector<Axis> axes(bool in_place) const;

  /// The number of elements in the last dimension of a side whose elements are `width` reals.
  Index row_length(Index width) const {
    return kind.domain != Domain::complex && width == 2 ? sizes.back() / 2 + 1 : sizes.back();
  }
};

/// Refuses a shape that no transform has. The sizes are known not to be negative.
void check(const Shape& shape);

/// Whether each row of the output starts where that row of the input does, and the two take turns in one place.
bool works_in_place(const Shape& shape);

}  // namespace sheaf::fft
