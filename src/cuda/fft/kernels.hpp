// The GPU's Fourier transforms.
#pragma once

#include "core/problems/fft.hpp"

namespace sheaf::cuda {

template <class T>
void run(const PrepareFft<T>& problem, Stream stream);
template <class T>
void run(const Fft<T>& problem, Stream stream);
template <class T>
void run(const RaggedFft<T>& problem, Stream stream);

}  // namespace sheaf::cuda
