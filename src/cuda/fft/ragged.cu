// Launches the ragged FFT.
#include "cuda/fft/kernels.hpp"
#include "cuda/fft/ragged_kernels.cuh"

namespace sheaf::cuda {
namespace {

/// Calls `start` with the shape of a launch over rows whose slots are scratch memory, and with that memory.
template <class T, class Start>
void with_slots_in_memory(Index rows, Index slots, Stream stream, Start start) {
  constexpr Index most_bytes = Index{64} << 20;
  const Index affordable = larger(most_bytes / (slots * Index{sizeof(Complex<T>)}), 1);
  const Index blocks = std::min({rows, affordable, Index{Gpu::current().processors}});
  const auto memory = scratch<Complex<T>>(stream, blocks * slots);
  start(Launch{blocks, resident_fft_threads, stream}, SlotsInMemory<T>{memory.data(), slots, rows});
}

template <class T>
void run_schedule(const RaggedFft<T>& problem, RowPadding padding, const RaggedSchedule<T>& schedule, Stream stream) {
  RaggedWork<T> work{problem.in,      problem.out,        padding, problem.fields, problem.is_inverse,
                     schedule.tables, schedule.latitudes, {}};
  bool has_sibling = false;
  for (const FftLaunch& part : schedule.launches) {
    Index blocks = 0;
    for (int index = 0; const auto& [first_latitude, latitudes, rows] : part.spans) {
      blocks += latitudes * ceil_div(problem.fields, rows);
      work.spans[index++] = {blocks, first_latitude, rows};
    }
    if (part.is_shared) {
      launch(fft_in_shared<T>, {blocks, part.threads, stream, part.slots * sizeof(Complex<T>), has_sibling}, work);
      has_sibling = true;
    } else {
      with_slots_in_memory<T>(blocks, part.slots, stream, [&](const Launch& shape, const SlotsInMemory<T>& slots) {
        launch(fft_in_memory<T>, shape, work, slots);
      });
    }
  }
}

template <class T>
std::shared_ptr<const RaggedSchedule<T>> schedule_of(const RaggedFftPlan& plan) {
  Gpu& gpu = Gpu::current();
  return plan.schedule(gpu.serial, [&] { return make_schedule<T>(plan, gpu, fft_table<T>(gpu.has_fast_fp64)); });
}

}  // namespace

template <class T>
void make_filters(const FftTables<T>& tables, const FftRecipe* recipes, Index count, Index slots, Stream stream) {
  with_slots_in_memory<T>(count, slots, stream, [&](const Launch& shape, const SlotsInMemory<T>& memory) {
    launch(fft_make_filters<T>, shape, tables, recipes, memory);
  });
}

template <class T>
void prepare(const RaggedFftPlan& plan) {
  schedule_of<T>(plan);
}

template <class T>
void run_padded(const RaggedFft<T>& problem, RowPadding padding, Stream stream) {
  const auto schedule = schedule_of<T>(*problem.plan);
  if (cudaGraph_t graph = capture_of(stream)) give_to_graph(graph, schedule);
  run_schedule(problem, padding, *schedule, stream);
}

template <class T>
void run(const RaggedFft<T>& problem, Stream stream) {
  run_padded(problem, {}, stream);
}

#define INSTANTIATE(T)                                                                     \
  template void make_filters(const FftTables<T>&, const FftRecipe*, Index, Index, Stream); \
  template void prepare<T>(const RaggedFftPlan&);                                          \
  template void run_padded(const RaggedFft<T>&, RowPadding, Stream);                       \
  template void run(const RaggedFft<T>&, Stream);
INSTANTIATE(float)
INSTANTIATE(double)

}  // namespace sheaf::cuda
