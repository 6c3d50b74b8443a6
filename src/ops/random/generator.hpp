// A generator of random numbers: its settings, its place in the stream of numbers, and the memory that it keeps.
#pragma once

#include "runtime/context.hpp"
#include "runtime/lasting_block.hpp"

namespace sheaf::random {

/// Whose memory it writes, and for the host's, whether it takes its turn on the stream.
enum class Place { device, host_in_order, host_at_once };

class Generator {
 public:
  Generator(Engine engine, Place place);

  Engine engine() const { return source_.engine; }
  Place place() const { return place_; }

  void set_stream(Stream stream);

  // These start the numbers again, except that Sobol's ignore the seed.
  void set_seed(std::uint64_t seed);
  void set_offset(std::uint64_t offset);
  void set_dimensions(unsigned dimensions);
  void restart() { is_prepared_ = false; }

  /// Does beforehand what the first call after a restart would.
  void prepare();

  template <class Distribution>
  void generate(const Distribution& distribution, typename Distribution::Value* out, std::size_t count);
  void generate_poisson(double mean, unsigned* out, std::size_t count);

 private:
  /// Returns the count.
  Index check_output(const void* out, std::size_t count, Index value_bytes) const;

  template <class Distribution>
  void draw_from_lanes(const Distribution& distribution, typename Distribution::Value* out, Index count);
  template <class Distribution>
  void queue(const Draws<Distribution>& problem) const;

  Place place_;
  const Backend& backend_;  ///< That of the kernels and the blocks. The stream is always the process's back end's.
  Stream stream_ = nullptr;
  std::uint64_t offset_ = 0;
  bool is_prepared_ = false;
  RandomSource source_;
  runtime::LastingBlock state_;  ///< The lanes, or Sobol's directions.
  double poisson_mean_ = 0;
  Tabulated poisson_{};
  runtime::LastingBlock poisson_block_;
};

}  // namespace sheaf::random
