// The atomic functions, and the intrinsics of integers, reals and halves.
#include <hip/hip_fp16.h>

#include <cmath>

#include "support.hpp"

namespace sheaf::test {
namespace {

struct Totals {
  int sum, difference, least, bits;
  unsigned up, down, swapped, by_cas;
  unsigned long long wide;
  float single, greatest;
  double twice;
  __half small;
};

__global__ void accumulate(Totals* totals) {
  const int rank = global_rank();
  atomicAdd(&totals->sum, rank);
  atomicSub(&totals->difference, 2);
  atomicMin(&totals->least, 5 - rank);
  atomicOr(&totals->bits, 1 << rank % 20);
  atomicInc(&totals->up, 6);
  atomicDec(&totals->down, 6);
  atomicAdd(&totals->wide, (1ULL << 32) * atomicExch(&totals->swapped, 1));
  atomicAdd_system(&totals->single, 0.5F);
  atomicMax(&totals->greatest, static_cast<float>(rank));
  unsafeAtomicAdd(&totals->twice, 0.25);
  if (rank % 16 != 0) return;
  atomicAdd(&totals->small, __float2half(1));
  for (unsigned seen = 0, expected = 1; seen != expected;) {
    expected = seen;
    seen = atomicCAS(&totals->by_cas, expected, expected + 3);
  }
}

TEST(Atomics, LoseNoUpdate) {
  const Device<Totals> totals(1);
  accumulate<<<200, 100>>>(totals.data());
  const Totals found = totals.read()[0];
  EXPECT_EQ(found.sum, 19999 * 10000);
  EXPECT_EQ(found.difference, -40000);
  EXPECT_EQ(found.least, -19994);
  EXPECT_EQ(found.bits, 0xfffff);
  EXPECT_EQ(found.up, 20000U % 7);
  EXPECT_EQ(found.down, 7 - 20000U % 7);
  EXPECT_EQ(found.by_cas, 3750U);
  EXPECT_EQ(found.wide, 19999ULL << 32);
  EXPECT_EQ(found.single, 10000);
  EXPECT_EQ(found.greatest, 19999);
  EXPECT_EQ(found.twice, 5000);
  EXPECT_EQ(__half2float(found.small), 1250);
}

/// What a line of a kernel computed, and what it should have.
struct Check {
  int line;
  double found, right, tolerance;
};

class Checks {
 public:
  static constexpr int most = 100;

  __device__ explicit Checks(Check* next) : next_(next) {}

  template <class Found, class Right>
  __device__ void add(int line, Found found, Right right, double tolerance = 0) {
    *next_++ = {line, static_cast<double>(found), static_cast<double>(right), tolerance};
  }

