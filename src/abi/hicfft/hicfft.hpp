// What the five HICFFT entry points forward to.
#pragma once

#include <cstdint>

#include "abi/status.hpp"
#include "core/problems/fft.hpp"

namespace sheaf::abi {

/// The arguments that decide a call's plan. The arrays are on the host, and `offsets` has one more entry than `count`.
struct RaggedShape {
  const int* lengths;
  const std::int64_t* offsets;
  int count;
};

/// Runs `problem` on the null stream with the plan for `shape`, and waits for it.
template <class T>
void hicfft(int resolution, const RaggedShape& shape, RaggedFft<T> problem);

/// Forgets the plans of one resolution.
void forget_fft_plans(int resolution);

}  // namespace sheaf::abi
