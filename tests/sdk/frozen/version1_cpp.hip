// Uses every name of version 1's prelude. Each work-item adds its vector, times `by`, to its own total.
RB_DEVICE rb_u32 place() {
  return (rb_u8)rb_thread() + (rb_u16)rb_group() + rb_group_size() + rb_groups() + rb_lane() + rb_uniform(rb_wave());
}

RB_BOUNDED_KERNEL(256, add, const rb_vector<float>* data, float by, rb_u32 trips, rb_u64* totals) {
  const rb_clock_probe probe;
  rb_vector<float> sum = {};
  RB_NO_UNROLL
  for (rb_u32 trip = 0; trip < trips; ++trip) sum = sum + data[rb_item() + trip % 2 * rb_items()] * by;
  rb_u32 total = place();
#if RB_HIP || RB_CUDA
  RB_SHARED rb_u32 shared[256];
  shared[rb_thread()] = total + (trips == 0 ? (rb_u32)rb_cycles() : 0);
  rb_barrier();
  total = shared[rb_thread()];
#elif !RB_CPU || RB_WAVE_SIZE != 1
#error "no backend"
#endif
  RB_UNROLL
  for (int i = 0; i < RB_VECTOR_BYTES / 4; ++i) total += (rb_u32)rb_bits((float)sum[i]);
  rb_atomic_add(&totals[rb_item()], (rb_u64)total);
}

RB_KERNEL(nothing, int) {}
