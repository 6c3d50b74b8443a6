"""The host side of the HIP runtime."""

from collections.abc import Iterator
from functools import partial

from api.dialects import hip_enums, hip_structs
from api.model import Function, Library, plain

device = partial(plain, family="devices")
error = partial(plain, family="errors")
memory = partial(plain, family="memory")
peer = partial(plain, family="peers")
pool = partial(plain, family="memory pools")
stream = partial(plain, family="streams")
event = partial(plain, family="events")
graph = partial(plain, family="capture and replay")

DEVICES = (
    device("hipInit(unsigned int flags)", "abi::init"),
    device("hipDriverGetVersion(int* driverVersion)", "abi::hip_version"),
    device("hipRuntimeGetVersion(int* runtimeVersion)", "abi::hip_version"),
    device("hipGetDeviceCount(int& count)", "abi::device_count"),
    device("hipGetDevice(int& deviceId)", "abi::current_device"),
    device("hipSetDevice(int deviceId)", "abi::select_device"),
    device("hipDeviceGet(hipDevice_t& device, int ordinal)", "abi::device_at"),
    device("hipDeviceSynchronize()", "abi::synchronize_device"),
    device("hipDeviceReset()", "abi::reset_device"),
    device("hipDeviceGetName(char* name, int len, hipDevice_t device)", "abi::device_name"),
    device("hipDeviceTotalMem(size_t& bytes, hipDevice_t device)", "abi::device_memory"),
    device("hipDeviceGetUuid(hipUUID* uuid, hipDevice_t device)", "abi::device_uuid", module=None),
    device("hipDeviceGetPCIBusId(char* pciBusId, int len, int device)", "abi::bus_id"),
    device("hipDeviceGetByPCIBusId(int& device, const char* pciBusId)", "abi::device_on_bus"),
    device("hipDeviceSetCacheConfig(hipFuncCache_t cacheConfig)", "abi::set_cache_config"),
    device("hipDeviceGetCacheConfig(hipFuncCache_t* cacheConfig)", "abi::get_cache_config"),
    device("hipDeviceSetSharedMemConfig(hipSharedMemConfig config)", "abi::set_bank_size"),
    device("hipDeviceGetSharedMemConfig(hipSharedMemConfig* pConfig)", "abi::get_bank_size"),
    device("hipDeviceGetLimit(size_t& pValue, hipLimit_t limit)", "abi::get_limit"),
    device("hipDeviceSetLimit(hipLimit_t limit, size_t value)", "abi::set_limit"),
    device("hipGetDeviceFlags(unsigned int* flags)", "abi::get_device_flags"),
    device("hipSetDeviceFlags(unsigned int flags)", "abi::set_device_flags"),
    device("hipDeviceComputeCapability(int* major, int* minor, hipDevice_t device)", "abi::compute_capability"),
    device("hipDeviceGetAttribute(int* pi, hipDeviceAttribute_t attr, int deviceId)", "abi::device_attribute"),
    device("hipGetDevicePropertiesR0600(hipDeviceProp_tR0600& prop, int deviceId)", "abi::properties", module=None),
    device("hipGetDevicePropertiesR0000(hipDeviceProp_tR0000& prop, int device)", "abi::properties", module=None),
    device("hipChooseDeviceR0600(int& device, const hipDeviceProp_tR0600& prop)", "abi::choose_device", module=None),
    device("hipChooseDeviceR0000(int& device, const hipDeviceProp_tR0000& prop)", "abi::choose_device", module=None),
    # C's header renames these two to the R0600 forms. Fortran binds them, with the old layout.
    device("hipChooseDevice(int& device, const hipDeviceProp_tR0000& prop)", "abi::choose_device"),
    device(
        "hipGetDeviceProperties(hipDeviceProp_tR0000& prop, int deviceId)",
        "abi::properties",
        module="hipfort_auxiliary",
    ),
)

ERRORS = (
    error("hipError_t hipGetLastError()", "abi::take_last_hip_error"),
    error("hipError_t hipPeekAtLastError()", "abi::last_hip_error"),
    error("const char* hipGetErrorName(hipError_t hip_error)", "abi::name_of", module=None),
    error("const char* hipGetErrorString(hipError_t hipError)", "abi::words_of", module=None),
)


