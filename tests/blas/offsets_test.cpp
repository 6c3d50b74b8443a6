// Every BLAS routine, on operands whose members or columns lie further apart than 32 bits can count.
#include <deque>

#include "support/draws.hpp"
#include "support/large_offsets.hpp"

namespace sheaf::test {
namespace {

using catalogue::Form;
using harness::Operand;

class BlasOffsets : public testing::Test {
 protected:
  void SetUp() override {
    if (memory_ == nullptr) GTEST_SKIP() << "the device has no room for 32 GiB";
    ok(rocblas_set_pointer_mode(handle_, rocblas_pointer_mode_device));
  }

  /// Runs the call with each operand's `Operand::step` or `Operand::stride` set to `distance`.
  void check(Call call, int Operand::*which, Index distance) const {
    call.is_in_place = false;
    const Operands near(call, Numbers::varied, true);
    Call far = near.call;
    std::vector<const Operand*> spread;
    std::deque<DeviceArray<std::byte*>> lists;
    for (const Operand& operand : call.routine().operands) {
      if (operand.*which < 0) continue;
      spread.push_back(&operand);
      far.words[operand.*which] = distance;
      const void* data = home(operand, call);
      if (call.function().lists(operand)) data = lists.emplace_back(std::vector{home(operand, call)}).get();
      far.words[operand.data] = std::bit_cast<Word>(data);
    }
    for (const Operand* operand : spread) copy(near, far, *operand, true);
    ASSERT_EQ(call.function().call(handle_, far.words.data()), 0) << describe(far) << ": " << last_error();
    for (const Operand* operand : spread) copy(near, far, *operand, false);
    EXPECT_TRUE(is_right(near)) << ", spread out as " << describe(far);
  }

 private:
  /// The operands start a little apart, so their columns and members interleave.
  std::byte* home(const Operand& operand, const Call& call) const {
    return static_cast<std::byte*>(memory_.get()) + ((&operand - call.routine().operands.data()) << 16);
  }

  void copy(const Operands& near, const Call& far, const Operand& operand, bool outwards) const {
    const harness::Placement from = near.call.layout(operand);
    const harness::Placement to = far.layout(operand);
    const Index size = size_of(far.type(operand));
    for (Index member = 0; member < far.count(); ++member) {
      const Index first = member == 0 ? 0 : member * far.words[operand.stride];
      for (Index j = 0; j < from.columns; ++j) {
        const Index top = from.first_row(j);
        std::byte* const here = near.address(operand, member) + from.at(top, j) * size;
        std::byte* const there = home(operand, far) + (first + to.at(top, j)) * size;
        const Index bytes = (from.end_row(j) - top) * size;
        ok(hipMemcpyAsync(outwards ? there : here, outwards ? here : there, bytes, hipMemcpyDefault, nullptr));
      }
    }
  }

