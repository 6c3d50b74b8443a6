#include "abi/hip/hip.hpp"

namespace sheaf::abi {
namespace {

Devices& devices() { return runtime::backend().devices; }

int checked_peer(int device, int peer) {
  require(checked_device(device) != checked_device(peer), Fault::bad_device, "device ", device, " is not its own peer");
  return peer;
}

}  // namespace

void can_access_peer(int* answer, int device, int peer) {
  const bool is_other = checked_device(device) != checked_device(peer);
  pointee("canAccessPeer", answer) = is_other ? devices().link(device, peer, Link::gives_access) : 0;
}

void link_attribute(int* value, hipDeviceP2PAttr attribute, int device, int peer) {
  check_pointer("value", value);
  const auto which =
      decode_range<Link>("attr", attribute, hipDevP2PAttrPerformanceRank, hipDevP2PAttrHipArrayAccessSupported);
  *value = devices().link(device, checked_peer(device, peer), which);
}

void set_peer_access(int peer, unsigned flags, bool is_enabled) {
  check_flags(flags, 0);
  devices().set_peer_access(checked_peer(devices().current(), peer), is_enabled);
}

// The addresses tell the devices, and a copy needs no access.
void copy_between(int to_device, int from_device, const Copy& bytes, Timing timing) {
  checked_device(to_device);
  checked_device(from_device);
  copy(bytes, hipMemcpyDefault, timing);
}

}  // namespace sheaf::abi
