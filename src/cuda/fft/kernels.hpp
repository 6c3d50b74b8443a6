// The GPU's Fourier transforms.
#pragma once

#include "core/problems/fft.hpp"

namespace sheaf::cuda {

/// The reals that follow each row of either side, beyond its latitude's pitch.
struct RowPadding {
  Index in = 0;
  Index out = 0;
};

/// Makes the plan's schedule for the current GPU now.
template <class T>
void prepare(const RaggedFftPlan& plan);
template <class T>
void run_padded(const RaggedFft<T>& problem, RowPadding padding, Stream stream);

template <class T>
void run(const PrepareFft<T>& problem, Stream stream);
template <class T>
void run(const Fft<T>& problem, Stream stream);
template <class T>
void run(const RaggedFft<T>& problem, Stream stream);

}  // namespace sheaf::cuda
