// CUB's segmented reduction, with the offsets computed, so that it reads nothing but the data.
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include <cub/device/device_segmented_reduce.cuh>

#include "peers/cuda.hpp"

namespace sheaf::bench {
namespace {

struct Magnitude {
  __host__ __device__ float operator()(float value) const { return fabsf(value); }
};

struct Times {
  int factor;
  __host__ __device__ int operator()(int value) const { return value * factor; }
};

Contestants sums(const Sums& x) {
  const auto reduce = [x](void* storage, std::size_t& bytes) {
    const auto offsets = thrust::make_transform_iterator(thrust::make_counting_iterator(0), Times{x.n});
    cuda_ok(cub::DeviceSegmentedReduce::Sum(storage, bytes, thrust::make_transform_iterator(x.x, Magnitude{}),
                                            x.results, x.count, offsets, offsets + 1));
  };
  std::size_t bytes = 0;
  reduce(nullptr, bytes);
  return {{"CUB segmented", [=, storage = cuda_memory(bytes)]() mutable {
             reduce(storage.get(), bytes);
             await_null_stream();
           }}};
}

const Peer<Sums> sums_float("cuda", sums);

}  // namespace
}  // namespace sheaf::bench
