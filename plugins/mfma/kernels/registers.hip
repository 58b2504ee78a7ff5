// Matrix instructions with all operands in registers: MFMA, WMMA and mma.sync. Each wave keeps CHAINS
// accumulators going, and changes A and B from one instruction to the next, as a real product does.
#include "fragment.h"

#if RB_CUDA
typedef SCALAR Accumulator[ACCUMULATORS];
#else
typedef SCALAR Accumulator __attribute__((ext_vector_type(ACCUMULATORS)));
#endif

RB_DEVICE void multiply(const Fragment& a_fragment, const Fragment& b_fragment, Accumulator& c, int index) {
#if RB_CUDA
  const Fragment &a = a_fragment, &b = b_fragment;
#else
  const auto a = rb_bits(a_fragment), b = rb_bits(b_fragment);
#endif
  MULTIPLY;
}

// `index` says where a sparse A's values stand.
RB_BOUNDED_KERNEL(512, matrix, const Fragment* all_a, const Fragment* all_b, int index, rb_u32 trips,
                  rb_u64* sums) {
  const rb_clock_probe probe;
  Fragment a[A_FRAGMENTS], b[B_FRAGMENTS];
  RB_UNROLL
  for (int i = 0; i < A_FRAGMENTS; ++i) a[i] = all_a[i * RB_WAVE_SIZE + rb_lane()];
  RB_UNROLL
  for (int i = 0; i < B_FRAGMENTS; ++i) b[i] = all_b[i * RB_WAVE_SIZE + rb_lane()];
  Accumulator c[CHAINS] = {};
  RB_NO_UNROLL
  for (rb_u32 trip = 0; trip < trips; ++trip) {
    RB_UNROLL
    for (int i = 0; i < PER_TRIP; ++i) {
      const int step = i / CHAINS, chain = i % CHAINS;
      multiply(a[(step + chain) % A_FRAGMENTS], b[chain % B_FRAGMENTS], c[chain], index);
    }
  }
  RB_UNROLL
  for (int chain = 0; chain < CHAINS; ++chain) add_up(c[chain], sums);
}