  std::shared_ptr<void> memory_ = large_offset_block(sizeof(Value));
  Blas handle_;
};

TEST_F(BlasOffsets, OfMembers) {
  for (const Call& call : each_precision(Form::strided)) {
    for (const Index size : {3, 40}) check(sized(call, size, size, size, 2), &Operand::stride, far_offset);
  }
}

TEST_F(BlasOffsets, OfColumnsAndElements) {
  for (const Form form : {Form::plain, Form::batched}) {
    for (const Call& call : each_precision(form)) {
      const Index size = form == Form::plain ? 40 : 3;
      check(sized(call, size, size, size), &Operand::step, far_step(size));
    }
  }
}

TEST_F(BlasOffsets, OfTheBlocksOfLargeMatrices) {
  for (Call call : one_of_each(Form::plain)) {
    const Index size = call.has("incx") ? 270 : call.has("uplo") ? 200 : 100;  // Past where each is cut up.
    call.set_letter("uplo", 'L').set_letter("transB", 'T');
    check(sized(call, size, size, size), &Operand::step, far_step(size));
  }
}

/// A and B are one vector, which is zero but for its ends.
TEST(BlasOffsetsWithoutGaps, OfProductsWithOneSideOf64Bits) {
  if (on_cpu()) GTEST_SKIP() << "it writes 8 GiB, and only the GPU's kernels count in 32 bits";
  const auto input = large_offset_block(sizeof(float));
  const auto output = large_offset_block(sizeof(float));
  if (output == nullptr) GTEST_SKIP() << "the device has no room for 16 GiB";
  auto* const x = static_cast<float*>(input.get());
  auto* const y = static_cast<float*>(output.get());
  const auto ends_of_y = [&] {
    std::array<float, 2> ends{};
    for (const int i : {0, 1}) ok(hipMemcpy(&ends[i], y + i * (far_offset - 1), sizeof(float), hipMemcpyDeviceToHost));
    return ends;
  };
  ok(hipMemset(x, 0, far_offset * sizeof(float)));
  ok(hipMemset(y, 0, far_offset * sizeof(float)));
  ok(hipMemsetD32(x, std::bit_cast<int>(2.0F), 1));
  ok(hipMemsetD32(x + far_offset - 1, std::bit_cast<int>(3.0F), 1));
  const Blas handle;
  const float one = 1;
  const float ten = 10;
  constexpr auto none = rocblas_operation_none;
  ok(rocblas_sgemm_64(handle, none, none, far_offset, 1, 1, &one, x, far_offset, x, 1, &ten, y, far_offset));
  EXPECT_EQ(ends_of_y(), (std::array<float, 2>{4, 6}));
  ok(rocblas_sgemm_64(handle, none, none, 1, far_offset, 1, &one, x, 1, x, 1, &ten, y, 1));
  EXPECT_EQ(ends_of_y(), (std::array<float, 2>{44, 66}));
  ok(rocblas_sgemm_64(handle, none, none, 1, 1, far_offset, &one, x, 1, x, far_offset, &ten, y, 1));
  EXPECT_EQ(ends_of_y(), (std::array<float, 2>{453, 66}));
  ok(rocblas_ssyrk_64(handle, rocblas_fill_lower, none, 1, far_offset, &one, x, 1, &ten, y, 1));
  EXPECT_EQ(ends_of_y(), (std::array<float, 2>{4543, 66}));
  ok(rocblas_sgeam_64(handle, none, none, far_offset, 1, &one, x, far_offset, &ten, x, far_offset, y, far_offset));
  EXPECT_EQ(ends_of_y(), (std::array<float, 2>{22, 33}));
}

/// The triangle is zero but for the element beside its last one, which is 3.
TEST(BlasOffsetsWithoutGaps, OfAPackedTriangle) {
  constexpr int n = 65'540;
  constexpr Index size = Index{n} * (n + 1) / 2;
  static_assert(size > far_offset);
  const auto memory = large_offset_block(sizeof(float));
  if (memory == nullptr) GTEST_SKIP() << "the device has no room for 8 GiB";
  auto* const a = static_cast<float*>(memory.get());
  if (!on_cpu()) ok(hipMemset(a, 0, size * sizeof(float)));
  const float three = 3;
  const float zero = 0;
  ok(hipMemcpy(a + size - 2, &three, sizeof three, hipMemcpyHostToDevice));
  const Blas handle;
  const DeviceArray<float> x(std::vector<float>(n, 1));
  const DeviceArray<float> y(n);
  ok(rocblas_stpsv(handle, rocblas_fill_lower, rocblas_operation_none, rocblas_diagonal_unit, n, a, x.get(), 1));
  EXPECT_EQ(x.host(n - 3, 3), (std::vector<float>{1, 1, -2}));
  ok(rocblas_sspmv(handle, rocblas_fill_upper, n, &three, a, x.get(), 1, &zero, y.get(), 1));
  EXPECT_EQ(y.host(n - 3, 3), (std::vector<float>{0, -18, 9}));
}

}  // namespace
}  // namespace sheaf::test
