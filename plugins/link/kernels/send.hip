// Copies one source to each of several targets. Workgroups are dealt to the targets in turn, so that all
// links carry data at once.

typedef rb_vector<rb_u32> Words;

// Each target is given by its distance from the first. `count` is a multiple of LOADS x the workgroup size.
RB_KERNEL(send, const Words* source, Words* first_target, const long long* distances, rb_u32 targets,
          rb_u64 count) {
  Words* target = first_target + distances[rb_group() % targets];
  const rb_u64 size = rb_group_size(), stride = rb_groups() / targets * LOADS * size;
  RB_NO_UNROLL
  for (rb_u64 at = rb_group() / targets * LOADS * size + rb_thread(); at < count; at += stride) {
    Words values[LOADS];
    RB_UNROLL
    for (int i = 0; i < LOADS; ++i) values[i] = source[at + i * size];
    RB_UNROLL
    for (int i = 0; i < LOADS; ++i) target[at + i * size] = values[i];
  }
}