 private:
  Check* next_;
};

#define CHECK(...) checks.add(__LINE__, __VA_ARGS__)

/// The kernel's second argument is 1, which keeps the compiler from working its results out.
void run_checks(void (*kernel)(Check*, int)) {
  const Device<Check> checks(Checks::most);
  kernel<<<1, 1>>>(checks.data(), 1);
  const std::vector<Check> results = checks.read();
  EXPECT_NE(results[0].line, 0);
  for (const auto& [line, found, right, tolerance] : results) {
    EXPECT_TRUE(found == right || std::fabs(found - right) <= tolerance * std::fabs(right))
        << "line " << line << " gives " << testing::PrintToString(found) << ", not " << right;
  }
}

__global__ void check_integers(Check* out, int one) {
  Checks checks(out);
  CHECK(__popc(0xf0f1U * one), 9);
  CHECK(__popcll(~0ULL * one), 64);
  CHECK(__clz(one - 1), 32);
  CHECK(__clzll(one), 63);
  CHECK(__ffs(8 * one), 4);
  CHECK(__ffsll(one - 1LL), 0);
  CHECK(__brev(0x12345678U * one), 0x1e6a2c48);
  CHECK(__brevll(6ULL * one), 0x6000000000000000);
  CHECK(__mulhi(INT_MIN * one, 6), -3);
  CHECK(__umulhi(UINT_MAX * one, 6), 5);
  CHECK(__mul64hi(LLONG_MIN * one, 6), -3);
  CHECK(__umul64hi(ULLONG_MAX * one, 6), 5);
  CHECK(__mul24(0x1ffffff * one, 3), -3);
  CHECK(__umul24(0x1000002U * one, 3), 6);
  CHECK(__hadd(INT_MAX * one, INT_MAX - 1), INT_MAX - 1);
  CHECK(__rhadd(-3 * one, 0), -1);
  CHECK(__urhadd(UINT_MAX * one, UINT_MAX - 1), UINT_MAX);
  CHECK(__sad(-3 * one, 4, 10), 17);
  CHECK(__byte_perm(0x33221100U * one, 0x77665544, 0x1742), 0x11774422);
  CHECK(__funnelshift_l(0x80000000U * one, 1, 33), 3);
  CHECK(__funnelshift_rc(1U * one, 7, 33), 7);
  CHECK(__bitextract_u32(0xabcd * one, 4, 8), 0xbc);
  CHECK(__bitinsert_u32(0xabcd * one, 0x112, 4, 8), 0xa12d);
  CHECK(min(threadIdx.x + 3, 2 * one), 2);
  CHECK(max(-one, -2), -1);
  __builtin_nontemporal_store(7 * one, &one);
  CHECK(__builtin_nontemporal_load(&one), 7);
}

TEST(Intrinsics, OfIntegers) { run_checks(check_integers); }

__global__ void check_conversions(Check* out, int one) {
  Checks checks(out);
  const auto unit = static_cast<float>(one);
  CHECK(__float2int_rn(2.5F * unit), 2);
  CHECK(__float2int_rd(-2.5F * unit), -3);
  CHECK(__float2int_ru(2.25F * unit), 3);
  CHECK(__float2int_rz(1e20F * unit), INT_MAX);
  CHECK(__float2int_rz(NAN * unit), 0);
  CHECK(__double2uint_rn(-4.0 * one), 0);
  CHECK(__int2float_rz(16777219 * one), 16777218);
  CHECK(__int2float_rn(16777219 * one), 16777220);
  CHECK(__int2float_rd(-16777217 * one), -16777218);
  CHECK(__ll2double_ru((1LL << 60) + one), 0x1p60 + 256);
  CHECK(__double2float_rz(1e300 * one), 0x1.fffffep127);
  CHECK(__double2float_ru(1e-300 * one), 0x1p-149);
  CHECK(__float_as_int(unit), 0x3f800000);
  CHECK(__double2hiint(-2.0 * one), INT_MIN / 2);
  CHECK(__hiloint2double(0x3ff00000, -one), 1 + 0x1p-20 - 0x1p-52);
}

TEST(Intrinsics, ThatConvert) { run_checks(check_conversions); }

__global__ void check_reals(Check* out, int integer) {
  Checks checks(out);
  const double one = integer;
  const auto unit = static_cast<float>(integer);
  constexpr double close = 2e-15;
  CHECK(rsqrt(16 * one), 0.25, close);
  CHECK(rcbrtf(8 * unit), 0.5, 1e-6);
  CHECK(sinpi(1e15 + one), 0);
  CHECK(sinpi(-one / 6), -0.5, close);
  CHECK(cospi(2.5 * one), 0);
  CHECK(cospif(7 * unit), -1);
  CHECK(erfinv(0.5 * one), 0.4769362762044699, close);
  CHECK(erfinv(-1e-200 * one), -8.86226925452758e-201, close);
  CHECK(erfinv(one), INFINITY);
  CHECK(erfc(erfcinv(1e-300 * one)), 1e-300, 1e-12);
  CHECK(erfcinv(1.5 * one), -0.4769362762044699, close);
  CHECK(normcdfinv(0.975 * one), 1.959963984540054, close);
  CHECK(normcdf(-one), 0.15865525393145705, close);
  CHECK(erfcx(one), 0.427583576155807, close);
  CHECK(erfcx(10 * one), 0.05614099274382259, close);
  CHECK(norm3d(2e300 * one, 3e300, 6e300), 7e300, close);
  CHECK(rnorm4df(unit, 1, 1, 1), 0.5, 1e-6);
  CHECK(rhypot(3 * one, 4.0), 0.2, close);
  CHECK(__expf(unit) * __powf(2 * unit, 3) * __logf(2 * unit), 15.07335508, 1e-5);
  CHECK(__saturatef(1.5F * unit) + __saturatef(NAN * unit), 1);
  CHECK(__fmaf_rn(unit + 0x1p-20F, unit - 0x1p-20F, -1), -0x1p-40);
  CHECK(__fdividef(unit, 4) + __dsqrt_rn(9 * one), 3.25);
  CHECK(min(NAN * unit, 2.0F) + max(3.0, NAN * one), 5);
  float sine = 0;
  float cosine = 0;
  sincospif(unit / 2, &sine, &cosine);
  CHECK(sine - cosine, 1);
}

TEST(Intrinsics, OfReals) { run_checks(check_reals); }

__global__ void check_halves(Check* out, int one) {
  Checks checks(out);
  const __half unit = __int2half_rn(one);
  const __half large = __float2half(2048);
  const __half nan = __ushort_as_half(0x7e00);
  CHECK(__half2float(__hadd(large, unit)), 2048);
  CHECK(__half2float(large + unit + unit), 2048);
  CHECK(__half2float(__hmul(large, large)), INFINITY);
  CHECK(__half2float(__hfma(__float2half(1 + 0x1p-10F), __float2half(1 - 0x1p-10F), __hneg(unit))), -0x1p-20);
  CHECK(__half2float(__hsub_sat(unit, large)), 0);
  CHECK(__half2float(hsqrt(__hdiv(large, unit + unit))), 32);
  CHECK(__half2float(__int2half_ru(2048 + one)), 2050);
  CHECK(__half2float(__float2half_rz(-1e9F * static_cast<float>(one))), -65504);
  CHECK(__half2float(__float2half_rd(-1e-9F * static_cast<float>(one))), -0x1p-24);
  CHECK(__half2int_rd(__float2half(-1.5F)), -2);
  CHECK(__hlt(unit, large) + 2 * __hne(unit, nan) + 4 * __hgeu(unit, nan) + 8 * __hisnan(nan), 13);
  const __half2 pair = __halves2half2(unit, __float2half(3));
  CHECK(__high2float(__hfma2(pair, pair, __lowhigh2highlow(pair))), 10);
  CHECK(__low2float(pair * pair - pair + pair), 1);
  CHECK(__half22float2(__hgt2(pair, __half2half2(unit))).y, 1);
  CHECK(__half2float(__shfl(large, 0)), 2048);
}

TEST(Intrinsics, OfHalves) { run_checks(check_halves); }

}  // namespace
}  // namespace sheaf::test
