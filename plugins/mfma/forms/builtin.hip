// AMD's MFMA and WMMA instructions, through the compiler's builtins.
#include "fragment.h"

typedef SCALAR Accumulator __attribute__((ext_vector_type(ACCUMULATORS)));

RB_DEVICE void multiply(const Fragment& a_fragment, const Fragment& b_fragment, Accumulator& c, int index) {
  const auto a = rb_bits(a_fragment), b = rb_bits(b_fragment);
  MULTIPLY;
}

#include "register_loop.h"
