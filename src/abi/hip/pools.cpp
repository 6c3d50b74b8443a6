#include <span>

#include "abi/hip/hip.hpp"

namespace sheaf::abi {
namespace {

Pools& pools() { return runtime::backend().memory.pools(); }

hipMemPool_t outer(Pool pool) { return reinterpret_cast<hipMemPool_t>(pool); }

int device_at(const hipMemLocation& location) {
  require(location.type == hipMemLocationTypeDevice, Fault::bad_value, "the location's type is ",
          static_cast<int>(location.type), ", but must be hipMemLocationTypeDevice");
  return checked_device(location.id);
}

PoolAttribute decode_attribute(hipMemPoolAttr attribute) {
  decode_range<int>("attr", attribute, hipMemPoolReuseFollowEventDependencies, hipMemPoolAttrUsedMemHigh);
  return static_cast<PoolAttribute>(attribute);
}

bool is_switch(PoolAttribute attribute) { return attribute < PoolAttribute::release_threshold; }

}  // namespace

Pool checked_pool(hipMemPool_t pool) {
  check_pointer("mem_pool", pool);
  return reinterpret_cast<Pool>(pool);
}

void create_pool(hipMemPool_t* pool, const hipMemPoolProps* properties) {
  pointee("mem_pool", pool) = nullptr;
  check_pointer("pool_props", properties);
  require(properties->allocType == hipMemAllocationTypePinned, Fault::bad_value, "allocType is ",
          static_cast<int>(properties->allocType), ", but must be hipMemAllocationTypePinned");
  require(properties->handleTypes == hipMemHandleTypeNone, Fault::not_supported,
          "handleTypes asks to share the pool with other processes, which Sheaf cannot do");
  *pool = outer(pools().create(device_at(properties->location), properties->maxSize));
}

void destroy_pool(hipMemPool_t pool) { pools().destroy(checked_pool(pool)); }

void default_pool(hipMemPool_t* pool, int device) {
  pointee("mem_pool", pool) = outer(pools().default_of(checked_device(device)));
}

void current_pool(hipMemPool_t* pool, int device) {
  pointee("mem_pool", pool) = outer(pools().current_of(checked_device(device)));
}

void select_pool(int device, hipMemPool_t pool) { pools().make_current(checked_device(device), checked_pool(pool)); }

void trim_pool(hipMemPool_t pool, std::size_t kept_bytes) { pools().trim(checked_pool(pool), kept_bytes); }

void get_pool_attribute(hipMemPool_t pool, hipMemPoolAttr attribute, void* value) {
  check_pointer("value", value);
  const PoolAttribute which = decode_attribute(attribute);
  const std::uint64_t answer = pools().get(checked_pool(pool), which);
  if (is_switch(which)) {
    *static_cast<int*>(value) = static_cast<int>(answer);
  } else {
    *static_cast<std::uint64_t*>(value) = answer;
  }
}

void set_pool_attribute(hipMemPool_t pool, hipMemPoolAttr attribute, const void* value) {
  check_pointer("value", value);
  const PoolAttribute which = decode_attribute(attribute);
  require(which != PoolAttribute::reserved && which != PoolAttribute::used, Fault::bad_value, "attr is ",
          static_cast<int>(attribute), ", which can only be read");
  const std::uint64_t wanted =
      is_switch(which) ? *static_cast<const int*>(value) != 0 : *static_cast<const std::uint64_t*>(value);
  require(which <= PoolAttribute::release_threshold || wanted == 0, Fault::bad_value,
          "a high-water mark can only be set to 0");
  pools().set(checked_pool(pool), which, wanted);
}

void get_pool_access(hipMemAccessFlags* flags, hipMemPool_t pool, const hipMemLocation* location) {
  const Access access = pools().access(checked_pool(pool), device_at(pointee("location", location)));
  pointee("flags", flags) = static_cast<hipMemAccessFlags>(access);
}

void set_pool_access(hipMemPool_t pool, const hipMemAccessDesc* list, std::size_t count) {
  const Pool target = checked_pool(pool);
  if (count > 0) check_pointer("desc_list", list);
  for (const auto& [location, flags] : std::span(list, count)) {
    require(flags == hipMemAccessFlagsProtNone || flags == hipMemAccessFlagsProtRead ||
                flags == hipMemAccessFlagsProtReadWrite,
            Fault::bad_enumerator, "flags is ", static_cast<int>(flags), ", which is not one of its enumerators");
    pools().set_access(target, device_at(location), static_cast<Access>(flags));
  }
}

}  // namespace sheaf::abi
