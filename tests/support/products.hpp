// Operands for GEMM tests, and the check of a result against reference BLAS.
#pragma once

#include "support/device.hpp"

namespace sheaf::test {

struct Shape {
  int m;
  int n;
  int k;
};

/// Where a matrix lies in its array.
struct Place {
  Index offset;
  int ld;
};

/// A list of products whose matrices lie in three arrays. Everything around and between the matrices is NaN, and so
/// is whatever the scalars say must not be read.
template <class T>
class Products {
 public:
  struct Layout {
    char op_a = 'N';
    char op_b = 'N';
    T alpha = 1;
    T beta = 0;
    int ld_unit = 1;  ///< Leading dimensions are the rows, plus ld_extra, rounded up to this.
    int ld_extra = 0;
    int gap = 0;   ///< Elements before each matrix.
    int lead = 0;  ///< Elements at the start of each array.
  };

  struct Member {
    Shape shape;
    Place a;
    Place b;
    Place c;
  };

  /// With `shared_lda`, A has one leading dimension for all the members, as in HICBLAS.
  Products(const Layout& chosen, const std::vector<Shape>& shapes, Random& random, bool shared_lda = false);

  /// Compares `result`, a copy of `c` after the products, element by element. The bound is that of a plain dot
  /// product; NaN and infinities must match, and everything outside the matrices must keep its bits.
  testing::AssertionResult match(const std::vector<T>& result) const;

  Layout layout;
  std::vector<Member> members;
  std::vector<T> a;
  std::vector<T> b;
  std::vector<T> c;
};

}  // namespace sheaf::test
