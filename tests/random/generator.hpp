// A rocRAND generator whose numbers come back to the host.
#pragma once

#include <hiprand/hiprand.h>

#include "support/device.hpp"

namespace sheaf::test {

using Words = std::vector<unsigned>;

inline constexpr Index lanes = 131'072;
inline constexpr auto xorwow = ROCRAND_RNG_PSEUDO_XORWOW;
inline constexpr auto mrg32 = ROCRAND_RNG_PSEUDO_MRG32K3A;
inline constexpr auto mrg31 = ROCRAND_RNG_PSEUDO_MRG31K3P;
inline constexpr auto philox = ROCRAND_RNG_PSEUDO_PHILOX4_32_10;
inline constexpr auto sobol32 = ROCRAND_RNG_QUASI_SOBOL32;
inline constexpr auto sobol64 = ROCRAND_RNG_QUASI_SOBOL64;
inline constexpr std::array every_engine{xorwow, mrg32, mrg31, philox, sobol32, sobol64};

class Generator {
 public:
  explicit Generator(rocrand_rng_type type, decltype(rocrand_create_generator) create = rocrand_create_generator) {
    ok(create(&handle_, type));
  }
  Generator(const Generator&) = delete;
  Generator& operator=(const Generator&) = delete;
  ~Generator() { EXPECT_EQ(rocrand_destroy_generator(handle_), 0); }

  operator rocrand_generator() const { return handle_; }  // NOLINT(google-explicit-constructor)

  /// Into an array that starts `skew` elements after an aligned address. Nothing around it may change.
  template <class T, class... Parameters>
  std::vector<T> skewed(Index skew, rocrand_status (*generate)(rocrand_generator, T*, size_t, Parameters...),
                        Index count, std::type_identity_t<Parameters>... parameters) const {
    constexpr Index margin = 16;
    constexpr T untouched = 77;
    const DeviceArray<T> array(std::vector<T>(count + skew + 2 * margin, untouched));
    ok(generate(handle_, array.get() + margin + skew, count, parameters...));
    EXPECT_EQ(array.host(0, margin + skew), std::vector<T>(margin + skew, untouched));
    EXPECT_EQ(array.host(margin + skew + count, margin), std::vector<T>(margin, untouched));
    return array.host(margin + skew, count);
  }

  template <class T, class... Parameters>
  std::vector<T> draw(rocrand_status (*generate)(rocrand_generator, T*, size_t, Parameters...), Index count,
                      std::type_identity_t<Parameters>... parameters) const {
    return skewed(0, generate, count, parameters...);
  }

  Words words(Index count) const { return draw(rocrand_generate, count); }

 private:
  rocrand_generator handle_ = nullptr;
};

template <class T>
std::vector<T> part(const std::vector<T>& values, Index first, Index count) {
  return {values.begin() + first, values.begin() + first + count};
}

}  // namespace sheaf::test
