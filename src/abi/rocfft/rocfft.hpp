// What rocFFT's entry points forward to.
#pragma once

#include <rocfft/rocfft.h>

#include "abi/rocfft/description.hpp"
#include "abi/status.hpp"
#include "core/checks.hpp"

struct rocfft_execution_info_t {
  void* stream = nullptr;
  void* work_buffer = nullptr;
  std::size_t work_bytes = 0;
};

namespace sheaf::abi {

/// Some of its statuses name the argument that is at fault.
template <>
rocfft_status report(const char* routine) noexcept;

namespace rocfft {

template <class Object>
void create(const char* name, Object** handle) {
  pointee(name, handle) = nullptr;
  *handle = new Object;
}

/// As on ROCm, a plan that cannot be made still has a handle.
void create_plan(rocfft_plan* plan, const Shape& shape, rocfft_precision precision,
                 rocfft_plan_description description);
void destroy(rocfft_plan plan);
inline void destroy(rocfft_plan_description description) { delete description; }
inline void destroy(rocfft_execution_info info) { delete info; }

void work_size(rocfft_plan plan, std::size_t* bytes);
void print(rocfft_plan plan);
void set_work_buffer(rocfft_execution_info info, void* buffer, std::size_t bytes);
inline void set_stream(rocfft_execution_info info, void* stream) { pointee("info", info).stream = stream; }
void execute(rocfft_plan plan, void** in, void** out, rocfft_execution_info info);
void write_version(char* text, std::size_t bytes);

/// Sheaf has no kernel cache or shared tables to set up and clean up.
inline void do_nothing() {}

}  // namespace rocfft
}  // namespace sheaf::abi
