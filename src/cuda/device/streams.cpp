#include "cuda/device/driver.hpp"

namespace sheaf::cuda {
namespace {

using cuda::native;
cudaEvent_t native(Event event) { return reinterpret_cast<cudaEvent_t>(event); }
cudaGraph_t native(Graph graph) { return reinterpret_cast<cudaGraph_t>(graph); }
cudaGraphExec_t native(Executable executable) { return reinterpret_cast<cudaGraphExec_t>(executable); }

bool is_ready(cudaError_t status) {
  if (status == cudaErrorNotReady) return false;
  check(status);
  return true;
}

class CudaStreams final : public Streams {
 public:
  Stream create(bool blocking, int priority) override {
    cudaStream_t stream = nullptr;
    check(cudaStreamCreateWithPriority(&stream, blocking ? cudaStreamDefault : cudaStreamNonBlocking, priority));
    return reinterpret_cast<Stream>(stream);
  }

  void destroy(Stream stream) override { check(cudaStreamDestroy(native(stream))); }

  /// The program may have made the stream itself, and CUDA has no safe way to ask.
  bool may_exist(Stream /*stream*/) override { return true; }

  bool is_blocking(Stream stream) override {
    unsigned flags = 0;
    check(cudaStreamGetFlags(native(stream), &flags));
    return flags == cudaStreamDefault;
  }

  Priorities priorities() override {
    Priorities range{};
    check(cudaDeviceGetStreamPriorityRange(&range.least, &range.greatest));
    return range;
  }

  int priority(Stream stream) override {
    int found = 0;
    check(cudaStreamGetPriority(native(stream), &found));
    return found;
  }

  int device_of(Stream stream) override {
    CUcontext context = nullptr;
    CUdevice device = 0;
    bind_context();
    check(SHEAF_VENDOR(driver, cuStreamGetCtx)(native(stream), &context));
    check(SHEAF_VENDOR(driver, cuCtxPushCurrent_v2)(context));
    const CUresult status = SHEAF_VENDOR(driver, cuCtxGetDevice)(&device);
    check(SHEAF_VENDOR(driver, cuCtxPopCurrent_v2)(&context));
    check(status);
    return device;
  }

  bool is_idle(Stream stream) override {
    const RelaxedCapture relaxed;
    return is_ready(cudaStreamQuery(native(stream)));
  }

  void synchronize(Stream stream) override {
    const RelaxedCapture relaxed;
    check(cudaStreamSynchronize(native(stream)));
  }

  void call(Stream stream, void (*function)(void*), void* argument) override {
    check(cudaLaunchHostFunc(native(stream), function, argument));
  }

  Event create_event(bool timed, bool sleeping_wait) override {
    cudaEvent_t event = nullptr;
    const unsigned flags = (timed ? 0 : cudaEventDisableTiming) | (sleeping_wait ? cudaEventBlockingSync : 0);
    check(cudaEventCreateWithFlags(&event, flags));
    return reinterpret_cast<Event>(event);
  }

  void destroy(Event event) override { check(cudaEventDestroy(native(event))); }
  void record(Event event, Stream stream) override { check(cudaEventRecord(native(event), native(stream))); }
  void wait(Stream stream, Event event) override { check(cudaStreamWaitEvent(native(stream), native(event), 0)); }
  bool has_happened(Event event) override { return is_ready(cudaEventQuery(native(event))); }
  void synchronize(Event event) override { check(cudaEventSynchronize(native(event))); }

  float milliseconds(Event start, Event stop) override {
    float elapsed = 0;
    check(cudaEventElapsedTime(&elapsed, native(start), native(stop)));
    return elapsed;
  }

  void begin_capture(Stream stream, CaptureMode mode) override {
    release_orphans();
    check(cudaStreamBeginCapture(native(stream), static_cast<cudaStreamCaptureMode>(mode)));
  }

  Graph end_capture(Stream stream) override {
    cudaGraph_t graph = nullptr;
    check(cudaStreamEndCapture(native(stream), &graph));
    return reinterpret_cast<Graph>(graph);
  }

  CaptureStatus capture_status(Stream stream) override {
    cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
    if (stream != nullptr) check(cudaStreamIsCapturing(native(stream), &status));
    return static_cast<CaptureStatus>(status);
  }

  unsigned long long capture_id(Stream stream) override {
    cudaStreamCaptureStatus status{};
    unsigned long long id = 0;
    check(cudaStreamGetCaptureInfo(native(stream), &status, &id));
    return id;
  }

  CaptureMode exchange_capture_mode(CaptureMode mode) override {
    auto exchanged = static_cast<cudaStreamCaptureMode>(mode);
    check(cudaThreadExchangeStreamCaptureMode(&exchanged));
    return static_cast<CaptureMode>(exchanged);
  }

  void retain(Stream stream, std::shared_ptr<const void> owned) override {
    if (cudaGraph_t graph = capture_of(stream)) give_to_graph(graph, std::move(owned));
  }

  Graph create_graph() override {
    cudaGraph_t graph = nullptr;
    check(cudaGraphCreate(&graph, 0));
    return reinterpret_cast<Graph>(graph);
  }

  Node add_node(Graph graph, const std::vector<Node>& after, Graph child) override {
    cudaGraphNode_t node = nullptr;
    const auto* nodes = reinterpret_cast<const cudaGraphNode_t*>(after.data());
    check(child != nullptr ? cudaGraphAddChildGraphNode(&node, native(graph), nodes, after.size(), native(child))
                           : cudaGraphAddEmptyNode(&node, native(graph), nodes, after.size()));
    return reinterpret_cast<Node>(node);
  }

  void destroy(Graph graph) override { check(cudaGraphDestroy(native(graph))); }

  Executable instantiate(Graph graph, unsigned long long flags) override {
    cudaGraphExec_t executable = nullptr;
    check(cudaGraphInstantiateWithFlags(&executable, native(graph), flags));
    return reinterpret_cast<Executable>(executable);
  }

  void launch(Executable executable, Stream stream) override {
    check(cudaGraphLaunch(native(executable), native(stream)));
  }

  void destroy(Executable executable) override { check(cudaGraphExecDestroy(native(executable))); }
};

}  // namespace

Streams& streams() {
  static Streams& instance = *new CudaStreams;
  return instance;
}

}  // namespace sheaf::cuda
