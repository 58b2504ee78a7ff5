// Device memory's bandwidth with writes. Each workgroup passes once over a stretch of its own; on a GPU
// that is one vector a lane, which beats any longer loop. INPUTS is 0 to write, 1 to copy, 2 for the triad.

typedef rb_vector<rb_u32> Words;
typedef rb_vector<float> Floats;
constexpr rb_u32 kWords = RB_VECTOR_BYTES / 4;

RB_DEVICE void store(Words* to, Words value, bool past_caches) {
#if defined(STREAM_STORE) && defined(__AVX__)
  if (past_caches) asm("v" STREAM_STORE " %1, %0" : "=m"(*to) : "v"(value));
#elif defined(STREAM_STORE)
  if (past_caches) asm(STREAM_STORE " %1, %0" : "=m"(*to) : "x"(value));
#else
  past_caches = false;
#endif
  if (!past_caches) *to = value;
}

// A CPU's own prefetcher stops at the end of each page, and never asks for a line in order to write it.
RB_DEVICE void prefetch(Words* to, const Words* a, const Words* b, rb_u64 at, bool past_caches) {
#if RB_CPU
  at += 2048 / RB_VECTOR_BYTES;
  if (!past_caches) __builtin_prefetch(to + at, 1);
  if (INPUTS > 0) __builtin_prefetch(a + at, 0, 2);
  if (INPUTS > 1) __builtin_prefetch(b + at, 0, 2);
#endif
}

// What is written is `first`, `first + step` and so on, word by word.
RB_KERNEL(stream, Words* to, const Words* a, const Words* b, rb_u32 first, rb_u32 step, rb_u32 past_caches,
          rb_u32 trips) {
  const rb_clock_probe probe;
  Words ramp;
  RB_UNROLL
  for (rb_u32 word = 0; word < kWords; ++word) ramp[word] = first + word * step;
  const rb_u32 group_size = rb_group_size();  // on a CPU this is a call, so it stays out of the loop
  rb_u64 at = (rb_u64)rb_group() * trips * group_size + rb_thread();
  RB_NO_UNROLL
  for (rb_u32 trip = 0; trip < trips; ++trip) {
    prefetch(to, a, b, at, past_caches);
#if INPUTS == 0
    store(to + at, ramp + (rb_u32)at * kWords * step, past_caches);
#elif INPUTS == 1
    store(to + at, a[at], past_caches);
#else
    // Doubling is exact, so the check does not depend on whether the compiler fuses.
    const Floats result = ((const Floats*)a)[at] + ((const Floats*)b)[at] * 2.0f;
    store(to + at, rb_bits(result), past_caches);
#endif
    at += group_size;
  }
#ifdef STREAM_STORE
  asm volatile("sfence" ::: "memory");
#endif
}

// For the check: sums what was written.
RB_KERNEL(checksum, const Words* data, rb_u64 count, rb_u32* total) {
  Words sum = {};
  for (rb_u64 at = rb_item(); at < count; at += rb_items()) sum = sum + data[at];
  rb_u32 folded = 0;
  for (rb_u32 word = 0; word < kWords; ++word) folded += sum[word];
  rb_atomic_add(total, folded);
}