def with_async(name: str, params: str, call: str, module: str = "") -> Iterator[Function]:
    """A transfer that has finished when it returns, and its twin on a stream. `call` has a {} for where it runs."""
    yield memory(f"{name}({params})", call.format("abi::now"), module=module)
    yield memory(f"{name}Async({params}, hipStream_t stream)", call.format("abi::on(stream)"), module=module)


allocation = partial(memory, module="hipfort_hipmalloc")
registration = partial(memory, module="hipfort_hiphostregister")

MEMORY = (
    allocation("hipMalloc(void*& ptr, size_t size)", "abi::allocate_device"),
    allocation("hipMallocManaged(void*& dev_ptr, size_t size, unsigned int flags)", "abi::allocate_managed"),
    allocation("hipHostMalloc(void*& ptr, size_t size, unsigned int flags)", "abi::allocate_pinned"),
    memory("hipMallocPitch(void*& ptr, size_t& pitch, size_t width, size_t height)", "abi::allocate_pitched"),
    memory(
        """hipMemAllocPitch(void*& dptr, size_t& pitch, size_t widthInBytes, size_t height,
        unsigned int elementSizeBytes)""",
        "abi::allocate_pitched",
    ),
    memory("hipHostAlloc(void*& ptr, size_t size, unsigned int flags)", "abi::allocate_pinned"),
    memory("hipMallocHost(void*& ptr, size_t size)", "abi::allocate_pinned(ptr, size, hipHostMallocDefault)"),
    memory("hipMemAllocHost(void*& ptr, size_t size)", "abi::allocate_pinned(ptr, size, hipHostMallocDefault)"),
    memory("hipMallocAsync(void*& dev_ptr, size_t size, hipStream_t stream)", "abi::allocate_on"),
    memory("hipFreeAsync(void* dev_ptr, hipStream_t stream)", "abi::free_on"),
    memory("hipFreeHost(void* ptr)", "abi::free_block"),
    allocation("hipFree(void* ptr)", "abi::free_block"),
    allocation("hipHostFree(void* ptr)", "abi::free_block"),
    registration("hipHostRegister(void* hostPtr, size_t sizeBytes, unsigned int flags)", "abi::pin"),
    registration("hipHostUnregister(void* hostPtr)", "abi::unpin"),
    registration("hipHostGetFlags(unsigned int& flagsPtr, void* hostPtr)", "abi::pin_flags"),
    registration("hipHostGetDevicePointer(void*& devPtr, void* hstPtr, unsigned int flags)", "abi::mapped_address"),
    memory("hipMemGetInfo(size_t& free, size_t& total)", "abi::memory_use"),
    memory("hipPointerGetAttributes(hipPointerAttribute_t* attributes, const void* ptr)", "abi::pointer_attributes"),
    memory(
        "hipPointerGetAttribute(void* myData, hipPointer_attribute attribute, hipDeviceptr_t ptr)",
        "abi::pointer_attribute",
    ),
    memory("hipMemPtrGetInfo(void* ptr, size_t& size)", "abi::block_size"),
    memory("hipMemGetAddressRange(void*& pbase, size_t& psize, hipDeviceptr_t dptr)", "abi::block_range"),
    memory(
        "hipMemAdvise(const void* dev_ptr, size_t count, hipMemoryAdvise advice, int device)",
        "abi::advise({dev_ptr, count, device}, advice)",
    ),
    memory(
        "hipMemPrefetchAsync(const void* dev_ptr, size_t count, int device, hipStream_t stream)",
        "abi::prefetch({dev_ptr, count, device}, stream)",
    ),
    *with_async(
        "hipMemcpy",
        "void* dest, const void* src, size_t sizeBytes, hipMemcpyKind kind",
        "abi::copy({{dest, src, sizeBytes}}, kind, {})",
        module="hipfort_hipmemcpy",
    ),
    *with_async(
        "hipMemcpy2D",
        "void* dest, size_t dpitch, const void* src, size_t spitch, size_t width, size_t height, hipMemcpyKind kind",
        "abi::copy({{dest, src, width, height, dpitch, spitch}}, kind, {})",
        module="hipfort_hipmemcpy",
    ),
    *(
        function
        for direction, kind in (("HtoD", "HostToDevice"), ("DtoH", "DeviceToHost"), ("DtoD", "DeviceToDevice"))
        for function in with_async(
            f"hipMemcpy{direction}",
            "void* dst, void* src, size_t sizeBytes",
            "abi::copy({{dst, src, sizeBytes}}, hipMemcpy" + kind + ", {})",
        )
    ),
    memory(
        "hipMemcpyWithStream(void* dst, const void* src, size_t sizeBytes, hipMemcpyKind kind, hipStream_t stream)",
        "abi::copy({dst, src, sizeBytes}, kind, abi::awaited_on(stream))",
    ),
    *with_async("hipMemset", "void* dst, int value, size_t sizeBytes", "abi::fill({{dst, value, sizeBytes}}, {})"),
    *with_async(
        "hipMemset2D",
        "void* dst, size_t pitch, int value, size_t width, size_t height",
        "abi::fill({{dst, value, width, height, pitch}}, {})",
    ),
    *with_async(
        "hipMemsetD8", "void* dest, unsigned char value, size_t count", "abi::fill({{dest, value, count}}, {})"
    ),
    *with_async(
        "hipMemsetD16",
        "void* dest, unsigned short value, size_t count",
        "abi::fill_words({{dest, value, 2, count}}, {})",
    ),
    memory(
        "hipMemsetD32(void* dest, int value, size_t count)",
        "abi::fill_words({dest, static_cast<uint32_t>(value), 4, count}, abi::now)",
    ),
    memory(
        "hipMemsetD32Async(void* dst, int value, size_t count, hipStream_t stream)",
        "abi::fill_words({dst, static_cast<uint32_t>(value), 4, count}, abi::on(stream))",
    ),
    memory("hipMalloc3D(hipPitchedPtr& pitchedDevPtr, hipExtent extent)", "abi::allocate_box"),
    *with_async("hipMemcpy3D", "const hipMemcpy3DParms& p", "abi::copy_box(p, {})"),
    *with_async(
        "hipMemset3D",
        "hipPitchedPtr pitchedDevPtr, int value, hipExtent extent",
        "abi::fill_box(pitchedDevPtr, value, extent, {})",
    ),
)

