// What the entry points of the HIP runtime forward to.
#pragma once

#include <cstddef>

#include "abi/arguments.hpp"

namespace sheaf::abi {

// devices.cpp
void init(unsigned flags);
void hip_version(int* version);
void device_count(int* count);
void current_device(int* device);
void select_device(int device);
void device_at(int* device, int ordinal);
void synchronize_device();
void reset_device();
void device_name(char* name, int length, int device);
void device_memory(std::size_t* bytes, int device);
void compute_capability(int* major, int* minor, int device);
void device_attribute(int* value, hipDeviceAttribute_t attribute, int device);
void properties(hipDeviceProp_tR0600* out, int device);
void properties(hipDeviceProp_tR0000* out, int device);
void device_uuid(hipUUID* uuid, int device);
void bus_id(char* text, int length, int device);
void device_on_bus(int* device, const char* text);
void choose_device(int* device, const hipDeviceProp_tR0600* wanted);
void choose_device(int* device, const hipDeviceProp_tR0000* wanted);
void set_cache_config(hipFuncCache_t config);
void get_cache_config(hipFuncCache_t* config);
void set_bank_size(hipSharedMemConfig config);
void get_bank_size(hipSharedMemConfig* config);
void get_limit(std::size_t* bytes, hipLimit_t limit);
void set_limit(hipLimit_t limit, std::size_t bytes);
void get_device_flags(unsigned* flags);
void set_device_flags(unsigned flags);
/// Returns the number if there is such a device.
int checked_device(int device);

// memory.cpp
/// On which stream a transfer runs, and whether the call waits for it.
struct Timing {
  Stream stream;
  bool awaited;
};

inline constexpr Timing now{nullptr, true};
inline Timing on(hipStream_t stream) { return {inner(stream), false}; }
inline Timing awaited_on(hipStream_t stream) { return {inner(stream), true}; }

void allocate_device(void** block, std::size_t bytes);
void allocate_managed(void** block, std::size_t bytes, unsigned flags);
void allocate_pinned(void** block, std::size_t bytes, unsigned flags);
void allocate_pitched(void** block, std::size_t* pitch, std::size_t width, std::size_t height);
void allocate_pitched(void** block, std::size_t* pitch, std::size_t width, std::size_t height, unsigned element_bytes);
void free_block(void* block);
void allocate_on(void** block, std::size_t bytes, hipStream_t stream);
void allocate_on(void** block, std::size_t bytes, hipMemPool_t pool, hipStream_t stream);
void free_on(void* block, hipStream_t stream);
void pin(void* block, std::size_t bytes, unsigned flags);
void unpin(void* block);
void memory_use(std::size_t* free, std::size_t* total);
void copy(const Copy& copy, hipMemcpyKind kind, Timing timing);
void fill(const Fill& fill, Timing timing);
void fill_words(const WordFill& fill, Timing timing);
void advise(const ManagedRange& range, hipMemoryAdvise advice);
void prefetch(const ManagedRange& range, hipStream_t stream);

// boxes.cpp
void allocate_box(hipPitchedPtr* array, const hipExtent& extent);
void copy_box(const hipMemcpy3DParms* parameters, Timing timing);
void fill_box(const hipPitchedPtr& array, int byte, const hipExtent& extent, Timing timing);

// peers.cpp
void can_access_peer(int* answer, int device, int peer);
void link_attribute(int* value, hipDeviceP2PAttr attribute, int device, int peer);
void set_peer_access(int peer, unsigned flags, bool is_enabled);
void copy_between(int to_device, int from_device, const Copy& bytes, Timing timing);

// pools.cpp
Pool checked_pool(hipMemPool_t pool);
void create_pool(hipMemPool_t* pool, const hipMemPoolProps* properties);
void destroy_pool(hipMemPool_t pool);
void default_pool(hipMemPool_t* pool, int device);
void current_pool(hipMemPool_t* pool, int device);
void select_pool(int device, hipMemPool_t pool);
void trim_pool(hipMemPool_t pool, std::size_t kept_bytes);
void get_pool_attribute(hipMemPool_t pool, hipMemPoolAttr attribute, void* value);
void set_pool_attribute(hipMemPool_t pool, hipMemPoolAttr attribute, const void* value);
void get_pool_access(hipMemAccessFlags* flags, hipMemPool_t pool, const hipMemLocation* location);
void set_pool_access(hipMemPool_t pool, const hipMemAccessDesc* list, std::size_t count);

// pointers.cpp
/// Notes the flags with which a block was pinned, which no back end keeps.
void note_pin_flags(const void* block, unsigned flags);
/// For a block that has just been freed or unregistered.
void forget_pin_flags(const void* block);
void pointer_attributes(hipPointerAttribute_t* attributes, const void* address);
void pointer_attribute(void* answer, hipPointer_attribute attribute, const void* address);
void block_size(const void* address, std::size_t* bytes);
void block_range(void** start, std::size_t* bytes, const void* address);
void pin_flags(unsigned* flags, const void* address);
void mapped_address(void** mapped, void* address, unsigned flags);

// streams.cpp
void create_stream(hipStream_t* stream, unsigned flags, int priority = 0);
void destroy_stream(hipStream_t stream);
void stream_flags(hipStream_t stream, unsigned* flags);
void priority_range(int* least, int* greatest);
void stream_priority(hipStream_t stream, int* priority);
void stream_device(hipStream_t stream, int* device);
/// The device, or -1.
int stream_device_id(hipStream_t stream);
hipError_t query_stream(hipStream_t stream);
void synchronize_stream(hipStream_t stream);
void wait_for_event(hipStream_t stream, hipEvent_t event, unsigned flags);
void call_on_stream(hipStream_t stream, hipHostFn_t function, void* argument);
void call_back(hipStream_t stream, hipStreamCallback_t callback, void* argument, unsigned flags);
void create_event(hipEvent_t* event, unsigned flags);
void destroy_event(hipEvent_t event);
void record_event(hipEvent_t event, hipStream_t stream);
hipError_t query_event(hipEvent_t event);
void synchronize_event(hipEvent_t event);
void elapsed_time(float* milliseconds, hipEvent_t start, hipEvent_t stop);
void begin_capture(hipStream_t stream, hipStreamCaptureMode mode);
void end_capture(hipStream_t stream, hipGraph_t* graph);
void capture_status(hipStream_t stream, hipStreamCaptureStatus* status);
void capture_info(hipStream_t stream, hipStreamCaptureStatus* status, unsigned long long* id);
void exchange_capture_mode(hipStreamCaptureMode* mode);
void create_graph(hipGraph_t* graph, unsigned flags);
void add_empty_node(hipGraphNode_t* node, hipGraph_t graph, const hipGraphNode_t* after, std::size_t count);
void add_child(hipGraphNode_t* node, hipGraph_t graph, const hipGraphNode_t* after, std::size_t count,
               hipGraph_t child);
void destroy_graph(hipGraph_t graph);
void instantiate(hipGraphExec_t* executable, hipGraph_t graph, unsigned long long flags);
void instantiate(hipGraphExec_t* executable, hipGraph_t graph, hipGraphNode_t* error_node, char* log,
                 std::size_t log_size);
void launch(hipGraphExec_t executable, hipStream_t stream);
void destroy_executable(hipGraphExec_t executable);

inline void check_flags(unsigned long long flags, unsigned long long known) {
  require((flags & ~known) == 0, Fault::bad_value, "flags is ", flags, ", which has bits that this call does not take");
}

}  // namespace sheaf::abi
