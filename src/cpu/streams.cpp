// Work runs when it is submitted, so a stream is only a place to hang a capture. A graph is the list of the captured
// tasks in the order of their submission, which respects every dependency between streams.
#include <chrono>
#include <memory>
#include <mutex>
#include <optional>
#include <unordered_set>
#include <vector>

#include "cpu/capture.hpp"
#include "cpu/device.hpp"
#include "cpu/registry.hpp"

namespace sheaf::cpu {
namespace {

using Clock = std::chrono::steady_clock;
using Tasks = std::shared_ptr<const std::vector<Task>>;

thread_local CaptureMode thread_mode = CaptureMode::global;

struct StreamState {
  bool blocking = true;
  std::shared_ptr<Capture> capture;
};

struct EventState {
  bool timed;
  std::optional<Clock::time_point> time;
  std::weak_ptr<Capture> capture;  ///< The capture in which it was last recorded.
};

struct GraphState {
  std::vector<Task> tasks;
  std::unordered_set<Node> nodes;
};

class HostStreams final : public Streams {
 public:
  Stream create(bool blocking, int /*priority*/) override {
    const std::scoped_lock lock(mutex_);
    return streams_.add({blocking, nullptr});
  }

  void destroy(Stream stream) override {
    const std::scoped_lock lock(mutex_);
    if (const auto capture = streams_.at(stream).capture; capture && capture->origin() == stream) close(capture);
    streams_.remove(stream);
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

  bool is_idle(Stream stream) override {
    synchronize(stream);
    return true;
  }

  void synchronize(Stream stream) override {
    if (is_null(stream) && !any_stream_is_capturing()) return;
    const std::scoped_lock lock(mutex_);
    if (const auto capture = capture_of(stream)) {
      capture->invalidate(Fault::capture_unsupported, "a stream that is being captured cannot be waited for");
    }
  }

  void call(Stream stream, void (*function)(void*), void* argument) override {
    submit(stream, [=] { function(argument); });
  }

  Event create_event(bool timed, bool /*sleeping_wait*/) override {
    const std::scoped_lock lock(mutex_);
    return events_.add({timed, std::nullopt, {}});
  }

  void destroy(Event event) override {
    const std::scoped_lock lock(mutex_);
    events_.remove(event);
  }

  void record(Event event, Stream stream) override {
    const std::scoped_lock lock(mutex_);
    EventState& state = events_.at(event);
    state.capture = capture_of(stream);
    state.time = state.capture.expired() ? std::optional(Clock::now()) : std::nullopt;
  }

  /// Waiting for an event of a capture is how another stream joins it.
  void wait(Stream stream, Event event) override {
    const std::scoped_lock lock(mutex_);
    const auto theirs = events_.at(event).capture.lock();
    const auto ours = capture_of(stream);
    if (theirs == nullptr || theirs == ours) return;
    if (is_null(stream)) theirs->invalidate(Fault::capture_implicit, "the null stream cannot join a capture");
    if (ours != nullptr) ours->invalidate(Fault::capture_merge, "the event is another capture's");
    streams_.at(named(stream)).capture = theirs;
  }

  bool has_happened(Event event) override {
    synchronize(event);
    return true;
  }

  void synchronize(Event event) override {
    const std::scoped_lock lock(mutex_);
    if (const auto capture = events_.at(event).capture.lock()) {
      capture->invalidate(Fault::captured_event, "the event was recorded in a capture, so it has not happened");
    }
  }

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
    const std::scoped_lock lock(mutex_);
    const auto capture = is_null(stream) ? nullptr : streams_.at(named(stream)).capture;
    require(capture != nullptr, Fault::illegal_state, "the stream is not being captured");
    if (capture->origin() != named(stream)) {
      capture->invalidate(Fault::capture_unmatched, "the capture began on another stream");
    }
    close(capture);
    return graphs_.add({capture->finish(), {}});
  }