PEERS = (
    peer("hipDeviceCanAccessPeer(int* canAccessPeer, int deviceId, int peerDeviceId)", "abi::can_access_peer"),
    peer(
        "hipDeviceGetP2PAttribute(int* value, hipDeviceP2PAttr attr, int srcDevice, int dstDevice)",
        "abi::link_attribute",
    ),
    peer(
        "hipDeviceEnablePeerAccess(int peerDeviceId, unsigned int flags)",
        "abi::set_peer_access(peerDeviceId, flags, true)",
    ),
    peer("hipDeviceDisablePeerAccess(int peerDeviceId)", "abi::set_peer_access(peerDeviceId, 0, false)"),
    peer(
        "hipMemcpyPeer(void* dst, int dstDeviceId, const void* src, int srcDeviceId, size_t sizeBytes)",
        "abi::copy_between(dstDeviceId, srcDeviceId, {dst, src, sizeBytes}, abi::now)",
    ),
    peer(
        """hipMemcpyPeerAsync(void* dst, int dstDeviceId, const void* src, int srcDevice, size_t sizeBytes,
        hipStream_t stream)""",
        "abi::copy_between(dstDeviceId, srcDevice, {dst, src, sizeBytes}, abi::on(stream))",
    ),
)

POOLS = (
    pool(
        "hipMemPoolCreate(hipMemPool_t& mem_pool, const hipMemPoolProps* pool_props)", "abi::create_pool", module=None
    ),
    pool("hipMemPoolDestroy(hipMemPool_t mem_pool)", "abi::destroy_pool"),
    pool("hipDeviceGetDefaultMemPool(hipMemPool_t& mem_pool, int device)", "abi::default_pool"),
    pool("hipDeviceGetMemPool(hipMemPool_t& mem_pool, int device)", "abi::current_pool"),
    pool("hipDeviceSetMemPool(int device, hipMemPool_t mem_pool)", "abi::select_pool"),
    pool(
        "hipMallocFromPoolAsync(void*& dev_ptr, size_t size, hipMemPool_t mem_pool, hipStream_t stream)",
        "abi::allocate_on",
    ),
    pool("hipMemPoolTrimTo(hipMemPool_t mem_pool, size_t min_bytes_to_hold)", "abi::trim_pool"),
    pool("hipMemPoolGetAttribute(hipMemPool_t mem_pool, hipMemPoolAttr attr, void* value)", "abi::get_pool_attribute"),
    pool("hipMemPoolSetAttribute(hipMemPool_t mem_pool, hipMemPoolAttr attr, void* value)", "abi::set_pool_attribute"),
    pool(
        "hipMemPoolGetAccess(hipMemAccessFlags* flags, hipMemPool_t mem_pool, hipMemLocation* location)",
        "abi::get_pool_access",
        module=None,
    ),
    pool(
        "hipMemPoolSetAccess(hipMemPool_t mem_pool, const hipMemAccessDesc* desc_list, size_t count)",
        "abi::set_pool_access",
        module=None,
    ),
)

