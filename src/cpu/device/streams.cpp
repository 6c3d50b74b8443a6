// Work runs when it is submitted, unless its stream is being captured or waits for a host function. A graph is the list
// of the captured steps in the order of their submission, which respects every dependency between streams.
//
// Nothing waits under the lock, and no step is destroyed under it, since one may own memory whose release waits.
#include <pthread.h>

#include <algorithm>
#include <chrono>
#include <memory>
#include <mutex>
#include <optional>
#include <tuple>
#include <unordered_set>
#include <vector>

#include "core/float_mode.hpp"
#include "core/fork_safe_mutex.hpp"
#include "cpu/device/capture.hpp"
#include "cpu/device/device.hpp"
#include "cpu/device/registry.hpp"
#include "cpu/device/stream_queues.hpp"

namespace sheaf::cpu {
namespace {

using Clock = std::chrono::steady_clock;
using queues::Lane;

thread_local CaptureMode thread_mode = CaptureMode::global;
thread_local Stream own_stream = nullptr;  // What hipStreamPerThread stands for.

void end_own_stream(void* /*value of the key*/);

bool any_stream_is_capturing() { return Capture::open.load(std::memory_order_relaxed) > 0; }

struct StreamState {
  bool blocking = true;
  std::shared_ptr<Capture> capture;
};

struct EventState {
  bool timed;
  std::optional<Clock::time_point> time;
  std::weak_ptr<Capture> capture;  ///< The capture in which it was last recorded.
  queues::Ticket ticket;           ///< If it was recorded behind queued work, which then decides its time.
};

struct GraphState {
  std::vector<Step> steps;
  std::unordered_set<Node> nodes;
};

/// A graph as one step.
Step joined(const std::vector<Step>& steps) {
  const bool calls_host = std::ranges::count(steps, Step::Kind::host_function, &Step::kind) > 0;
  const auto run = [all = std::make_shared<const std::vector<Step>>(steps)] {
    for (const Step& step : *all) step.task();
  };
  return {run, calls_host ? Step::Kind::host_function : Step::Kind::kernel};
}

class StreamTable final : public Streams {
 public:
  Stream create(bool blocking, int /*priority*/) override {
    const std::scoped_lock lock(mutex_);
    return streams_.add({blocking, nullptr});
  }

  void destroy(Stream stream) override {
    StreamState state;
    const std::scoped_lock lock(mutex_);
    state = streams_.remove(stream);
    if (state.capture != nullptr && state.capture->origin() == stream) close(state.capture);
  }

  bool may_exist(Stream stream) override {
    const std::scoped_lock lock(mutex_);
    return is_null(stream) || streams_.find(named(stream)) != nullptr;
  }

  bool is_blocking(Stream stream) override {
    const std::scoped_lock lock(mutex_);
    return is_null(stream) || streams_.at(named(stream)).blocking;
  }

  // There is one priority, and one device.
  Priorities priorities() override { return {0, 0}; }
  int priority(Stream stream) override { return zero_if_live(stream); }
  int device_of(Stream stream) override { return zero_if_live(stream); }

  bool is_idle(Stream stream) override { return queues::is_idle(to_wait_for(stream)); }
  void synchronize(Stream stream) override { queues::synchronize(to_wait_for(stream)); }

  void call(Stream stream, void (*function)(void*), void* argument) override {
    const auto task = [=] {
      const DefaultFloatMode float_mode;  // What it changes must not reach a graph's next kernel.
      function(argument);
    };
    submit_step(stream, {task, Step::Kind::host_function});
  }

  Event create_event(bool timed, bool /*sleeping_wait*/) override {
    const std::scoped_lock lock(mutex_);
    return events_.add({timed, std::nullopt, {}, nullptr});
  }

  void destroy(Event event) override {
    const std::scoped_lock lock(mutex_);
    events_.remove(event);
  }

  void record(Event event, Stream stream) override {
    const std::scoped_lock lock(mutex_);
    EventState& state = events_.at(event);
    state.capture = capture_of(stream);
    const bool is_captured = !state.capture.expired();
    state.ticket = is_captured ? nullptr : queues::mark(lane_of(stream));
    state.time = is_captured ? std::nullopt : std::optional(Clock::now());
  }

  /// Waiting for an event of a capture is how another stream joins it.
  void wait(Stream stream, Event event) override {
    const std::scoped_lock lock(mutex_);
    const EventState& state = events_.at(event);
    const auto theirs = state.capture.lock();
    const auto ours = capture_of(stream);
    if (state.ticket != nullptr) queues::mark(lane_of(stream), state.ticket);
    if (theirs == nullptr || theirs == ours) return;
    if (is_null(stream)) theirs->invalidate(Fault::capture_implicit, "the null stream cannot join a capture");
    if (ours != nullptr) ours->invalidate(Fault::capture_merge, "the event is another capture's");
    streams_.at(named(stream)).capture = theirs;
  }

