// The least work that takes each of a GPU's GEMM and level 1 kernels through all its stages, for tools as slow as
// racecheck.
#include "support/draws.hpp"
#include "support/gemm_calls.hpp"
#include "support/grouped_call.hpp"

namespace sheaf::test {
namespace {

/// The parameter is the two transposes.
class GemmTour : public testing::TestWithParam<std::string> {
 protected:
  /// A gap after each column keeps members from the kernel that copies them whole.
  template <class T>
  void check(const std::vector<Shape>& shapes, int count, int ld_extra = 1) {
    for (const Shape& shape : shapes) {
      const Products<T> products(layout<T>(ld_extra), std::vector(count, shape), random_);
      EXPECT_TRUE(products.match(multiply(products))) << shape.m << " by " << shape.n << " by " << shape.k;
    }
  }

  void check_both(const std::vector<Shape>& shapes, int count, int ld_extra = 1) {
    check<float>(shapes, count, ld_extra);
    check<double>(shapes, count, ld_extra);
  }

  /// One group goes round a ring of stages. The shallow ones only make up the number that a kernel is chosen for.
  template <class T>
  void check_grouped(Shape deep, int shallow_k, int groups) {
    std::vector shapes(groups, Shape{deep.m, deep.n, shallow_k});
    shapes.front() = deep;
    const Products<T> products(layout<T>(1), shapes, random_, true);
    EXPECT_TRUE(products.match(Grouped(products).result())) << deep.m << " rows";
  }

 private:
  template <class T>
  static typename Products<T>::Layout layout(int ld_extra) {
    return {.op_a = GetParam()[0], .op_b = GetParam()[1], .alpha = 1.5, .beta = -1, .ld_extra = ld_extra};
  }

  Random random_;
};

TEST_P(GemmTour, Thin) { check_both({{1, 1, 70}, {2, 2, 300}, {3, 2, 70}, {4, 3, 2100}}, 3); }

TEST_P(GemmTour, Elements) { check_both({{4, 3, 5}, {3, 2, 50}}, 150); }

TEST_P(GemmTour, Warps) {
  check_both({{8, 15, 60}, {15, 15, 20}, {8, 60, 20}, {39, 13, 20}, {23, 22, 19}, {23, 22, 21}}, 5);
  check_both({{15, 47, 33}, {63, 13, 20}, {31, 31, 20}, {101, 11, 10}, {11, 101, 10}, {21, 50, 11}}, 5);
}

TEST_P(GemmTour, WholeMembers) {
  check_both({{7, 13, 35}, {16, 17, 16}, {23, 33, 35}, {32, 32, 32}, {39, 33, 35}, {55, 33, 35}}, 5, 0);
}

TEST_P(GemmTour, Patches) { check_both({{2, 1, 33}, {2, 2, 5}, {9, 11, 2}, {1, 7, 16}}, 250, 0); }

TEST_P(GemmTour, Tiles) {
  for (const int m : {7, 23, 39, 47, 63, 77, 95}) {
    check_both({{m, 70, 135}}, 1);
    check_grouped<float>({m, 70, 135}, 3, 2);
    check_grouped<double>({m, 70, 135}, 3, 2);
  }
}

TEST_P(GemmTour, TallFedTiles) { check_grouped<double>({139, 17, 69}, 1, 132); }

TEST_P(GemmTour, WideFedTiles) { check_grouped<double>({190, 256, 120}, 1, 66); }

TEST_P(GemmTour, SplitTiles) { check_grouped<float>({141, 120, 135}, 41, 134); }

INSTANTIATE_TEST_SUITE_P(Each, GemmTour, testing::Values("NN", "NT", "TN", "TT"),
                         [](const auto& each) { return each.param; });

TEST(Level1Tour, EveryWidthOfLaneGroup) {
  int checked = 0;
  for (const Call& call : each_precision(catalogue::Form::strided)) {
    if (!is_level_1(call)) continue;
    for (const int n : {3, 7, 9, 15, 31, 50, 63, 127, 200, 255, 700, 2100}) {
      EXPECT_TRUE(gives_reference_result(sized(call, n, n, n, 3), true, ++checked));
    }
  }
  EXPECT_GT(checked, 0);
}

}  // namespace
}  // namespace sheaf::test
