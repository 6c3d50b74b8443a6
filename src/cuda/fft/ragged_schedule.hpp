// What the GPU keeps with the plan of a ragged FFT. It serves both directions, and any number of fields.
#pragma once

#include <memory>
#include <vector>

#include "core/fft_plans.hpp"
#include "cuda/device/device.hpp"
#include "cuda/fft/recipe.hpp"
#include "cuda/tuning/fft_tables.hpp"

namespace sheaf::cuda {

struct alignas(16) FftLatitude {
  FftRecipe recipe;
  Index offset;
  Index pitch;
};

/// The latitudes that have one size of block, and one kind of memory for their slots.
struct FftLaunch {
  struct Span {
    int first_latitude;
    int latitudes;
    int rows;  ///< That a block takes.
  };

  int threads;
  bool is_shared;
  Index slots = 0;  ///< The most that a block needs.
  std::vector<Span> spans = {};
};

template <class T>
struct RaggedSchedule {
  std::vector<FftLaunch> launches;  ///< The longest blocks come first.
  FftTables<T> tables;
  const FftLatitude* latitudes;
  std::vector<std::shared_ptr<void>> memory;
};

/// It is ready on return, and no stream of the program is used.
template <class T>
RaggedSchedule<T> make_schedule(const RaggedFftPlan& plan, Gpu& gpu, const FftTable& table);

/// Queues the filling of the filters for `count` recipes in device memory, none of which needs more than `slots`.
template <class T>
void make_filters(const FftTables<T>& tables, const FftRecipe* recipes, Index count, Index slots, Stream stream);

}  // namespace sheaf::cuda
