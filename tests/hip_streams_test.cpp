// The HIP runtime's streams, events and graphs.
#include "support/device.hpp"

namespace sheaf::test {
namespace {

hipStreamCaptureStatus capture_status(hipStream_t stream) {
  hipStreamCaptureStatus status{};
  ok(hipStreamIsCapturing(stream, &status));
  return status;
}

void increment(void* counter) { ++*static_cast<int*>(counter); }

TEST(Streams, KeepTheirFlagsAndRunHostFunctions) {
  for (const unsigned flags : {hipStreamDefault, hipStreamNonBlocking}) {
    hipStream_t stream = nullptr;
    unsigned found = 7;
    int calls = 0;
    ok(hipStreamCreateWithFlags(&stream, flags));
    ok(hipStreamGetFlags(stream, &found));
    EXPECT_EQ(found, flags);
    for (hipStream_t each : {stream, hipStream_t{}, hipStreamLegacy, hipStreamPerThread}) {
      ok(hipLaunchHostFunc(each, increment, &calls));
      ok(hipStreamSynchronize(each));
      EXPECT_EQ(hipStreamQuery(each), hipSuccess);
    }
    EXPECT_EQ(calls, 4);
    ok(hipStreamDestroy(stream));
  }
}

TEST(Streams, BadArgumentsAreStatuses) {
  hipStream_t stream = nullptr;
  EXPECT_EQ(hipStreamCreate(nullptr), hipErrorInvalidValue);
  EXPECT_EQ(hipStreamCreateWithFlags(&stream, 2), hipErrorInvalidValue);
  EXPECT_EQ(hipStreamDestroy(nullptr), hipErrorInvalidHandle);
  EXPECT_EQ(hipLaunchHostFunc(nullptr, nullptr, nullptr), hipErrorInvalidValue);
}

TEST(Streams, ADestroyedStreamIsCaught) {
  if (!on_cpu()) GTEST_SKIP() << "CUDA cannot tell a destroyed stream";
  hipStream_t stream = nullptr;
  ok(hipStreamCreate(&stream));
  ok(hipStreamDestroy(stream));
  EXPECT_EQ(hipStreamDestroy(stream), hipErrorInvalidHandle);
  EXPECT_EQ(hipStreamSynchronize(stream), hipErrorInvalidHandle);
  EXPECT_EQ(rocblas_set_stream(Blas(), stream), rocblas_status_invalid_value);
}

TEST(Events, OrderStreamsAndMeasureTime) {
  const Stream first;
  const Stream second;
  const Event start;
  const Event stop;
  const DeviceArray<int> data(std::vector<int>(1 << 22));
  float milliseconds = 0;
  EXPECT_EQ(hipEventElapsedTime(&milliseconds, start, stop), hipErrorInvalidHandle);
  ok(hipEventRecord(start, first));
  ok(hipMemsetAsync(data.get(), 0xff, sizeof(int) << 22, first));
  ok(hipEventRecord(stop, first));
  ok(hipStreamWaitEvent(second, stop, 0));
  int last = 0;
  ok(hipMemcpyWithStream(&last, data.get() + (1 << 22) - 1, sizeof last, hipMemcpyDeviceToHost, second));
  EXPECT_EQ(last, -1);
  ok(hipEventSynchronize(stop));
  EXPECT_EQ(hipEventQuery(stop), hipSuccess);
  ok(hipEventElapsedTime(&milliseconds, start, stop));
  EXPECT_GT(milliseconds, 0);

  hipEvent_t untimed = nullptr;
  ok(hipEventCreateWithFlags(&untimed, hipEventDisableTiming | hipEventBlockingSync));
  ok(hipEventRecord(untimed));
  ok(hipEventSynchronize(untimed));
  EXPECT_EQ(hipEventElapsedTime(&milliseconds, start, untimed), hipErrorInvalidHandle);
  ok(hipEventDestroy(untimed));
  EXPECT_EQ(hipEventRecord(nullptr), hipErrorInvalidHandle);
}

TEST(Graphs, ForkAndJoinAcrossStreams) {
  const Stream main;
  const Stream side;
  const Event fork;
  const Event join;
  const DeviceArray<int> data{1, 0, 0, 0};
  int calls = 0;
  const auto pass_on = [&](int from, hipStream_t stream) {
    ok(hipMemcpyAsync(data.get() + from + 1, data.get() + from, sizeof(int), hipMemcpyDeviceToDevice, stream));
  };
  const Replay replay(main, [&] {
    pass_on(0, main);
    ok(hipEventRecord(fork, main));
    EXPECT_EQ(capture_status(side), hipStreamCaptureStatusNone);
    ok(hipStreamWaitEvent(side, fork));
    EXPECT_EQ(capture_status(side), hipStreamCaptureStatusActive);
    pass_on(1, side);
    ok(hipLaunchHostFunc(side, increment, &calls));
    ok(hipEventRecord(join, side));
    ok(hipStreamWaitEvent(main, join));
    pass_on(2, main);
  });
  EXPECT_EQ(capture_status(side), hipStreamCaptureStatusNone);
  EXPECT_EQ(data.host(), (std::vector{1, 0, 0, 0}));
  replay();
  data.assign({5});
  replay();
  EXPECT_EQ(data.host(), (std::vector{5, 5, 5, 5}));
  EXPECT_EQ(calls, 2);
}

TEST(Graphs, OutliveTheirStreamAndInstantiateTwice) {
  constexpr int n = 50'000;
  const Blas handle;
  const DeviceArray<float> x(std::vector<float>(n, 2));
  const DeviceArray<float> sum{0};
  hipGraph_t graph = nullptr;
  {
    const Stream stream;
    ok(rocblas_set_stream(handle, stream));
    ok(rocblas_set_pointer_mode(handle, rocblas_pointer_mode_device));
    ok(hipStreamBeginCapture(stream, hipStreamCaptureModeGlobal));
    ok(rocblas_sasum(handle, n, x.get(), 1, sum.get()));
    ok(hipStreamEndCapture(stream, &graph));
  }
  std::vector<hipGraphExec_t> executables(2);
  for (hipGraphExec_t& executable : executables) ok(hipGraphInstantiateWithFlags(&executable, graph, 0));
  ok(hipGraphDestroy(graph));
  for (hipGraphExec_t executable : executables) {
    sum.assign({0});
    ok(hipGraphLaunch(executable, nullptr));
    EXPECT_EQ(sum.host()[0], 2 * n);
    ok(hipGraphExecDestroy(executable));
    ok(hipDeviceSynchronize());
  }
}

TEST(Graphs, MisuseIsAStatus) {
  const Stream stream;
  const DeviceArray<int> data{0};
  hipGraph_t graph = nullptr;
  EXPECT_EQ(hipStreamBeginCapture(nullptr, hipStreamCaptureModeGlobal), hipErrorStreamCaptureUnsupported);
  EXPECT_EQ(hipStreamBeginCapture(stream, static_cast<hipStreamCaptureMode>(3)), hipErrorInvalidValue);
  EXPECT_EQ(hipStreamEndCapture(stream, &graph), hipErrorIllegalState);
  EXPECT_EQ(hipGraphLaunch(nullptr, stream), hipErrorInvalidValue);

  ok(hipStreamBeginCapture(stream, hipStreamCaptureModeGlobal));
  EXPECT_EQ(hipStreamBeginCapture(stream, hipStreamCaptureModeGlobal), hipErrorIllegalState);
  EXPECT_EQ(hipStreamSynchronize(stream), hipErrorStreamCaptureUnsupported);
  EXPECT_EQ(capture_status(stream), hipStreamCaptureStatusInvalidated);
  EXPECT_EQ(hipMemsetAsync(data.get(), 1, 4, stream), hipErrorStreamCaptureInvalidated);
  EXPECT_EQ(hipStreamEndCapture(stream, &graph), hipErrorStreamCaptureInvalidated);

  ok(hipStreamBeginCapture(stream, hipStreamCaptureModeGlobal));
  EXPECT_EQ(hipMemset(data.get(), 1, 4), hipErrorStreamCaptureImplicit);
  EXPECT_EQ(hipStreamEndCapture(stream, &graph), hipErrorStreamCaptureInvalidated);
  EXPECT_EQ(graph, nullptr);
  EXPECT_EQ(data.host()[0], 0);
}

}  // namespace
}  // namespace sheaf::test
