// Latency. One work-item follows a ring of indices in another device's memory, so each load waits for the
// last.

RB_KERNEL(make_ring, rb_u32* ring, rb_u32 count, rb_u32 stride) {
  for (rb_u64 at = rb_item() * stride; at < count; at += rb_items() * stride)
    ring[at] = (at + stride) % count;
}

// The cursor carries on from launch to launch, so that no cache has seen the next cell lately.
RB_KERNEL(follow, const rb_u32* ring, rb_u32* cursor, rb_u32 hops) {
  rb_u32 at = cursor[rb_thread()];
  RB_NO_UNROLL
  for (rb_u32 hop = 0; hop < hops; ++hop) at = ring[at];
  cursor[rb_thread()] = at;
}
