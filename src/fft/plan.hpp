// What a hipfftHandle holds.
#pragma once

#include <memory>
#include <optional>

#include "fft/engine.hpp"

namespace sheaf::fft {

class Plan {
 public:
  /// Replaces the shape, if there was one.
  void make(const Shape& shape);

  std::size_t work_bytes() const { return engine_ != nullptr ? engine_->work_bytes() : 0; }

  /// `kind` is what the caller takes the data to be.
  void execute(Kind kind, void* in, void* out, int sign) const;

  // These two are read when the plan is made, and the others by each execution.
  double scale = 1;
  bool owns_work_area = true;
  Stream stream = nullptr;
  void* work_area = nullptr;

 private:
  std::optional<Shape> shape_;
  std::shared_ptr<Engine> engine_;  ///< Null for an empty batch.
  double scale_ = 1;
};

}  // namespace sheaf::fft
