// AMD's MFMA and WMMA: one wave, with every operand in registers.
#include "embedded/builtin.hip.h"
#include "form.hpp"

namespace mfma {
namespace {

std::string builtin_source(const Row& row) {
  const std::string arguments = row.arguments.empty() ? "a, b, c, 0, 0, 0" : row.arguments;
  return register_loop_macros(row, rb::cat("c = ", row.builtin, '(', arguments, ')')) + builtin_hip;
}

}  // namespace

const Form kBuiltin{
    .name = "builtin", .backend = "hip", .source = builtin_source, .a = a_in_registers, .b = b_in_registers};

}  // namespace mfma
