// Each work-item adds to one of `count` counters, 32 times a trip. Fewer counters mean more contention.
RB_KERNEL(add, rb_u32* counters, rb_u32 count, rb_u32 spacing, rb_u32 trips) {
  const rb_clock_probe probe;
  rb_u32* counter = counters + rb_item() % count * spacing;
  RB_NO_UNROLL
  for (rb_u32 trip = 0; trip < trips; ++trip) {
    RB_UNROLL
    for (int i = 0; i < 32; ++i) rb_atomic_add(counter, 1u);
  }
}
