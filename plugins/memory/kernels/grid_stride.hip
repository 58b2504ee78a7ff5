// Reads device memory once. On each trip a lane has LOADS loads in flight, a whole grid apart.
#include "access.h"

// `mask` is all ones for the check and zero for timing: every load is needed, yet nothing is written.
RB_KERNEL(grid_stride, const Words* data, rb_u32 trips, rb_u32 mask, rb_u32* total) {
  const rb_clock_probe probe;
  const rb_u64 items = rb_items();
  const Words* next = data + rb_item();
  Words sums = {};
  RB_NO_UNROLL
  for (rb_u32 trip = 0; trip < trips; ++trip) {
    Words values[LOADS];
    RB_UNROLL
    for (int i = 0; i < LOADS; ++i, next += items) values[i] = load(next);
    RB_UNROLL
    for (int i = 0; i < LOADS; ++i) sums = sums + values[i];
  }
  rb_u32 sum = 0;
  RB_UNROLL
  for (int i = 0; i < RB_VECTOR_BYTES / 4; ++i) sum += sums[i];
  if (sum & mask) rb_atomic_add(total, sum);
}
