// The double's memory. All of it is the host's heap, where AddressSanitizer can watch its bounds.
#include <algorithm>
#include <cstring>

#include "state.hpp"

using namespace roofbench::test;
using Kind = Allocation::Kind;

namespace {

std::size_t free_bytes() {
  std::size_t left = gpu(state().current).memory_bytes;
  for (const auto& [address, one] : state().allocations) {
    if (one.device == state().current && one.kind == Kind::device) left -= one.bytes;
  }
  return left;
}

void allocate(void** pointer, std::size_t bytes, Kind kind) {
  if (kind == Kind::device && bytes > free_bytes()) refuse(hipErrorOutOfMemory);
  if (posix_memalign(pointer, 4096, bytes) != 0) refuse(hipErrorOutOfMemory);
  std::memset(*pointer, 0xA5, std::min<std::size_t>(bytes, roofbench::kMiB));  // HIP does not clear it
  state().allocations[static_cast<char*>(*pointer)] = {kind, state().current, bytes};
}

void deallocate(void* pointer, const std::set<Kind>& kinds) {
  const auto found = state().allocations.find(static_cast<char*>(pointer));
  require(found != state().allocations.end() && kinds.contains(found->second.kind),
          "memory is freed once, by the call for its kind");
  require(state().queued == 0, "no queued work can still use the memory");
  state().allocations.erase(found);
  std::free(pointer);
}

}  // namespace

const Allocation* roofbench::test::reach(int device, const void* address, std::size_t bytes) {
  const auto* first = static_cast<const char*>(address);
  const auto after = state().allocations.upper_bound(first);
  if (after == state().allocations.begin()) return nullptr;
  const auto& [start, allocation] = *std::prev(after);
  if (first >= start + allocation.bytes) return nullptr;
  require(first + bytes <= start + allocation.bytes, "an access stays inside its allocation");
  require(allocation.kind != Kind::device || allocation.device == device ||
              state().peerings.contains({device, allocation.device}),
          "another device's memory is used only after peer access is enabled");
  return &allocation;
}

hipError_t hipMemGetInfo(size_t* available, size_t* total) {
  return call(__func__, [&] {
    *available = free_bytes();
    *total = gpu(state().current).memory_bytes;
  });
}

hipError_t hipMalloc(void** pointer, size_t bytes) {
  return call(__func__, [&] { allocate(pointer, bytes, Kind::device); });
}

hipError_t hipHostMalloc(void** pointer, size_t bytes, unsigned) {
  return call(__func__, [&] { allocate(pointer, bytes, Kind::pinned); });
}

hipError_t hipMallocManaged(void** pointer, size_t bytes, unsigned flags) {
  return call(__func__, [&] {
    require(flags == hipMemAttachGlobal || flags == hipMemAttachHost, "the flags are known");
    allocate(pointer, bytes, Kind::managed);
  });
}

hipError_t hipFree(void* pointer) {
  return call(__func__, [&] { deallocate(pointer, {Kind::device, Kind::managed}); });
}

hipError_t hipHostFree(void* pointer) {
  return call(__func__, [&] { deallocate(pointer, {Kind::pinned}); });
}

hipError_t hipMemcpyAsync(void* to, const void* from, size_t bytes, hipMemcpyKind kind, hipStream_t stream) {
  return call(__func__, [&] {
    require(kind == hipMemcpyDefault, "the direction is left to the runtime");
    const int device = live(stream).device;
    const Allocation *target = reach(device, to, bytes), *source = reach(device, from, bytes);
    const auto distance = std::abs(static_cast<char*>(to) - static_cast<const char*>(from));
    require(static_cast<std::size_t>(distance) >= bytes, "the two ranges do not overlap");
    enqueue(stream, [=] {
      if (!gpu(device).is_hollow) std::memcpy(to, from, bytes);
      if (const double rate = gpu(device).copy_rate; rate > 0)
        stream->modelled_seconds += static_cast<double>(bytes) / rate;
    });
    if (!target || !source) stream->drain();  // a copy with pageable memory is synchronous
  });
}
