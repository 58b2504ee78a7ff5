// What the kernels of all forms share.
#pragma once

// One lane's part of an operand, with room for the largest. What an instruction does not take is zero.
struct alignas(16) Fragment {
  rb_u32 word[16];

#if RB_CUDA
  RB_DEVICE double real(int index) const { return __hiloint2double(word[2 * index + 1], word[2 * index]); }
#endif
};

RB_DEVICE long long whole(int value) { return value; }
RB_DEVICE long long whole(float value) { return (int)value; }
RB_DEVICE long long whole(double value) { return (int)value; }

#if RB_CUDA
// A register that holds two FP16 sums.
RB_DEVICE long long whole(rb_u32 halves) {
  int low, high;
  asm("{ .reg .b16 l, h; mov.b32 {l, h}, %2; cvt.rzi.s32.f16 %0, l; cvt.rzi.s32.f16 %1, h; }"
      : "=r"(low), "=r"(high)
      : "r"(halves));
  return low + high;
}
#endif

// The check needs only the sum of all of C, which is the same however the lanes share C out.
template <class Accumulator>
RB_DEVICE void add_up(Accumulator& c, rb_u64* sums) {
#if RB_HIP
  asm volatile("" : "+v"(c));  // or clang takes C apart for this sum, inside the hot loop
#endif
  long long sum = 0;
  RB_UNROLL
  for (int i = 0; i < ACCUMULATORS; ++i) sum += whole(c[i]);
  rb_atomic_add(&sums[rb_item() % SUMS], (rb_u64)sum);
}
