// What hipFFT's entry points forward to.
#pragma once

#include <hipfft/hipfft.h>

#include <initializer_list>

#include "abi/arguments.hpp"
#include "fft/plan.hpp"

namespace sheaf::abi {

template <>
hipfftResult report(const char* routine) noexcept;

/// The arguments of the forms that end in 1d, 2d and 3d.
fft::Shape fft_shape(std::initializer_list<Index> sizes, hipfftType type, Index batch);

/// Those of the Many forms, in either width.
template <class Int>
struct ManyTransforms {
  struct Side {
    const Int* embed;
    Int stride;
    Int distance;
  };

  int rank;
  const Int* sizes;
  Side in;
  Side out;
  hipfftType type;
  Int batch;
};

template <class Int>
fft::Shape fft_shape(const ManyTransforms<Int>& many);

void create_plan(hipfftHandle* plan);
void destroy_plan(hipfftHandle plan);
void make_plan(hipfftHandle plan, const fft::Shape& shape, std::size_t* work_bytes);
void measure_plan(const fft::Shape& shape, std::size_t* work_bytes);
void plan_size(hipfftHandle plan, std::size_t* work_bytes);
void set_scale(hipfftHandle plan, double scale);
void set_work_area_ownership(hipfftHandle plan, int owned);
void set_work_area(hipfftHandle plan, void* area);
void set_plan_stream(hipfftHandle plan, hipStream_t stream);
void execute(hipfftHandle plan, hipfftType type, void* in, void* out, int direction);
void fft_version(int* version);
void fft_property(hipfftLibraryPropertyType type, int* value);

}  // namespace sheaf::abi