NODE = "hipGraphNode_t& pGraphNode, hipGraph_t graph, const hipGraphNode_t& pDependencies, size_t numDependencies"

STREAMS = (
    stream("hipStreamCreate(hipStream_t& stream)", "abi::create_stream(stream, hipStreamDefault)"),
    stream("hipStreamCreateWithFlags(hipStream_t& stream, unsigned int flags)", "abi::create_stream"),
    stream("hipStreamCreateWithPriority(hipStream_t& stream, unsigned int flags, int priority)", "abi::create_stream"),
    stream("hipDeviceGetStreamPriorityRange(int* leastPriority, int* greatestPriority)", "abi::priority_range"),
    stream("hipStreamGetPriority(hipStream_t stream, int* priority)", "abi::stream_priority"),
    stream("hipStreamGetDevice(hipStream_t stream, hipDevice_t& device)", "abi::stream_device"),
    stream("int hipGetStreamDeviceId(hipStream_t stream)", "abi::stream_device_id"),
    stream("hipStreamDestroy(hipStream_t stream)", "abi::destroy_stream"),
    stream("hipStreamGetFlags(hipStream_t stream, unsigned int* flags)", "abi::stream_flags"),
    stream("hipStreamQuery(hipStream_t stream)", "abi::query_stream"),
    stream("hipStreamSynchronize(hipStream_t stream)", "abi::synchronize_stream"),
    stream("hipStreamWaitEvent(hipStream_t stream, hipEvent_t event, unsigned int flags)", "abi::wait_for_event"),
    stream("hipLaunchHostFunc(hipStream_t stream, hipHostFn_t fn, void* userData)", "abi::call_on_stream"),
    stream(
        "hipStreamAddCallback(hipStream_t stream, hipStreamCallback_t callback, void* userData, unsigned int flags)",
        "abi::call_back",
    ),
    event("hipEventCreate(hipEvent_t& event)", "abi::create_event(event, hipEventDefault)"),
    event("hipEventCreateWithFlags(hipEvent_t& event, unsigned int flags)", "abi::create_event"),
    event("hipEventDestroy(hipEvent_t event)", "abi::destroy_event"),
    event("hipEventRecord(hipEvent_t event, hipStream_t stream)", "abi::record_event"),
    event("hipEventQuery(hipEvent_t event)", "abi::query_event"),
    event("hipEventSynchronize(hipEvent_t event)", "abi::synchronize_event"),
    event("hipEventElapsedTime(float* ms, hipEvent_t start, hipEvent_t stop)", "abi::elapsed_time"),
    graph("hipStreamBeginCapture(hipStream_t stream, hipStreamCaptureMode mode)", "abi::begin_capture"),
    graph("hipStreamEndCapture(hipStream_t stream, hipGraph_t& pGraph)", "abi::end_capture"),
    graph("hipStreamIsCapturing(hipStream_t stream, hipStreamCaptureStatus* pCaptureStatus)", "abi::capture_status"),
    graph(
        "hipStreamGetCaptureInfo(hipStream_t stream, hipStreamCaptureStatus* pCaptureStatus, unsigned long long* pId)",
        "abi::capture_info",
    ),
    graph("hipThreadExchangeStreamCaptureMode(hipStreamCaptureMode& mode)", "abi::exchange_capture_mode"),
    graph("hipGraphCreate(hipGraph_t& pGraph, unsigned int flags)", "abi::create_graph"),
    graph(f"hipGraphAddEmptyNode({NODE})", "abi::add_empty_node"),
    graph(f"hipGraphAddChildGraphNode({NODE}, hipGraph_t childGraph)", "abi::add_child"),
    graph("hipGraphDestroy(hipGraph_t graph)", "abi::destroy_graph"),
    graph(
        """hipGraphInstantiate(hipGraphExec_t& pGraphExec, hipGraph_t graph, hipGraphNode_t& pErrorNode,
        char* pLogBuffer, size_t bufferSize)""",
        "abi::instantiate",
    ),
    graph(
        "hipGraphInstantiateWithFlags(hipGraphExec_t& pGraphExec, hipGraph_t graph, unsigned long long flags)",
        "abi::instantiate",
    ),
    graph("hipGraphLaunch(hipGraphExec_t graphExec, hipStream_t stream)", "abi::launch"),
    graph("hipGraphExecDestroy(hipGraphExec_t graphExec)", "abi::destroy_executable"),
)

