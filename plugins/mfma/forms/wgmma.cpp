// Hopper's wgmma: four warps, with A in registers and B as a tile in shared memory.
#include "embedded/wgmma.hip.h"
#include "ptx.hpp"

namespace mfma {
namespace {

constexpr std::uint64_t kTileRowBytes = 128;

std::string wgmma_source(const Row& row) {
  if (row.arguments.empty())
    rb::bad_table(row.key, " lacks the key 'arguments', wgmma's trailing operands; add it");
  PtxStatement statement(row);
  const std::string c = statement.c(), a = statement.fragment("a", row.a_per_lane()),
                    b = statement.input('l', "b"), index = statement.sparse_index();
  return kernel_macros(row, statement.with(rb::cat(c, ", ", a, ", ", b, index, ", ", row.arguments))) +
         rb::define("TILE_BYTES", row.n * kTileRowBytes) + rb::define("STEP_BYTES", row.bytes(row.k)) +
         rb::define("CONSTRAINT", "\"+", accumulator_of(row).constraint, '"') + wgmma_hip;
}

Layout b_as_tile(const Row& row) {
  const int bits = row.input.bits;
  return {8 * row.n * kTileRowBytes / bits,
          [=](const std::vector<std::uint64_t>& codes) { return rb::pack(codes, bits); }};
}

}  // namespace

const Form kWgmma{.name = "wgmma",
                  .backend = "cuda",
                  .waves = 4,
                  .per_trip = 4,
                  .workgroups_per_cu = 1,  // its two warpgroups fill the tensor cores, and the registers
                  .max_other_share = 0.8,  // a wgmma runs for 128 cycles, while the warps set up the next
                  .has_f16_accumulator = true,
                  .source = wgmma_source,
                  .a = a_in_registers,
                  .b = b_as_tile};

}  // namespace mfma