  bool has_happened(Event event) override {
    const queues::Ticket ticket = to_wait_for(event);
    if (ticket != nullptr && !queues::finish_time(ticket)) return false;
    queues::synchronize(ticket);
    return true;
  }

  void synchronize(Event event) override { queues::synchronize(to_wait_for(event)); }

  float milliseconds(Event start, Event stop) override {
    const std::scoped_lock lock(mutex_);
    return std::chrono::duration<float, std::milli>(time_of("stop", stop) - time_of("start", start)).count();
  }

  void begin_capture(Stream stream, CaptureMode /*mode*/) override {
    const std::scoped_lock lock(mutex_);
    StreamState& state = streams_.at(named(stream));
    require(state.capture == nullptr, Fault::illegal_state, "the stream is being captured already");
    state.capture = std::make_shared<Capture>(named(stream));
  }

  Graph end_capture(Stream stream) override {
    std::shared_ptr<Capture> capture;
    GraphState graph;
    const std::scoped_lock lock(mutex_);
    capture = is_null(stream) ? nullptr : streams_.at(named(stream)).capture;
    require(capture != nullptr, Fault::illegal_state, "the stream is not being captured");
    if (capture->origin() != named(stream)) {
      capture->invalidate(Fault::capture_unmatched, "the capture began on another stream");
    }
    close(capture);
    graph.steps = capture->finish();
    const Graph handle = graphs_.add({});
    graphs_.at(handle) = std::move(graph);
    return handle;
  }

  CaptureStatus capture_status(Stream stream) override {
    if (!any_stream_is_capturing() || is_null(stream)) return CaptureStatus::none;
    const std::scoped_lock lock(mutex_);
    const StreamState* state = streams_.find(named(stream));
    if (state == nullptr || state->capture == nullptr) return CaptureStatus::none;
    return state->capture->status();
  }

  unsigned long long capture_id(Stream stream) override {
    const std::scoped_lock lock(mutex_);
    const auto capture = capture_of(stream);
    return capture != nullptr ? capture->id() : 0;
  }

  CaptureMode exchange_capture_mode(CaptureMode mode) override { return std::exchange(thread_mode, mode); }

  void retain(Stream stream, std::shared_ptr<const void> owned) override {
    if (capture_status(stream) != CaptureStatus::none) submit_step(stream, {[kept = std::move(owned)] {}});
  }

  Graph create_graph() override {
    const std::scoped_lock lock(mutex_);
    return graphs_.add({});
  }

  Node add_node(Graph graph, const std::vector<Node>& after, Graph child) override {
    const std::scoped_lock lock(mutex_);
    GraphState& state = graphs_.at(graph);
    for (Node node : after) require(state.nodes.contains(node), Fault::bad_value, "a dependency is not in the graph");
    if (child != nullptr) std::ranges::copy(graphs_.at(child).steps, std::back_inserter(state.steps));
    return *state.nodes.insert(std::bit_cast<Node>(++last_node_)).first;
  }

  void destroy(Graph graph) override {
    GraphState state;
    const std::scoped_lock lock(mutex_);
    state = graphs_.remove(graph);
  }

  Executable instantiate(Graph graph, unsigned long long /*flags*/) override {
    const std::scoped_lock lock(mutex_);
    return executables_.add(joined(graphs_.at(graph).steps));
  }

  void launch(Executable executable, Stream stream) override {
    std::unique_lock lock(mutex_);
    Step step = executables_.at(executable);
    lock.unlock();
    submit_step(stream, std::move(step));
  }

  void destroy(Executable executable) override {
    Step step;
    const std::scoped_lock lock(mutex_);
    step = executables_.remove(executable);
  }

  void submit_step(Stream stream, Step step) {
    std::unique_lock lock(mutex_);
    const bool known = is_null(stream) || streams_.find(named(stream)) != nullptr;
    if (const auto capture = known ? capture_of(stream) : nullptr) return capture->add(std::move(step));
    const Lane lane = lane_of(stream);
    lock.unlock();
    queues::submit(lane, std::move(step));
  }

  bool defers(Stream stream) {
    const std::scoped_lock lock(mutex_);
    const StreamState* state = streams_.find(key_of(stream));
    return (state != nullptr && state->capture != nullptr) || queues::is_behind(lane_of(stream));
  }

  /// The name of the stream's queue.
  static Stream key_of(Stream stream) {
    if (is_null(stream)) return nullptr;
    return std::bit_cast<std::uintptr_t>(stream) == per_thread && own_stream != nullptr ? own_stream : stream;
  }

  void destroy_all() {
    std::unique_lock lock(mutex_);
    const std::tuple removed{streams_.remove_all(), events_.remove_all(), graphs_.remove_all(),
                             executables_.remove_all()};
    lock.unlock();
  }