HIP = Library(
    name="hip",
    title="HIP runtime",
    header="hip/hip_runtime_api.h",
    includes=("hip/hip_base.h",),
    epilogue="hip/hip_conveniences.h",
    status="hipError_t",
    refusal="hipErrorInvalidValue",
    module="hipfort",
    enums=hip_enums.ENUMS,
    fortran_enums=hip_enums.FORTRAN_ONLY,
    flags=hip_enums.FLAGS,
    structs=hip_structs.STRUCTS,
    handles=(
        ("hipStream_t", "struct ihipStream_t*"),
        ("hipEvent_t", "struct ihipEvent_t*"),
        ("hipGraph_t", "struct ihipGraph*"),
        ("hipGraphExec_t", "struct hipGraphExec*"),
        ("hipGraphNode_t", "struct hipGraphNode*"),
        ("hipMemPool_t", "struct ihipMemPoolHandle_t*"),
        ("hipDeviceptr_t", "void*"),
        # No function takes these, but portability layers name them in their typedefs.
        ("hipCtx_t", "struct ihipCtx_t*"),
        ("hipModule_t", "struct ihipModule_t*"),
        ("hipFunction_t", "struct ihipModuleSymbol_t*"),
        ("hipArray_t", "struct hipArray*"),
        ("hipArray_const_t", "const struct hipArray*"),
        ("hipTextureObject_t", "struct __hip_texture*"),
        ("hipSurfaceObject_t", "struct __hip_surface*"),
    ),
    version=(
        ("HIP_VERSION_MAJOR", 6),
        ("HIP_VERSION_MINOR", 2),
        ("HIP_VERSION_PATCH", 41134),
        ("HIP_VERSION", 60241134),
        ("HIP_VERSION_GITHASH", '""'),
        ("HIP_VERSION_BUILD_ID", 0),
        ("HIP_VERSION_BUILD_NAME", '""'),
    ),
    fortran_types=(
        ("unsigned char", "character(kind=c_char)"),
        ("unsigned short", "integer(c_short)"),
        ("hipStreamCallback_t", "type(c_funptr)"),
        *((name, f"type({name})") for name in ("hipExtent", "hipPos", "hipPitchedPtr", "hipMemcpy3DParms")),
    ),
    left_out="The calls that name a kernel or a device variable come with [hipcc](hipcc.md). "
    "Missing: modules, textures and arrays, memory that processes share, the `hipExt` "
    "and `hipDrv` calls, stream values, and the calls that inspect or edit a graph.",
    functions=DEVICES + ERRORS + MEMORY + PEERS + POOLS + STREAMS,
)
