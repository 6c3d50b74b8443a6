// MKL's Fourier transform: a descriptor for each latitude, each on one thread.
#include <mkl_dfti.h>

#include <memory>
#include <stdexcept>

#include "peers/loops.hpp"

namespace sheaf::bench {
namespace {

void dfti_ok(MKL_LONG status) {
  if (status != DFTI_NO_ERROR) throw std::runtime_error(DftiErrorMessage(status));
}

template <class T>
std::shared_ptr<DFTI_DESCRIPTOR> describe(MKL_LONG length, MKL_LONG fields, bool is_inverse) {
  DFTI_DESCRIPTOR_HANDLE made = nullptr;
  dfti_ok(pick<T>(DftiCreateDescriptor_s_1d, DftiCreateDescriptor_d_1d)(&made, DFTI_REAL, length));
  std::shared_ptr<DFTI_DESCRIPTOR> owner(made, [](DFTI_DESCRIPTOR_HANDLE handle) { DftiFreeDescriptor(&handle); });
  dfti_ok(DftiSetValue(made, DFTI_PLACEMENT, DFTI_NOT_INPLACE));
  dfti_ok(DftiSetValue(made, DFTI_CONJUGATE_EVEN_STORAGE, DFTI_COMPLEX_COMPLEX));
  dfti_ok(DftiSetValue(made, DFTI_NUMBER_OF_TRANSFORMS, fields));
  dfti_ok(DftiSetValue(made, is_inverse ? DFTI_OUTPUT_DISTANCE : DFTI_INPUT_DISTANCE, length + 2));
  dfti_ok(DftiSetValue(made, is_inverse ? DFTI_INPUT_DISTANCE : DFTI_OUTPUT_DISTANCE, length / 2 + 1));
  dfti_ok(DftiSetValue(made, DFTI_THREAD_LIMIT, static_cast<MKL_LONG>(1)));
  dfti_ok(DftiCommitDescriptor(made));
  return owner;
}

template <class T>
Contestants ragged(const RaggedFourier<T>& x) {
  std::vector<std::shared_ptr<DFTI_DESCRIPTOR>> descriptors;
  descriptors.reserve(x.latitudes.size());
  for (const Latitude& latitude : x.latitudes)
    descriptors.push_back(describe<T>(latitude.length, x.fields, x.is_inverse));
  const auto compute = x.is_inverse ? DftiComputeBackward : DftiComputeForward;
  // A failure shows in the check of the result.
  return parallel_loops("MKL", std::ssize(descriptors), Calls::uneven, [&x, descriptors, compute](Index i) {
    compute(descriptors[i].get(), x.in + x.latitudes[i].offset, x.out + x.latitudes[i].offset);
  });
}

const Peer<RaggedFourier<float>> ragged_float("cpu", ragged);
const Peer<RaggedFourier<double>> ragged_double("cpu", ragged);

}  // namespace
}  // namespace sheaf::bench