 private:
  static constexpr std::uintptr_t legacy = 1;
  static constexpr std::uintptr_t per_thread = 2;

  static bool is_null(Stream stream) { return std::bit_cast<std::uintptr_t>(stream) <= legacy; }

  /// The registered stream that a handle other than the null stream's stands for.
  Stream named(Stream stream) {
    if (std::bit_cast<std::uintptr_t>(stream) != per_thread) return stream;
    if (streams_.find(own_stream) != nullptr) return own_stream;
    // A key's destructor runs after those of the thread_local objects, which may still use the stream.
    static const pthread_key_t ending = [] {
      pthread_key_t key{};
      require(pthread_key_create(&key, end_own_stream) == 0, Fault::out_of_memory,
              "the process has no thread key left");
      return key;
    }();
    if (pthread_setspecific(ending, &own_stream) != 0) throw std::bad_alloc();
    return own_stream = streams_.add({});
  }

  /// A handle may outlive the stream that it names. Its work then still follows that stream's, and the null stream's.
  Lane lane_of(Stream stream) {
    const StreamState* state = streams_.find(key_of(stream));
    return {key_of(stream), state == nullptr || state->blocking};
  }

  Stream to_wait_for(Stream stream) {
    if (is_null(stream) && !any_stream_is_capturing()) return nullptr;
    const std::scoped_lock lock(mutex_);
    if (const auto capture = capture_of(stream)) {
      capture->invalidate(Fault::capture_unsupported, "a stream that is being captured cannot be waited for");
    }
    return key_of(stream);
  }

  queues::Ticket to_wait_for(Event event) {
    const std::scoped_lock lock(mutex_);
    const EventState& state = events_.at(event);
    if (const auto capture = state.capture.lock()) {
      capture->invalidate(Fault::captured_event, "the event was recorded in a capture, so it has not happened");
    }
    return state.ticket;
  }

  int zero_if_live(Stream stream) {
    const std::scoped_lock lock(mutex_);
    if (!is_null(stream)) streams_.at(named(stream));
    return 0;
  }

  /// The capture that work on this stream goes into, if any. Work on the null stream would have to wait for what
  /// blocking streams have captured, so it is an error while there is any, as on a GPU.
  std::shared_ptr<Capture> capture_of(Stream stream) {
    if (!is_null(stream)) return streams_.at(named(stream)).capture;
    for (auto& [handle, state] : streams_) {
      if (state.blocking && state.capture != nullptr) {
        state.capture->invalidate(Fault::capture_implicit,
                                  "the null stream cannot be used while a blocking stream is being captured");
      }
    }
    return nullptr;
  }

  void close(const std::shared_ptr<Capture>& capture) {
    for (auto& [handle, state] : streams_) {
      if (state.capture == capture) state.capture = nullptr;
    }
  }

  Clock::time_point time_of(const char* name, Event event) {
    const EventState& state = events_.at(event);
    require(state.timed, Fault::bad_resource, name, " was created with hipEventDisableTiming");
    require(state.time.has_value(), Fault::bad_resource, name, " has not been recorded");
    const auto time = state.ticket != nullptr ? queues::finish_time(state.ticket) : state.time;
    require(time.has_value(), Fault::not_ready, name, " has not happened yet");
    return *time;
  }

  ForkSafeMutex mutex_;
  Registry<Stream, StreamState> streams_{"stream", Fault::bad_resource};
  Registry<Event, EventState> events_{"event", Fault::bad_resource};
  Registry<Graph, GraphState> graphs_{"graph", Fault::bad_value};
  Registry<Executable, Step> executables_{"executable graph", Fault::bad_value};
  std::uintptr_t last_node_ = 0;
};

StreamTable& instance() {
  static StreamTable& streams = *new StreamTable;  // Never destroyed: static destructors may still use streams.
  return streams;
}

void end_own_stream(void* /*value of the key*/) {
  try {
    instance().destroy(std::exchange(own_stream, nullptr));
  } catch (const std::exception&) {
    // A reset of the device has destroyed it already.
  }
}

}  // namespace

Streams& streams() { return instance(); }

bool may_defer() { return any_stream_is_capturing() || queues::any_entry(); }

bool defers(Stream stream) { return instance().defers(stream); }

void submit_step(Stream stream, Step step) { instance().submit_step(stream, std::move(step)); }

void keep_for_queued_work(Stream stream, std::forward_list<std::shared_ptr<void>>& owners) noexcept {
  queues::keep_for_queued_work(StreamTable::key_of(stream), owners);
}

void finish_queued_work(Stream stream) {
  if (queues::any_entry()) queues::synchronize(StreamTable::key_of(stream));
}

void finish_queued_work() noexcept { queues::drain(); }

void destroy_all_streams() { instance().destroy_all(); }

}  // namespace sheaf::cpu
