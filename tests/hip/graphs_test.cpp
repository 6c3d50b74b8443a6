// Graphs made of graphs, and the rules of capture, which are the same on both back ends.
#include <array>
#include <thread>

#include "support/device.hpp"

namespace sheaf::test {
namespace {

hipError_t allocate_and_free() {
  void* block = nullptr;
  const hipError_t status = hipMalloc(&block, 1);
  return status != hipSuccess ? status : hipFree(block);
}

hipError_t on_another_thread(auto call) {
  hipError_t status{};
  std::thread([&] { status = call(); }).join();
  return status;
}

hipError_t end_capture(hipStream_t stream) {
  hipGraph_t graph = nullptr;
  const hipError_t status = hipStreamEndCapture(stream, &graph);
  return status != hipSuccess ? status : hipGraphDestroy(graph);
}

TEST(Graphs, RunCopiesOfTheirChildrenInOrder) {
  const Stream stream;
  const DeviceArray<int> data{7, 0, 0, 0};
  hipGraph_t parent = nullptr;
  ok(hipGraphCreate(&parent, 0));
  const auto add_copy = [&](int from, const hipGraphNode_t* after, std::size_t count) {
    hipGraph_t child = nullptr;
    hipGraphNode_t node = nullptr;
    ok(hipStreamBeginCapture(stream, hipStreamCaptureModeGlobal));
    ok(hipMemcpyAsync(data.get() + from + 1, data.get() + from, sizeof(int), hipMemcpyDefault, stream));
    ok(hipStreamEndCapture(stream, &child));
    ok(hipGraphAddChildGraphNode(&node, parent, after, count, child));
    ok(hipGraphDestroy(child));
    return node;
  };
  std::array<hipGraphNode_t, 2> nodes{add_copy(0, nullptr, 0)};
  ok(hipGraphAddEmptyNode(&nodes[1], parent, nodes.data(), 1));
  hipGraphNode_t last = add_copy(1, &nodes[1], 1);
  hipGraphExec_t executable = nullptr;
  ok(hipGraphInstantiateWithFlags(&executable, parent, 0));
  add_copy(2, &last, 1);

  hipGraph_t stranger = nullptr;
  ok(hipGraphCreate(&stranger, 0));
  EXPECT_EQ(hipGraphAddEmptyNode(&last, stranger, nodes.data(), 1), hipErrorInvalidValue);
  EXPECT_EQ(hipGraphAddEmptyNode(&last, parent, nullptr, 1), hipErrorInvalidValue);
  EXPECT_EQ(hipGraphAddChildGraphNode(&last, parent, nullptr, 0, parent), hipErrorInvalidValue);
  ok(hipGraphDestroy(stranger));
  ok(hipGraphDestroy(parent));

  ok(hipGraphLaunch(executable, stream));
  EXPECT_EQ(data.host(), (std::vector{7, 7, 7, 0}));
  ok(hipGraphExecDestroy(executable));
}

TEST(Graphs, TheModesSayWhoMayAllocate) {
  constexpr auto global = hipStreamCaptureModeGlobal;
  constexpr auto local = hipStreamCaptureModeThreadLocal;
  constexpr auto relaxed = hipStreamCaptureModeRelaxed;
  struct Case {
    hipStreamCaptureMode capture;
    hipStreamCaptureMode caller;
    bool same_thread;
    bool allowed;
  };
  for (const Case& each : std::initializer_list<Case>{{global, global, true, false},
                                                      {global, global, false, false},
                                                      {global, local, true, false},
                                                      {global, local, false, true},
                                                      {global, relaxed, true, true},
                                                      {local, global, true, false},
                                                      {local, global, false, true},
                                                      {relaxed, global, true, true}}) {
    SCOPED_TRACE(testing::Message() << each.capture << ' ' << each.caller << ' ' << each.same_thread);
    const Stream stream;
    const auto attempt = [&] {
      hipStreamCaptureMode mode = each.caller;
      ok(hipThreadExchangeStreamCaptureMode(&mode));
      const hipError_t status = allocate_and_free();
      ok(hipThreadExchangeStreamCaptureMode(&mode));
      EXPECT_EQ(mode, each.caller);
      return status;
    };
    ok(hipStreamBeginCapture(stream, each.capture));
    EXPECT_EQ(each.same_thread ? attempt() : on_another_thread(attempt),
              each.allowed || on_cpu() ? hipSuccess : hipErrorStreamCaptureUnsupported);
    EXPECT_EQ(end_capture(stream), each.allowed || on_cpu() ? hipSuccess : hipErrorStreamCaptureInvalidated);
  }
}

TEST(Graphs, OnAGpuOnlyARelaxedCaptureEndsOnAnotherThread) {
  const Stream stream;
  const auto end = [&] { return end_capture(stream); };
  ok(hipStreamBeginCapture(stream, hipStreamCaptureModeRelaxed));
  EXPECT_EQ(on_another_thread(end), hipSuccess);
  ok(hipStreamBeginCapture(stream, hipStreamCaptureModeThreadLocal));
  EXPECT_EQ(on_another_thread(end), on_cpu() ? hipSuccess : hipErrorStreamCaptureWrongThread);
  EXPECT_EQ(allocate_and_free(), hipSuccess);
}

TEST(Graphs, OnAGpuForkedWorkMustBeJoined) {
  const Stream main;
  const Stream side;
  const Event event;
  const DeviceArray<int> data{0};
  const auto follow = [&](hipStream_t leader, hipStream_t follower) {
    ok(hipEventRecord(event, leader));
    ok(hipStreamWaitEvent(follower, event));
  };
  for (const bool joined_last : {false, true}) {
    ok(hipStreamBeginCapture(main, hipStreamCaptureModeGlobal));
    follow(main, side);
    ok(hipMemsetAsync(data.get(), 1, sizeof(int), side));
    follow(side, main);
    ok(hipMemsetAsync(data.get(), 2, sizeof(int), side));
    if (joined_last) follow(side, main);
    EXPECT_EQ(end_capture(main), joined_last || on_cpu() ? hipSuccess : hipErrorStreamCaptureUnjoined);
  }
}

}  // namespace
}  // namespace sheaf::test
