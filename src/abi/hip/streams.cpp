#include "abi/hip/hip.hpp"

namespace sheaf::abi {
namespace {

Streams& streams() { return runtime::backend().streams; }

Event event_of(const char* name, hipEvent_t event) {
  require(event != nullptr, Fault::null_handle, name, " is null");
  return reinterpret_cast<Event>(event);
}

Graph graph_of(hipGraph_t graph) {
  check_pointer("graph", graph);
  return reinterpret_cast<Graph>(graph);
}

Executable executable_of(hipGraphExec_t executable) {
  check_pointer("graphExec", executable);
  return reinterpret_cast<Executable>(executable);
}

bool is_null_stream(hipStream_t stream) { return stream == nullptr || stream == hipStreamLegacy; }

CaptureMode decode_mode(hipStreamCaptureMode mode) {
  return decode_range<CaptureMode>("mode", mode, hipStreamCaptureModeGlobal, hipStreamCaptureModeRelaxed);
}

struct Callback {
  hipStreamCallback_t function;
  hipStream_t stream;
  void* argument;

  static void run_once(void* address) {
    const std::unique_ptr<Callback> callback(static_cast<Callback*>(address));
    callback->function(callback->stream, hipSuccess, callback->argument);
  }
};

void add_node(hipGraphNode_t* node, hipGraph_t graph, const hipGraphNode_t* after, std::size_t count, Graph child) {
  check_pointer("pGraphNode", node);
  if (count > 0) check_pointer("pDependencies", after);
  std::vector<Node> nodes(count);
  for (std::size_t i = 0; i < count; ++i) nodes[i] = reinterpret_cast<Node>(after[i]);
  *node = reinterpret_cast<hipGraphNode_t>(streams().add_node(graph_of(graph), nodes, child));
}

}  // namespace

void create_stream(hipStream_t* stream, unsigned flags, int priority) {
  check_pointer("stream", stream);
  check_flags(flags, hipStreamNonBlocking);
  *stream = reinterpret_cast<hipStream_t>(streams().create(flags == hipStreamDefault, priority));
}

void destroy_stream(hipStream_t stream) {
  require(!is_null_stream(stream) && stream != hipStreamPerThread, Fault::bad_resource,
          "a default stream cannot be destroyed");
  streams().destroy(inner(stream));
}

void stream_flags(hipStream_t stream, unsigned* flags) {
  pointee("flags", flags) = streams().is_blocking(inner(stream)) ? hipStreamDefault : hipStreamNonBlocking;
}

void priority_range(int* least, int* greatest) {
  const Priorities range = streams().priorities();
  if (least != nullptr) *least = range.least;
  if (greatest != nullptr) *greatest = range.greatest;
}

void stream_priority(hipStream_t stream, int* priority) {
  pointee("priority", priority) = streams().priority(inner(stream));
}

void stream_device(hipStream_t stream, int* device) { pointee("device", device) = streams().device_of(inner(stream)); }

int stream_device_id(hipStream_t stream) {
  int device = -1;
  guard<hipError_t>("hipGetStreamDeviceId", [&] { stream_device(stream, &device); });
  return device;
}

hipError_t query_stream(hipStream_t stream) { return streams().is_idle(inner(stream)) ? hipSuccess : hipErrorNotReady; }

void synchronize_stream(hipStream_t stream) { streams().synchronize(inner(stream)); }

void wait_for_event(hipStream_t stream, hipEvent_t event, unsigned flags) {
  check_flags(flags, 0);
  streams().wait(inner(stream), event_of("event", event));
}

void call_on_stream(hipStream_t stream, hipHostFn_t function, void* argument) {
  check_pointer("fn", function);
  streams().call(inner(stream), function, argument);
}

void call_back(hipStream_t stream, hipStreamCallback_t callback, void* argument, unsigned flags) {
  check_pointer("callback", callback);
  check_flags(flags, 0);
  require(streams().capture_status(inner(stream)) == CaptureStatus::none, Fault::capture_unsupported,
          "a callback runs once, so it cannot be captured; hipLaunchHostFunc can");
  auto queued = std::make_unique<Callback>(Callback{callback, stream, argument});
  streams().call(inner(stream), Callback::run_once, queued.get());
  static_cast<void>(queued.release());
}

void create_event(hipEvent_t* event, unsigned flags) {
  check_pointer("event", event);
  check_flags(flags, hipEventBlockingSync | hipEventDisableTiming | hipEventDisableSystemFence |
                         hipEventReleaseToDevice | hipEventReleaseToSystem);
  const bool timed = (flags & hipEventDisableTiming) == 0;
  *event = reinterpret_cast<hipEvent_t>(streams().create_event(timed, (flags & hipEventBlockingSync) != 0));
}

void destroy_event(hipEvent_t event) { streams().destroy(event_of("event", event)); }

void record_event(hipEvent_t event, hipStream_t stream) { streams().record(event_of("event", event), inner(stream)); }

hipError_t query_event(hipEvent_t event) {
  return streams().has_happened(event_of("event", event)) ? hipSuccess : hipErrorNotReady;
}

void synchronize_event(hipEvent_t event) { streams().synchronize(event_of("event", event)); }

void elapsed_time(float* milliseconds, hipEvent_t start, hipEvent_t stop) {
  check_pointer("ms", milliseconds);
  *milliseconds = streams().milliseconds(event_of("start", start), event_of("stop", stop));
}

void begin_capture(hipStream_t stream, hipStreamCaptureMode mode) {
  require(!is_null_stream(stream), Fault::capture_unsupported, "the null stream cannot be captured");
  streams().begin_capture(inner(stream), decode_mode(mode));
}

void end_capture(hipStream_t stream, hipGraph_t* graph) {
  pointee("pGraph", graph) = nullptr;
  *graph = reinterpret_cast<hipGraph_t>(streams().end_capture(inner(stream)));
}

void capture_status(hipStream_t stream, hipStreamCaptureStatus* status) {
  pointee("pCaptureStatus", status) = static_cast<hipStreamCaptureStatus>(streams().capture_status(inner(stream)));
}

void capture_info(hipStream_t stream, hipStreamCaptureStatus* status, unsigned long long* id) {
  capture_status(stream, status);
  if (*status == hipStreamCaptureStatusActive && id != nullptr) *id = streams().capture_id(inner(stream));
}

void exchange_capture_mode(hipStreamCaptureMode* mode) {
  const CaptureMode wanted = decode_mode(pointee("mode", mode));
  *mode = static_cast<hipStreamCaptureMode>(streams().exchange_capture_mode(wanted));
}

void create_graph(hipGraph_t* graph, unsigned flags) {
  check_pointer("pGraph", graph);
  check_flags(flags, 0);
  *graph = reinterpret_cast<hipGraph_t>(streams().create_graph());
}

void add_empty_node(hipGraphNode_t* node, hipGraph_t graph, const hipGraphNode_t* after, std::size_t count) {
  add_node(node, graph, after, count, nullptr);
}

void add_child(hipGraphNode_t* node, hipGraph_t graph, const hipGraphNode_t* after, std::size_t count,
               hipGraph_t child) {
  check_pointer("childGraph", child);
  require(child != graph, Fault::bad_value, "a graph cannot be its own child");
  add_node(node, graph, after, count, graph_of(child));
}

void destroy_graph(hipGraph_t graph) { streams().destroy(graph_of(graph)); }

void instantiate(hipGraphExec_t* executable, hipGraph_t graph, unsigned long long flags) {
  check_pointer("pGraphExec", executable);
  check_flags(flags, hipGraphInstantiateFlagAutoFreeOnLaunch | hipGraphInstantiateFlagUseNodePriority);
  *executable = reinterpret_cast<hipGraphExec_t>(streams().instantiate(graph_of(graph), flags));
}

void instantiate(hipGraphExec_t* executable, hipGraph_t graph, hipGraphNode_t* /*error_node*/, char* log,
                 std::size_t log_size) {
  if (log != nullptr && log_size > 0) *log = '\0';
  instantiate(executable, graph, 0);
}

void launch(hipGraphExec_t executable, hipStream_t stream) {
  streams().launch(executable_of(executable), inner(stream));
}

void destroy_executable(hipGraphExec_t executable) { streams().destroy(executable_of(executable)); }

}  // namespace sheaf::abi
