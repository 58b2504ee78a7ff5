// NVIDIA's mma.sync: one warp, with every operand in registers.
#include "embedded/mma_sync.hip.h"
#include "ptx.hpp"

namespace mfma {
namespace {

std::string mma_sync_source(const Row& row) {
  PtxStatement statement(row);
  const std::string c = statement.c(), a = statement.fragment("a", row.a_per_lane()),
                    b = statement.fragment("b", row.b_per_lane()), index = statement.sparse_index();
  return register_loop_macros(row, statement.with(rb::cat(c, ", ", a, ", ", b, ", ", c, index))) +
         mma_sync_hip;
}

}  // namespace

const Form kMmaSync{.name = "mma_sync",
                    .backend = "cuda",
                    .has_f16_accumulator = true,
                    .source = mma_sync_source,
                    .a = a_in_registers,
                    .b = b_in_registers};

}  // namespace mfma
