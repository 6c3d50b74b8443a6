// Matrices with few rows or few columns, which have kernels of their own.
#include "support/draws.hpp"

namespace sheaf::test {
namespace {

class BlasSlender : public testing::TestWithParam<std::string> {
 protected:
  /// Calls `shape(call, side)` to size a random call of each precision, for each short side.
  void check(auto shape) {
    Random random;
    int checked = 0;
    for (Call call : each_precision(catalogue::Form::strided)) {
      if (call.family().name != GetParam()) continue;
      for (const int side : GetParam() == "gemv" ? std::vector{1, 2, 3, 4, 5, 10, 11, 64, 65} : std::vector{1, 4, 5}) {
        for (const char op : {'N', 'T', 'C'}) {
          randomise(call, 2, 3, random);
          shape(call.set_letter("trans", op).set_letter("transA", op).set("batch_count", 1 + side % 2), side);
          ASSERT_TRUE(gives_reference_result(call.pack(side % 3), side % 2 == 0, ++checked));
        }
      }
    }
    ASSERT_GT(checked, 0);
  }

  /// More than one chunk of a reduction, and for the shortest side more than one piece of a column.
  static int length(int side) { return side == 1 ? 33'001 : 8200; }
};

TEST_P(BlasSlender, WithFewRows) {
  check([](Call& call, int side) { call.set("m", side).set("n", length(side)); });
}

TEST_P(BlasSlender, WithFewColumns) {
  check([](Call& call, int side) { call.set("m", length(side)).set("n", side); });
}

INSTANTIATE_TEST_SUITE_P(Each, BlasSlender, testing::Values("gemv", "ger", "geam", "dgmm"),
                         [](const auto& each) { return each.param; });

}  // namespace
}  // namespace sheaf::test
