// The CPU's Fourier transforms.
#pragma once

#include "core/problems/fft.hpp"

namespace sheaf::cpu {

template <class T>
void run(const Fft<T>& problem);
template <class T>
void run(const RaggedFft<T>& problem);

/// The schedule of a plan is made at once, and never as a step of a stream.
template <class T>
void prepare(const PrepareFft<T>& problem);

}  // namespace sheaf::cpu