  CaptureStatus capture_status(Stream stream) override {
    if (!any_stream_is_capturing() || is_null(stream)) return CaptureStatus::none;
    const std::scoped_lock lock(mutex_);
    const StreamState* state = streams_.find(named(stream));
    if (state == nullptr || state->capture == nullptr) return CaptureStatus::none;
    return state->capture->status();
  }

  CaptureMode exchange_capture_mode(CaptureMode mode) override { return std::exchange(thread_mode, mode); }

  void retain(Stream stream, std::shared_ptr<const void> owned) override {
    submit(stream, [kept = std::move(owned)] {});
  }

  Graph create_graph() override {
    const std::scoped_lock lock(mutex_);
    return graphs_.add({});
  }

  Node add_node(Graph graph, const std::vector<Node>& after, Graph child) override {
    const std::scoped_lock lock(mutex_);
    GraphState& state = graphs_.at(graph);
    for (Node node : after) require(state.nodes.contains(node), Fault::bad_value, "a dependency is not in the graph");
    if (child != nullptr) std::ranges::copy(graphs_.at(child).tasks, std::back_inserter(state.tasks));
    return *state.nodes.insert(std::bit_cast<Node>(++last_node_)).first;
  }

  void destroy(Graph graph) override {
    const std::scoped_lock lock(mutex_);
    graphs_.remove(graph);
  }

  Executable instantiate(Graph graph, unsigned long long /*flags*/) override {
    const std::scoped_lock lock(mutex_);
    return executables_.add(std::make_shared<const std::vector<Task>>(graphs_.at(graph).tasks));
  }

  void launch(Executable executable, Stream stream) override {
    std::unique_lock lock(mutex_);
    const Tasks tasks = executables_.at(executable);
    lock.unlock();
    submit(stream, [tasks] {
      for (const Task& task : *tasks) task();
    });
  }

  void destroy(Executable executable) override {
    const std::scoped_lock lock(mutex_);
    executables_.remove(executable);
  }

  void capture_or_run(Stream stream, Task task) {
    std::unique_lock lock(mutex_);
    // A handle may outlive the stream that it names.
    const bool known = is_null(stream) || streams_.find(named(stream)) != nullptr;
    if (const auto capture = known ? capture_of(stream) : nullptr) {
      return capture->add(std::move(task));
    }
    lock.unlock();
    task();
  }

  void destroy_all() {
    const std::scoped_lock lock(mutex_);
    streams_.clear();
    events_.clear();
    graphs_.clear();
    executables_.clear();
  }

 private:
  static constexpr std::uintptr_t legacy = 1;
  static constexpr std::uintptr_t per_thread = 2;

  static bool is_null(Stream stream) { return std::bit_cast<std::uintptr_t>(stream) <= legacy; }

  /// The registered stream that a handle other than the null stream's stands for.
  Stream named(Stream stream) {
    thread_local Stream own = nullptr;
    if (std::bit_cast<std::uintptr_t>(stream) != per_thread) return stream;
    if (streams_.find(own) == nullptr) own = streams_.add({});
    return own;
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
    return *state.time;
  }

  std::mutex mutex_;
  Registry<Stream, StreamState> streams_{"stream", Fault::bad_resource};
  Registry<Event, EventState> events_{"event", Fault::bad_resource};
  Registry<Graph, GraphState> graphs_{"graph", Fault::bad_value};
  Registry<Executable, Tasks> executables_{"executable graph", Fault::bad_value};
  std::uintptr_t last_node_ = 0;
};

HostStreams& instance() {
  static HostStreams& streams = *new HostStreams;  // Never destroyed: static destructors may still use streams.
  return streams;
}

}  // namespace

Streams& streams() { return instance(); }

bool any_stream_is_capturing() { return Capture::open.load(std::memory_order_relaxed) > 0; }

void capture_or_run(Stream stream, Task task) { instance().capture_or_run(stream, std::move(task)); }

void destroy_all_streams() { instance().destroy_all(); }

}  // namespace sheaf::cpu
