#include "cuda/device.hpp"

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
  Stream create(bool blocking) override {
    cudaStream_t stream = nullptr;
    check(cudaStreamCreateWithFlags(&stream, blocking ? cudaStreamDefault : cudaStreamNonBlocking));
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

  bool is_idle(Stream stream) override { return is_ready(cudaStreamQuery(native(stream))); }
  void synchronize(Stream stream) override { check(cudaStreamSynchronize(native(stream))); }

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

  void destroy(Graph graph) override { check(cudaGraphDestroy(native(graph))); }

  Executable instantiate(Graph graph) override {
    cudaGraphExec_t executable = nullptr;
    check(cudaGraphInstantiateWithFlags(&executable, native(graph), 0));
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
