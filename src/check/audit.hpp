// Checked mode's rules. Each library describes the operands of a call to an Audit, before the call does anything.
#pragma once

#include "check/overlaps.hpp"
#include "core/backend.hpp"
#include "core/error.hpp"

namespace sheaf::check {

class Audit {
 public:
  Audit(const Backend& backend, Stream stream) : backend_(backend), stream_(stream) {}

  /// Refuses a region that its reader cannot reach, or that leaves its block. One that is empty passes, and so does a
  /// null one, which is the routine's to judge.
  void add(Region region);

  /// The same. The host reads its scalars before the work starts, so an output may overlap those.
  void add_scalar(Region region);

  /// Refuses an output that overlaps any other of the regions.
  void finish() const { refuse_overlaps(operands_); }

  /// During a capture the contents of device memory are not those that the work will find.
  bool can_read() const { return backend_.streams.capture_status(stream_) == CaptureStatus::none; }

  /// Waits for the stream.
  template <class T>
  std::vector<T> read(const void* address, Index size) const {
    std::vector<T> values(size);
    backend_.memory.copy({.to = values.data(), .from = address, .width = values.size() * sizeof(T)}, stream_);
    backend_.streams.synchronize(stream_);
    return values;
  }

 private:
  void add_listed(Placed& operand);
  void add_strided(Placed& operand);

  const Backend& backend_;
  Stream stream_;
  std::vector<Placed> operands_;
};

/// For a call with one operand.
inline void audit(const Backend& backend, Stream stream, Region region) {
  Audit only(backend, stream);
  only.add(std::move(region));
  only.finish();
}

/// One side of a copy, and where the caller says that it is.
struct CopySide {
  const char* name;
  Reader reader;
};

/// A side that is not where it is said to be is a bad direction.
void audit_copy(const Backend& backend, const Copy& copy, CopySide to, CopySide from, Fault bad_direction);

/// `height` runs of `width` bytes.
Layout pitched(std::size_t width, std::size_t height, std::size_t pitch);

}  // namespace sheaf::check
