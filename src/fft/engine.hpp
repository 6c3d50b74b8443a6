// Another library's plan for one shape, behind one interface.
#pragma once

#include <memory>

#include "core/backend.hpp"
#include "fft/shape.hpp"

namespace sheaf::fft {

struct Execution {
  void* in;
  void* out;
  int sign;  ///< Of the exponent.
  Stream stream;
  void* work_area;  ///< The caller's, or null.

  bool is_in_place() const { return in == out; }
};

/// Sees a checked shape with at least one member, and executions that suit it. Any thread may call it.
class Engine : public std::enable_shared_from_this<Engine> {
 public:
  virtual ~Engine() = default;

  virtual std::size_t work_bytes() const = 0;
  /// A graph that captures the work keeps the engine alive.
  virtual void queue(const Execution& execution) = 0;
};

std::shared_ptr<Engine> plan_with_fftw(const Backend& backend, const Shape& shape);
std::shared_ptr<Engine> plan_with_cufft(const Backend& backend, const Shape& shape, bool owns_work_area);

}  // namespace sheaf::fft
