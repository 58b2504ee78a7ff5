// Loads and multiply-adds in a ratio that is chosen at run time. Each trip loads LOADS vectors and shears
// them in pairs: x += a y, y += b x. With b = -a that is a rotation, so the values neither decay nor
// overflow, and depend on every step. A shear is one multiply-add for each float loaded, and so is the sum.

typedef rb_vector<float> Floats;
constexpr int kLanes = RB_VECTOR_BYTES / 4, kPairs = LOADS / 2;

RB_DEVICE void add_product(Floats& to, Floats value, const Floats& by) {
#ifdef __FMA__
  // In assembly, because compilers that tune for some processors split a chain of fused multiply-adds.
  Floats sum = to;  // g++ keeps an array in memory if assembly names one of its elements
#ifdef __AVX512F__
  asm("vfmadd231ps %2, %1, %0" : "+v"(sum) : "v"(value), "v"(by));
#else
  asm("vfmadd231ps %2, %1, %0" : "+v"(sum) : "v"(value), "m"(by));  // the pairs fill all 16 registers
#endif
  to = sum;
#else
  to = to + value * by;
#endif
}

// A GPU computes on one wave while another waits for memory. A core has to ask for its data early, and
// bit by bit while it computes.
RB_DEVICE void fetch_ahead(const Floats* at) {
#if RB_CPU
  __builtin_prefetch((const char*)at + 4096);
#endif
}

// Dual issue needs its halves' registers in different banks, which no compiler promises. So one vector is
// in the registers t to t_end, and the other in f to f_end.
#define PAIR(t, f, i)                                                                                  \
  DUAL_ISSUE " v[" #t "+" #i "], %2, v[" #f "+" #i "] :: " DUAL_ISSUE " v[" #t "+" #i "+1], %2, v[" #f \
             "+" #i "+1]\n"
#define ADD_PRODUCT(to, t, t_end, from, f, f_end, by) \
  asm(PAIR(t, f, 0) PAIR(t, f, 2)                     \
      : "+{v[" #t ":" #t_end "]}"(to)                 \
      : "{v[" #f ":" #f_end "]}"(from), "s"(by[0]))

RB_DEVICE void shear(Floats (&x)[kPairs], Floats (&y)[kPairs], const Floats& a, const Floats& b) {
#if defined(DUAL_ISSUE) && LOADS == 8
  ADD_PRODUCT(x[0], 16, 19, y[0], 34, 37, a);
  ADD_PRODUCT(x[1], 20, 23, y[1], 38, 41, a);
  ADD_PRODUCT(x[2], 24, 27, y[2], 42, 45, a);
  ADD_PRODUCT(x[3], 28, 31, y[3], 46, 49, a);
  ADD_PRODUCT(y[0], 34, 37, x[0], 16, 19, b);
  ADD_PRODUCT(y[1], 38, 41, x[1], 20, 23, b);
  ADD_PRODUCT(y[2], 42, 45, x[2], 24, 27, b);
  ADD_PRODUCT(y[3], 46, 49, x[3], 28, 31, b);
#else
  RB_UNROLL
  for (int i = 0; i < kPairs; ++i) add_product(x[i], y[i], a);
  RB_UNROLL
  for (int i = 0; i < kPairs; ++i) add_product(y[i], x[i], b);
#endif
}

RB_KERNEL(mix, const Floats* data, rb_u32 trips, rb_u32 shears, float a_value, float b_value,
          float weight_value, rb_u32* sums) {
  const rb_clock_probe probe;
  const Floats ones = Floats{} + 1.0f;
  const Floats a = ones * a_value, b = ones * b_value, weight = ones * weight_value;
  const Floats* next = data + (rb_u64)rb_wave() * trips * LOADS * RB_WAVE_SIZE + rb_lane();
  Floats sum = {};
  RB_NO_UNROLL
  for (rb_u32 trip = 0; trip < trips; ++trip, next += LOADS * RB_WAVE_SIZE) {
    Floats x[kPairs], y[kPairs];
    RB_UNROLL
    for (int i = 0; i < kPairs; ++i) {
      x[i] = next[2 * i * RB_WAVE_SIZE];
      y[i] = next[(2 * i + 1) * RB_WAVE_SIZE];
      fetch_ahead(next + 2 * i);
      fetch_ahead(next + 2 * i + 1);
    }
    RB_NO_UNROLL
    for (rb_u32 left = shears / UNROLL; left > 0; --left) {
      RB_UNROLL
      for (int step = 0; step < UNROLL; ++step) {
        shear(x, y, a, b);
        fetch_ahead(next + LOADS + step);
      }
    }
    RB_NO_UNROLL
    for (rb_u32 step = 0; step < shears % UNROLL; ++step) {
      shear(x, y, a, b);
      fetch_ahead(next + LOADS + step);
    }
    RB_UNROLL
    for (int i = 0; i < kPairs; ++i) {
      add_product(sum, x[i], weight);
      add_product(sum, y[i], weight);
    }
  }
  rb_u32 total = 0;
  RB_UNROLL
  for (int lane = 0; lane < kLanes; ++lane) total += (rb_u32)rb_bits((float)sum[lane]);
  // Adding many equal totals shifts their high bits out, so those are folded into the low ones first.
  rb_atomic_add(&sums[rb_item() % SUMS], total ^ total >> 16);
}
