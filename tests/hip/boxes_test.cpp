// Copies and fills in three dimensions.
#include <numeric>

#include "support/checked.hpp"

namespace sheaf::test {
namespace {

using Bytes = std::vector<unsigned char>;

class Boxes : public testing::Test {
 protected:
  static constexpr hipExtent whole{7, 5, 4};

  Boxes() {
    ok(hipMalloc3D(&array_, whole));
    ok(hipMemset3D(array_, 200, whole));
    std::iota(source_.begin(), source_.end(), 0);
  }
  ~Boxes() override { EXPECT_EQ(hipFree(array_.ptr), hipSuccess); }

  /// The source has 6 slices of 4 rows of 6 bytes.
  hipMemcpy3DParms upload(hipPos from, hipPos to, hipExtent extent) {
    return {
        nullptr, from, make_hipPitchedPtr(source_.data(), 6, 6, 4), nullptr, to, array_, extent, hipMemcpyHostToDevice};
  }

  /// `inside` gives the bytes of a box, and all others must be as they were.
  void expect(hipPos at, hipExtent extent, auto inside) const {
    Bytes found(7 * 5 * 4);
    ok(hipDeviceSynchronize());
    ok(hipMemcpy2D(found.data(), 7, array_.ptr, array_.pitch, 7, 5 * 4, hipMemcpyDeviceToHost));
    for (std::size_t i = 0; i < found.size(); ++i) {
      const hipPos within{i % 7 - at.x, i / 7 % 5 - at.y, i / 35 - at.z};
      const bool is_inside = within.x < extent.width && within.y < extent.height && within.z < extent.depth;
      ASSERT_EQ(found[i], is_inside ? inside(within) : 200) << i;
    }
  }

  hipPitchedPtr array_{};
  Bytes source_ = Bytes(6 * 4 * 6);
};

TEST_F(Boxes, AreCopiedFromCornerToCorner) {
  EXPECT_EQ(std::pair(array_.xsize, array_.ysize), std::pair(whole.width, whole.height));
  for (const hipExtent extent : {hipExtent{4, 1, 1}, hipExtent{4, 1, 3}, hipExtent{4, 3, 3}}) {
    const hipMemcpy3DParms copy = upload({2, 1, 3}, {3, 2, 1}, extent);
    ok(hipMemcpy3D(&copy));
    expect({3, 2, 1}, extent, [](hipPos at) { return at.x + 2 + 6 * (at.y + 1) + 24 * (at.z + 3); });
  }
}

TEST_F(Boxes, AreFilledAndCopiedInAGraph) {
  const Stream stream;
  const hipMemcpy3DParms copy{nullptr, {}, array_, nullptr, {2, 0, 0}, array_, {2, 3, 2}, hipMemcpyDeviceToDevice};
  const Replay replay(stream, [&] {
    ok(hipMemset3DAsync(array_, 9, copy.extent, stream));
    ok(hipMemcpy3DAsync(&copy, stream));
  });
  expect({}, {}, [](hipPos) { return 0; });
  replay();
  expect({}, {4, 3, 2}, [](hipPos) { return 9; });
}

TEST_F(Boxes, MustFitTheirRowsAndSlices) {
  const auto status = [&](hipPos from, hipPos to, hipExtent extent) {
    const hipMemcpy3DParms copy = upload(from, to, extent);
    return hipMemcpy3D(&copy);
  };
  EXPECT_TRUE(refuses(status({3, 0, 0}, {}, {4, 1, 1}), hipErrorInvalidPitchValue, "srcPtr has a pitch of 6"));
  EXPECT_TRUE(refuses(status({}, {0, 3, 0}, {4, 3, 2}), hipErrorInvalidValue, "dstPtr has a ysize of 5"));
  EXPECT_EQ(hipMemset3D(array_, 0, {7, 6, 2}), hipErrorInvalidValue);
  EXPECT_EQ(hipMemcpy3D(nullptr), hipErrorInvalidValue);
  ok(status({}, {}, {4, 3, 0}));
  expect({}, {}, [](hipPos) { return 0; });
  hipPitchedPtr other{};
  EXPECT_EQ(hipMalloc3D(&other, {1, std::size_t{1} << 32, std::size_t{1} << 32}), hipErrorOutOfMemory);
  if (is_checked()) {
    EXPECT_EQ(status({}, {0, 0, 2}, {4, 3, 3}), hipErrorInvalidValue);
  }
}

}  // namespace
}  // namespace sheaf::test
