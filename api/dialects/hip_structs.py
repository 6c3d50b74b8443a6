"""The structs of the HIP runtime. Their layouts are part of the binary interface."""

from api.model import Struct

STRUCTS = (
    Struct(
        "hipUUID",
        "char bytes[16]",
    ),
    Struct(
        "hipDeviceArch_t",
        """
        unsigned int hasGlobalInt32Atomics:1, hasGlobalFloatAtomicExch:1, hasSharedInt32Atomics:1,
        hasSharedFloatAtomicExch:1, hasFloatAtomicAdd:1, hasGlobalInt64Atomics:1, hasSharedInt64Atomics:1,
        hasDoubles:1, hasWarpVote:1, hasWarpBallot:1, hasWarpShuffle:1, hasFunnelShift:1, hasThreadFenceSystem:1,
        hasSyncThreadsExt:1, hasSurfaceFuncs:1, has3dGrid:1, hasDynamicParallelism:1
        """,
    ),
    Struct(
        "hipDeviceProp_tR0600",
        """
        char name[256]; hipUUID uuid; char luid[8]; unsigned int luidDeviceNodeMask; size_t totalGlobalMem,
        sharedMemPerBlock; int regsPerBlock, warpSize; size_t memPitch; int maxThreadsPerBlock, maxThreadsDim[3],
        maxGridSize[3], clockRate; size_t totalConstMem; int major, minor; size_t textureAlignment,
        texturePitchAlignment; int deviceOverlap, multiProcessorCount, kernelExecTimeoutEnabled, integrated,
        canMapHostMemory, computeMode, maxTexture1D, maxTexture1DMipmap, maxTexture1DLinear, maxTexture2D[2],
        maxTexture2DMipmap[2], maxTexture2DLinear[3], maxTexture2DGather[2], maxTexture3D[3], maxTexture3DAlt[3],
        maxTextureCubemap, maxTexture1DLayered[2], maxTexture2DLayered[3], maxTextureCubemapLayered[2], maxSurface1D,
        maxSurface2D[2], maxSurface3D[3], maxSurface1DLayered[2], maxSurface2DLayered[3], maxSurfaceCubemap,
        maxSurfaceCubemapLayered[2]; size_t surfaceAlignment; int concurrentKernels, ECCEnabled, pciBusID,
        pciDeviceID, pciDomainID, tccDriver, asyncEngineCount, unifiedAddressing, memoryClockRate, memoryBusWidth,
        l2CacheSize, persistingL2CacheMaxSize, maxThreadsPerMultiProcessor, streamPrioritiesSupported,
        globalL1CacheSupported, localL1CacheSupported; size_t sharedMemPerMultiprocessor; int regsPerMultiprocessor,
        managedMemory, isMultiGpuBoard, multiGpuBoardGroupID, hostNativeAtomicSupported,
        singleToDoublePrecisionPerfRatio, pageableMemoryAccess, concurrentManagedAccess, computePreemptionSupported,
        canUseHostPointerForRegisteredMem, cooperativeLaunch, cooperativeMultiDeviceLaunch; size_t
        sharedMemPerBlockOptin; int pageableMemoryAccessUsesHostPageTables, directManagedMemAccessFromHost,
        maxBlocksPerMultiProcessor, accessPolicyMaxWindowSize; size_t reservedSharedMemPerBlock; int
        hostRegisterSupported, sparseHipArraySupported, hostRegisterReadOnlySupported,
        timelineSemaphoreInteropSupported, memoryPoolsSupported, gpuDirectRDMASupported; unsigned int
        gpuDirectRDMAFlushWritesOptions; int gpuDirectRDMAWritesOrdering; unsigned int memoryPoolSupportedHandleTypes;
        int deferredMappingHipArraySupported, ipcEventSupported, clusterLaunch, unifiedFunctionPointers, reserved[63],
        hipReserved[32]; char gcnArchName[256]; size_t maxSharedMemoryPerMultiProcessor; int clockInstructionRate;
        hipDeviceArch_t arch; unsigned int* hdpMemFlushCntl; unsigned int* hdpRegFlushCntl; int
        cooperativeMultiDeviceUnmatchedFunc, cooperativeMultiDeviceUnmatchedGridDim,
        cooperativeMultiDeviceUnmatchedBlockDim, cooperativeMultiDeviceUnmatchedSharedMem, isLargeBar, asicRevision
        """,
    ),
    Struct(
        "hipDeviceProp_tR0000",
        """
        char name[256]; size_t totalGlobalMem, sharedMemPerBlock; int regsPerBlock, warpSize, maxThreadsPerBlock,
        maxThreadsDim[3], maxGridSize[3], clockRate, memoryClockRate, memoryBusWidth; size_t totalConstMem; int major,
        minor, multiProcessorCount, l2CacheSize, maxThreadsPerMultiProcessor, computeMode, clockInstructionRate;
        hipDeviceArch_t arch; int concurrentKernels, pciDomainID, pciBusID, pciDeviceID; size_t
        maxSharedMemoryPerMultiProcessor; int isMultiGpuBoard, canMapHostMemory, gcnArch; char gcnArchName[256]; int
        integrated, cooperativeLaunch, cooperativeMultiDeviceLaunch, maxTexture1DLinear, maxTexture1D,
        maxTexture2D[2], maxTexture3D[3]; unsigned int* hdpMemFlushCntl; unsigned int* hdpRegFlushCntl; size_t
        memPitch, textureAlignment, texturePitchAlignment; int kernelExecTimeoutEnabled, ECCEnabled, tccDriver,
        cooperativeMultiDeviceUnmatchedFunc, cooperativeMultiDeviceUnmatchedGridDim,
        cooperativeMultiDeviceUnmatchedBlockDim, cooperativeMultiDeviceUnmatchedSharedMem, isLargeBar, asicRevision,
        managedMemory, directManagedMemAccessFromHost, concurrentManagedAccess, pageableMemoryAccess,
        pageableMemoryAccessUsesHostPageTables
        """,
    ),
    Struct("hipExtent", "size_t width, height, depth"),
    Struct("hipPos", "size_t x, y, z"),
    Struct("hipPitchedPtr", "void* ptr; size_t pitch, xsize, ysize"),
    Struct(
        "hipMemcpy3DParms",
        """
        hipArray_t srcArray; hipPos srcPos; hipPitchedPtr srcPtr; hipArray_t dstArray; hipPos dstPos;
        hipPitchedPtr dstPtr; hipExtent extent; hipMemcpyKind kind
        """,
    ),
    Struct("hipMemLocation", "hipMemLocationType type; int id"),
    Struct("hipMemAccessDesc", "hipMemLocation location; hipMemAccessFlags flags"),
    Struct(
        "hipMemPoolProps",
        """
        hipMemAllocationType allocType; hipMemAllocationHandleType handleTypes; hipMemLocation location;
        void* win32SecurityAttributes; size_t maxSize; unsigned char reserved[56]
        """,
    ),
    Struct(
        "hipPointerAttribute_t",
        """
        hipMemoryType type; int device; void* devicePointer; void* hostPointer; int isManaged; unsigned int
        allocationFlags
        """,
    ),
)
