// What hipFFT's entry points forward to.
#pragma once

#include <hipfft/hipfft.h>

#include "abi/hipfft/shapes.hpp"
#include "abi/status.hpp"

namespace sheaf::abi {

void create_plan(hipfftHandle* plan);
void destroy_plan(hipfftHandle plan);
void make_plan(hipfftHandle plan, const FftShape& shape, std::size_t* work_bytes);
void measure_plan(const FftShape& shape, std::size_t* work_bytes);
void plan_size(hipfftHandle plan, std::size_t* work_bytes);
void set_scale(hipfftHandle plan, double scale);
void set_work_area_ownership(hipfftHandle plan, int owned);
void set_work_area(hipfftHandle plan, void* area);
void set_plan_stream(hipfftHandle plan, hipStream_t stream);
void execute(hipfftHandle plan, hipfftType type, void* in, void* out, int direction);
void fft_version(int* version);
void fft_property(hipfftLibraryPropertyType type, int* value);

}  // namespace sheaf::abi
