#include "bench/timing.hpp"

#include <dlfcn.h>
#include <sheaf/sheaf.h>

#include <algorithm>
#include <chrono>
#include <deque>

#include "core/error.hpp"

namespace sheaf::tools {
namespace {

using catalogue::Kind;

void ok(int status) {
  if (status != 0) throw std::runtime_error(sheaf_last_error());
}

/// Sheaf links no BLAS, so the system's is loaded only to verify.
void* system_routine(const std::string& symbol) {
  void* library = dlopen("liblapack.so.3", RTLD_LAZY | RTLD_LOCAL);
  void* routine = library != nullptr ? dlsym(library, symbol.c_str()) : nullptr;
  if (routine == nullptr) throw std::runtime_error(message("--verify needs the system's LAPACK: ", dlerror()));
  return routine;
}

/// A solver's time depends on its input, which it overwrites. Restoring that is not timed.
double time_with_fresh_operands(const Request& request, const harness::Operands& operands, rocblas_handle handle) {
  std::chrono::duration<double, std::micro> total{};
  for (int i = -request.cold_iterations; i < request.iterations; ++i) {
    operands.reset();
    const auto start = std::chrono::steady_clock::now();
    ok(operands.run(handle));
    ok(hipDeviceSynchronize());
    if (i >= 0) total += std::chrono::steady_clock::now() - start;
  }
  return total.count() / request.iterations;
}

}  // namespace

Timing time(const Request& request) {
  const harness::Call call = request.call();
  ok(hipSetDevice(request.device));
  rocblas_handle handle = nullptr;
  ok(rocblas_create_handle(&handle));
  const std::unique_ptr<_rocblas_handle, decltype(&rocblas_destroy_handle)> owner(handle, rocblas_destroy_handle);
  // Results stay on the device, so that a call does not wait for the one before.
  const bool on_device = std::ranges::any_of(call.routine().operands, &harness::Operand::follows_pointer_mode);
  ok(rocblas_set_pointer_mode(handle, on_device ? rocblas_pointer_mode_device : rocblas_pointer_mode_host));
  ok(rocblas_set_atomics_mode(handle, request.forbids_atomics ? rocblas_atomics_not_allowed : rocblas_atomics_allowed));
  ok(rocblas_set_math_mode(handle, static_cast<rocblas_math_mode>(request.math_mode)));
  if (request.workspace != 0) ok(rocblas_set_device_memory_size(handle, request.workspace));

  const auto make = [&](harness::Numbers numbers) {
    return harness::Operands(call, request.initialization == "rand_int" ? harness::Numbers::integers : numbers,
                             on_device, 1, request.uses_managed_memory);
  };
  Timing timing{call, 0, {}};
  if (request.verify != 0) {
    const harness::Operands operands = make(harness::Numbers::varied);
    ok(operands.run(handle));
    ok(hipDeviceSynchronize());
    timing.verdict = judge(operands, system_routine);
  }

  if (call.routine().is_judged_by_residuals) {
    timing.microseconds = time_with_fresh_operands(request, make(harness::Numbers::varied), handle);
    return timing;
  }

  // The calls take turns among several copies of the operands, if they are not to find them in the cache.
  std::deque<harness::Operands> copies;
  copies.push_back(
      make(harness::Numbers::steady));  // Before the bytes are counted, which takes long if they do not fit.
  const double wanted =
      std::max<double>(request.flush_copies, static_cast<double>(request.flush_bytes) / std::max(1.0, call.bytes()));
  const int calls = request.cold_iterations + request.iterations;
  while (static_cast<double>(copies.size()) < std::min<double>(wanted, calls))
    copies.push_back(make(harness::Numbers::steady));
  auto start = std::chrono::steady_clock::now();
  for (int i = 0; i < calls; ++i) {
    if (i == request.cold_iterations) {
      ok(hipDeviceSynchronize());
      start = std::chrono::steady_clock::now();
    }
    ok(copies[i % copies.size()].run(handle));
  }
  ok(hipDeviceSynchronize());
  timing.microseconds =
      std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count() / request.iterations;
  return timing;
}

std::string csv(const Request& request, const Timing& timing) {
  const harness::Call& call = timing.call;
  std::string names;
  std::string values;
  const auto column = [&](std::string_view name, const auto& value) {
    values += message(names.empty() ? "" : ",", value);
    names += message(names.empty() ? "" : ",", name);
  };
  if (request.logs_function) column("function", request.function);
  if (request.logs_datatype && !call.routine().type_flags.empty()) column("a_type", name_of(call.function().types[0]));
  for (const harness::Parameter& parameter : call.routine().parameters) {
    if (parameter.flag.empty() || !call.function().has(parameter)) continue;
    const std::string_view name = parameter.name;
    if (parameter.kind == Kind::scalar || parameter.kind == Kind::value) {
      const harness::Value value = call.scalar(name);
      column(name, value.imag() == 0 ? message(value.real()) : message('(', value.real(), ": ", value.imag(), ')'));
    } else if (parameter.kind == Kind::datatype || parameter.kind == Kind::compute_type) {
      if (request.logs_datatype) column(parameter.key, name_of(static_cast<Datatype>(call[name])));
    } else {
      column(parameter.key, letters_of(parameter.kind).first != 0 ? message(call.letter(name)) : message(call[name]));
    }
  }
  const bool has_flops = call.flops() > 0;
  if (has_flops) column("rocblas-Gflops", call.flops() / timing.microseconds * 1e-3);
  if (call.has("incx") || !has_flops) column("rocblas-GB/s", call.bytes() / timing.microseconds * 1e-3);
  column("us", timing.microseconds);
  if (timing.verdict) {
    const double seconds = timing.verdict->reference_seconds;
    const bool has_reference = !call.routine().is_judged_by_residuals;
    if (has_reference && has_flops) column("CPU-Gflops", call.flops() / seconds * 1e-9);
    if (has_reference) column("CPU-us", seconds * 1e6);
    column("norm_error_1", timing.verdict->relative_error);
  }
  return names + '\n' + values + '\n';
}

}  // namespace sheaf::tools
