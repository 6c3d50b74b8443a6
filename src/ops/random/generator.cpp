#include "ops/random/generator.hpp"

#include <functional>
#include <limits>

#include "check/audit.hpp"
#include "core/float_mode.hpp"
#include "ops/random/tables.hpp"

namespace sheaf::random {
namespace {

/// Runs work to its end on a stream of its own, so that it neither waits for the program's nor joins a capture.
void run_apart(const Backend& backend, const std::function<void(const runtime::Context&)>& work) {
  const runtime::RelaxedCapture relaxed(backend.streams);
  const Stream stream = backend.streams.create(false, 0);
  try {
    work({backend, stream});
    backend.streams.synchronize(stream);
  } catch (...) {
    backend.streams.destroy(stream);
    throw;
  }
  backend.streams.destroy(stream);
}

/// Copies an array to `offset` bytes into a block, and returns its address there.
template <class T>
const T* upload(const Backend& backend, const std::vector<T>& values, const runtime::LastingBlock& block,
                std::size_t offset = 0) {
  void* const to = static_cast<std::byte*>(block.data()) + offset;
  if (values.empty()) return nullptr;
  run_apart(backend, [&](const runtime::Context& context) {
    backend.memory.copy({.to = to, .from = values.data(), .width = values.size() * sizeof(T)}, context.stream);
  });
  return static_cast<const T*>(to);
}

using HostWork = std::function<void()>;

/// Queues work as a host function. A graph that captures it owns it.
void call_in_order(Streams& streams, Stream stream, HostWork work) {
  if (streams.capture_status(stream) != CaptureStatus::none) {
    const auto kept = std::make_shared<HostWork>(std::move(work));
    streams.retain(stream, kept);
    return streams.call(
        stream, [](void* function) { (*static_cast<HostWork*>(function))(); }, kept.get());
  }
  auto once = std::make_unique<HostWork>(std::move(work));
  streams.call(
      stream, [](void* function) { (*std::unique_ptr<HostWork>(static_cast<HostWork*>(function)))(); }, once.get());
  static_cast<void>(once.release());
}

}  // namespace

Generator::Generator(Engine engine, Place place)
    : place_(place), backend_(place == Place::device ? runtime::backend() : *cpu::open_backend()), source_{engine} {
  runtime::backend();  // Its settings are the CPU's too, and may be wrong.
}

void Generator::set_stream(Stream stream) {
  require(runtime::backend().streams.may_exist(stream), Fault::bad_resource, "stream is not a live stream");
  stream_ = stream;
}

void Generator::set_seed(std::uint64_t seed) {
  if (is_sobol(engine())) return;
  source_.seed = seed;
  restart();
}

void Generator::set_offset(std::uint64_t offset) {
  offset_ = offset;
  restart();
}

void Generator::set_dimensions(unsigned dimensions) {
  require(is_sobol(engine()), Fault::not_supported, "only a quasi-random generator has dimensions");
  require(dimensions >= 1 && dimensions <= most_sobol_dimensions(), Fault::bad_value, "dimensions is ", dimensions,
          ", but Sheaf has Sobol's sequence in 1 to ", most_sobol_dimensions());
  if (dimensions != source_.dimensions) state_ = {};
  source_.dimensions = dimensions;
  restart();
}

// A block that has been filled is never filled again, since queued work or a graph may still use it.
void Generator::prepare() {
  if (is_sobol(engine()) && (!state_ || state_.is_lost())) {
    const std::vector<std::uint64_t> directions = sobol_directions(source_.dimensions);
    const runtime::LastingBlock block(backend_, directions.size() * sizeof directions[0]);
    source_.directions = upload(backend_, directions, block);
    state_ = block;
  }
  if (is_prepared_) {
    return require(!state_.is_lost(), Fault::illegal_state,
                   "a reset of the device has freed the generator's state; set its seed again");
  }
  if (has_lanes(engine())) {
    const runtime::LastingBlock block(backend_, RandomLanes::count * RandomLanes::words * sizeof(std::uint32_t));
    const RandomLanes lanes{static_cast<std::uint32_t*>(block.data())};
    run_apart(backend_, [&](const runtime::Context& context) {
      context.run(SeedLanes{engine(), source_.seed, offset_, lanes});
    });
    state_ = block;
    source_.lanes = lanes;
    source_.phase = static_cast<Index>(offset_ % RandomLanes::count);
  } else if (engine() == Engine::philox) {
    source_.counter = offset_ / 4;
    source_.phase = static_cast<Index>(offset_ % 4);
  } else {
    source_.counter = offset_;
  }
  is_prepared_ = true;
}

Index Generator::check_output(const void* out, std::size_t count, Index value_bytes) const {
  require(count % source_.dimensions == 0, Fault::bad_size, "n is ", count, ", which is not a multiple of the ",
          source_.dimensions, " dimensions");
  require(count <= std::numeric_limits<std::size_t>::max() / 256, Fault::bad_value, "n is ", count,
          ", which is more than any machine holds");
  if (count == 0) return 0;
  check_pointer("output_data", out);
  require(reinterpret_cast<std::uintptr_t>(out) % value_bytes == 0, Fault::bad_pointer, "output_data is ", out,
          ", which is not aligned to ", value_bytes, " bytes");
  if (const Backend& process = runtime::backend(); process.is_checked) {
    check::audit(process, stream_,
                 {"output_data", out, value_bytes, Layout::vector(static_cast<Index>(count), 1), true,
                  place_ == Place::device ? check::Reader::device : check::Reader::host});
  }
  return static_cast<Index>(count);
}

template <class Distribution>
void Generator::queue(const Draws<Distribution>& problem) const {
  if (problem.count == 0) return;
  const auto on_host = [&backend = backend_, problem, kept = std::pair(state_, poisson_block_)] {
    const DefaultFloatMode float_mode;
    run_apart(backend, [&](const runtime::Context& context) { context.run(problem); });
  };
  if (place_ == Place::host_at_once) return on_host();
  if (const Backend& process = runtime::backend(); place_ == Place::host_in_order && !process.runs_on_host) {
    return call_in_order(process.streams, stream_, on_host);
  }
  state_.retain(stream_);
  if constexpr (std::is_same_v<Distribution, Tabulated>) poisson_block_.retain(stream_);
  runtime::Context{backend_, stream_}.run(problem);
}

/// As on ROCm, whole draws fill the part of the array that is aligned for them. The next lane then makes what comes
/// before that part, and what comes after it.
template <class Distribution>
void Generator::draw_from_lanes(const Distribution& distribution, typename Distribution::Value* out, Index count) {
  constexpr Index values = Distribution::values;
  const auto skew = static_cast<Index>(reinterpret_cast<std::uintptr_t>(out) / sizeof *out % values);
  const Index head = smaller(count, (values - skew) % values);
  if (head == 0) return queue(Draws<Distribution>{source_, distribution, out, count});
  const Index tail = (count - head) % values;
  queue(Draws<Distribution>{source_, distribution, out + head, count - head - tail});
  RandomSource next = source_;
  next.phase = (next.phase + (count - head) / values) % RandomLanes::count;
  queue(Draws<Distribution>{next, distribution, out, head});
  queue(Draws<Distribution>{next, distribution, out + count - tail, tail});
}

template <class Distribution>
void Generator::generate(const Distribution& distribution, typename Distribution::Value* out, std::size_t count) {
  require(!std::is_same_v<Distribution, RandomBits<unsigned long long>> || engine() == Engine::sobol64,
          Fault::not_supported, "only SOBOL64 gives integers of 64 bits");
  const Index size = check_output(out, count, sizeof *out);
  prepare();
  const Index draws = ceil_div(size, Distribution::values);
  if (has_lanes(engine())) {
    draw_from_lanes(distribution, out, size);
    source_.phase = (source_.phase + draws) % RandomLanes::count;
    return;
  }
  queue(Draws<Distribution>{source_, distribution, out, size});
  if (engine() == Engine::philox) {
    const Index words = source_.phase + draws * Distribution::words;
    source_.counter += words / 4;
    source_.phase = words % 4;
  } else {
    source_.counter += size / source_.dimensions;
  }
}

void Generator::generate_poisson(double mean, unsigned* out, std::size_t count) {
  require(mean > 0 && mean <= largest_poisson_mean, Fault::bad_value, "lambda is ", mean,
          ", but must be above 0 and at most ", largest_poisson_mean);
  if (mean != poisson_mean_ || poisson_block_.is_lost()) {
    const Table table = poisson_table(mean, is_sobol(engine()));
    const std::size_t size = table.chances.size();
    const runtime::LastingBlock block(backend_, size * (sizeof(double) + sizeof(unsigned)));
    poisson_ = {table.least, static_cast<unsigned>(size), upload(backend_, table.chances, block),
                upload(backend_, table.aliases, block, size * sizeof(double))};
    poisson_block_ = block;
    poisson_mean_ = mean;
  }
  generate(poisson_, out, count);
}

// NOLINTBEGIN(bugprone-macro-parentheses): it is a type.
#define SHEAF_INSTANTIATE(Distribution) \
  template void Generator::generate(const Distribution&, Distribution::Value*, std::size_t);
// NOLINTEND(bugprone-macro-parentheses)
SHEAF_EACH_DISTRIBUTION(SHEAF_INSTANTIATE)

}  // namespace sheaf::random
