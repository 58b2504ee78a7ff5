// The memory test. One pass checks that each cell still holds the last pattern, and writes the next.
#include "access.h"

constexpr rb_u32 kWords = RB_VECTOR_BYTES / 4;

struct Pattern {
  rb_u32 seed;  // zero for the cell's own address
  rb_u32 inversion;
};

struct Mismatch {
  rb_u64 address;
  rb_u32 expected, found;
};

RB_DEVICE Words words_at(rb_u64 address, Pattern pattern) {
  Words words;
  RB_UNROLL
  for (rb_u32 i = 0; i < kWords; ++i) words[i] = i % 2 ? (rb_u32)(address >> 32) : (rb_u32)address + 4 * i;
  if (pattern.seed != 0) {
    const rb_u32 first = (rb_u32)address + (rb_u32)(address >> 32) * 0x9E3779B1u + pattern.seed;
    RB_UNROLL
    for (rb_u32 i = 0; i < kWords; ++i) words[i] = (first + i) * 0x85EBCA6Bu;
    RB_UNROLL
    for (rb_u32 i = 0; i < kWords; ++i) words[i] = (words[i] ^ words[i] >> 15) * 0xC2B2AE35u;
    RB_UNROLL
    for (rb_u32 i = 0; i < kWords; ++i) words[i] ^= words[i] >> 16;
  }
  RB_UNROLL
  for (rb_u32 i = 0; i < kWords; ++i) words[i] ^= pattern.inversion;
  return words;
}

// Without a count, nothing is checked: the first pass finds whatever the memory held.
RB_KERNEL(exchange, Words* cells, rb_u32 trips, Pattern last, Pattern next, rb_u64* count, Mismatch* log) {
  const rb_clock_probe probe;
  const rb_u32 group_size = rb_group_size();
  Words* cell = cells + (rb_u64)rb_group() * trips * group_size + rb_thread();
  RB_NO_UNROLL
  for (rb_u32 trip = 0; trip < trips; ++trip, cell += group_size) {
    const Words found = load(cell), expected = words_at((rb_u64)cell, last);
    store(cell, words_at((rb_u64)cell, next));
    rb_u32 differences = 0;
    RB_UNROLL
    for (rb_u32 i = 0; i < kWords; ++i) differences |= found[i] ^ expected[i];
    if (differences == 0 || !count) continue;
    RB_UNROLL
    for (rb_u32 i = 0; i < kWords; ++i) {
      if (found[i] == expected[i]) continue;
      const rb_u64 slot = rb_atomic_add(count, 1ull);
      if (slot < LOG_ENTRIES) log[slot] = {(rb_u64)cell + 4 * i, expected[i], found[i]};
    }
  }
}
