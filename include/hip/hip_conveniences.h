/* The macros, inline functions and C++ overloads of hip_runtime_api.h. Include that header, not this one. */
#ifndef SHEAF_HIP_HIP_CONVENIENCES_H
#define SHEAF_HIP_HIP_CONVENIENCES_H

#define hipStreamLegacy ((hipStream_t)1)
#define hipStreamPerThread ((hipStream_t)2)

#define hipDeviceProp_t hipDeviceProp_tR0600
#define hipChooseDevice hipChooseDeviceR0600
#define hipGetDeviceProperties hipGetDevicePropertiesR0600

static inline hipExtent make_hipExtent(size_t width, size_t height, size_t depth) {
  const hipExtent extent = {width, height, depth};
  return extent;
}

static inline hipPos make_hipPos(size_t x, size_t y, size_t z) {
  const hipPos position = {x, y, z};
  return position;
}

static inline hipPitchedPtr make_hipPitchedPtr(void* ptr, size_t pitch, size_t xsize, size_t ysize) {
  const hipPitchedPtr pointer = {ptr, pitch, xsize, ysize};
  return pointer;
}

#ifdef __cplusplus
extern "C++" {

template <class T>
inline hipError_t hipMalloc(T** ptr, size_t size) {
  return hipMalloc((void**)ptr, size);
}

template <class T>
inline hipError_t hipMallocManaged(T** ptr, size_t size, unsigned int flags = hipMemAttachGlobal) {
  return hipMallocManaged((void**)ptr, size, flags);
}

template <class T>
inline hipError_t hipHostMalloc(T** ptr, size_t size, unsigned int flags = hipHostMallocDefault) {
  return hipHostMalloc((void**)ptr, size, flags);
}

template <class T>
inline hipError_t hipMallocPitch(T** ptr, size_t* pitch, size_t width, size_t height) {
  return hipMallocPitch((void**)ptr, pitch, width, height);
}

template <class T>
inline hipError_t hipMallocAsync(T** ptr, size_t size, hipStream_t stream) {
  return hipMallocAsync((void**)ptr, size, stream);
}

template <class T>
inline hipError_t hipMallocFromPoolAsync(T** ptr, size_t size, hipMemPool_t mem_pool, hipStream_t stream) {
  return hipMallocFromPoolAsync((void**)ptr, size, mem_pool, stream);
}

template <class T>
inline hipError_t hipMallocAsync(T** ptr, size_t size, hipMemPool_t mem_pool, hipStream_t stream) {
  return hipMallocFromPoolAsync((void**)ptr, size, mem_pool, stream);
}
}

/* The same functions again, with the default arguments that C++ callers have. */
extern "C" {
hipError_t hipEventRecord(hipEvent_t event, hipStream_t stream = nullptr);
hipError_t hipStreamWaitEvent(hipStream_t stream, hipEvent_t event, unsigned int flags = 0);
hipError_t hipMemcpyAsync(void* dest, const void* src, size_t sizeBytes, hipMemcpyKind kind,
                          hipStream_t stream = nullptr);
hipError_t hipMemcpy2DAsync(void* dest, size_t dpitch, const void* src, size_t spitch, size_t width, size_t height,
                            hipMemcpyKind kind, hipStream_t stream = nullptr);
hipError_t hipMemsetAsync(void* dst, int value, size_t sizeBytes, hipStream_t stream = nullptr);
hipError_t hipMemset2DAsync(void* dst, size_t pitch, int value, size_t width, size_t height,
                            hipStream_t stream = nullptr);
hipError_t hipMemcpy3DAsync(const hipMemcpy3DParms* p, hipStream_t stream = nullptr);
hipError_t hipMemset3DAsync(hipPitchedPtr pitchedDevPtr, int value, hipExtent extent, hipStream_t stream = nullptr);
hipError_t hipMemcpyPeerAsync(void* dst, int dstDeviceId, const void* src, int srcDevice, size_t sizeBytes,
                              hipStream_t stream = nullptr);
hipError_t hipMemsetD8Async(void* dest, unsigned char value, size_t count, hipStream_t stream = nullptr);
hipError_t hipMemsetD16Async(void* dest, unsigned short value, size_t count, hipStream_t stream = nullptr);
hipError_t hipMemsetD32Async(void* dst, int value, size_t count, hipStream_t stream = nullptr);
hipError_t hipMemPrefetchAsync(const void* dev_ptr, size_t count, int device, hipStream_t stream = nullptr);
}
#endif

#endif
