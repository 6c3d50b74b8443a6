// Makes the recipes of a ragged FFT, and their tables, on the host.
#pragma once

#include <map>
#include <utility>
#include <vector>

#include "cuda/fft/recipe.hpp"
#include "cuda/tuning/fft_choice.hpp"

namespace sheaf::cuda {

template <class T>
class RecipeBuilder {
 public:
  FftRecipe add(Index length, const FftChoice& choice);

  std::vector<FftPass> passes;
  std::vector<int> slots;
  std::vector<Complex<T>> roots;
  std::vector<Complex<double>> dense_roots;
  Index filter_size = 0;  ///< The device computes the filters, from the chirps.

 private:
  void add_butterflies(const FftChoice& choice);
  void add_dense_passes(const FftChoice& choice);
  void add_convolution(const FftChoice& choice);
  Index add_places(const FftFactors& factors);
  Index add_chirp(Index points);
  Index add_powers(Index order, Index count);
  Index twiddles(int radix, Index span);
  Index dense_table(int prime);

  // The tables that several lengths share.
  std::map<std::pair<int, Index>, Index> twiddles_;
  std::map<int, Index> dense_tables_;
  std::map<Index, Index> odd_roots_;
};

}  // namespace sheaf::cuda
