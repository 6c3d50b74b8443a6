// The pools that stream-ordered memory comes from.
#pragma once

#include <cstddef>
#include <cstdint>

namespace sheaf {

using Pool = struct PoolObject*;

/// The values are HIP's, which are CUDA's too. The first three are switches, and the others count bytes.
enum class PoolAttribute {
  follows_events = 1,
  reuses_finished,
  adds_dependencies,
  release_threshold,
  reserved,
  most_reserved,
  used,
  most_used,
};

/// Likewise.
enum class Access { none = 0, read = 1, read_write = 3 };

class Pools {
 public:
  virtual ~Pools() = default;

  /// A limit of 0 is none.
  virtual Pool create(int device, std::size_t limit) = 0;
  /// Its blocks stay valid until they are freed.
  virtual void destroy(Pool pool) = 0;
  virtual Pool default_of(int device) = 0;
  /// The one that an allocation takes if it names none.
  virtual Pool current_of(int device) = 0;
  virtual void make_current(int device, Pool pool) = 0;

  virtual std::uint64_t get(Pool pool, PoolAttribute attribute) = 0;
  virtual void set(Pool pool, PoolAttribute attribute, std::uint64_t value) = 0;
  virtual void trim(Pool pool, std::size_t kept_bytes) = 0;
  virtual Access access(Pool pool, int device) = 0;
  virtual void set_access(Pool pool, int device, Access access) = 0;
};

}  // namespace sheaf
