// hipFFT and HICFFT, for arrays of reals in either precision.
#pragma once

#include <hipfft/hipfft.h>
#include <sheaf/hicfft.h>

#include "support/device.hpp"

namespace sheaf::test {

using Plan = Owned<hipfftHandle, hipfftCreate, hipfftDestroy>;

enum class Domain { complex, from_real, to_real };

template <class T>
auto* as_complex(T* reals) {
  return reinterpret_cast<std::conditional_t<std::is_same_v<T, float>, hipComplex, hipDoubleComplex>*>(reals);
}

template <class T>
hipfftType type_of(Domain domain) {
  if (domain == Domain::from_real) return pick<T>(HIPFFT_R2C, HIPFFT_D2Z);
  return domain == Domain::to_real ? pick<T>(HIPFFT_C2R, HIPFFT_Z2D) : pick<T>(HIPFFT_C2C, HIPFFT_Z2Z);
}

template <class T>
hipfftResult execute(hipfftHandle plan, Domain domain, T* in, T* out, int sign = HIPFFT_FORWARD) {
  if (domain == Domain::from_real) return pick<T>(hipfftExecR2C, hipfftExecD2Z)(plan, in, as_complex(out));
  if (domain == Domain::to_real) return pick<T>(hipfftExecC2R, hipfftExecZ2D)(plan, as_complex(in), out);
  return pick<T>(hipfftExecC2C, hipfftExecZ2Z)(plan, as_complex(in), as_complex(out), sign);
}

inline int reals_of_modes(int length) { return 2 * (length / 2 + 1); }

/// The arguments of a HICFFT call, apart from its data.
struct Grid {
  int fields = 1;
  std::vector<int> lengths{};
  std::vector<Index> offsets{0};
  int resolution = 1;

  void add(int length, int padding = 0) {
    lengths.push_back(length);
    offsets.push_back(offsets.back() + reals_of_modes(length) + padding);
  }

  int count() const { return static_cast<int>(lengths.size()); }
  Index reals() const { return fields * offsets.back(); }

  Index row(int latitude, int field) const {
    return fields * offsets[latitude] + field * (offsets[latitude + 1] - offsets[latitude]);
  }

  template <class T>
  void transform(Domain domain, T* in, T* out) const {
    if (domain == Domain::from_real) {
      pick<T>(execute_dir_fft_float, execute_dir_fft_double)(in, as_complex(out), resolution, fields, lengths.data(),
                                                             offsets.data(), count(), nullptr);
    } else {
      pick<T>(execute_inv_fft_float, execute_inv_fft_double)(as_complex(in), out, resolution, fields, lengths.data(),
                                                             offsets.data(), count(), nullptr);
    }
  }
};

}  // namespace sheaf::test
