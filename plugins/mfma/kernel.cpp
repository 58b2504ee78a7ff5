#include "kernel.hpp"

#include "embedded/registers.hip.h"
#include "embedded/warpgroup.hip.h"

namespace mfma {
namespace {

constexpr std::uint64_t kChains = 4;

struct Registers {
  std::string scalar, constraint;
  std::uint64_t count;
};

Registers accumulator_registers(const Row& row) {
  const std::uint64_t elements = row.m * row.n / row.team();
  if (row.accumulator == "f16") return {"rb_u32", "r", elements / 2};
  if (row.accumulator == "i32") return {"int", "r", elements};
  return row.accumulator == "f64" ? Registers{"double", "d", elements} : Registers{"float", "f", elements};
}

/// Numbers an asm statement's operands as they are added.
class Operands {
 public:
  std::string one(std::string& list, const std::string& constraint, const std::string& expression) {
    list += rb::cat(list.empty() ? "" : ", ", '"', constraint, "\"(", expression, ')');
    return rb::cat('%', count_++);
  }

  std::string group(std::string& list, const std::string& constraint, const std::string& before,
                    const std::string& after, std::uint64_t size) {
    std::string text;
    for (std::uint64_t i = 0; i < size; ++i)
      text += (i ? ", " : "") + one(list, constraint, rb::cat(before, i, after));
    return '{' + text + '}';
  }

 private:
  int count_ = 0;
};

/// PTX names every register of every matrix, so the statement is written out from the shape.
std::string ptx_statement(const Row& row) {
  Operands operands;
  std::string outputs, inputs;
  const auto matrix = [&](const std::string& name, std::uint64_t elements) {
    return row.input.bits == 64 ? operands.group(inputs, "d", name + ".real(", ")", elements)
                                : operands.group(inputs, "r", name + ".word[", "]", row.bytes(elements) / 4);
  };
  const Registers sums = accumulator_registers(row);
  const std::string c = operands.group(outputs, '+' + sums.constraint, "c[", "]", sums.count);
  std::string text = rb::cat(row.builtin, ' ', c, ", ", matrix("a", row.a_per_lane()), ", ");
  text += row.is_warpgroup ? operands.one(inputs, "l", "b") : matrix("b", row.b_per_lane()) + ", " + c;
  if (row.is_sparse) text += ", " + operands.one(inputs, "r", "index") + ", 0";
  if (row.is_warpgroup) text += ", " + row.arguments;
  return rb::cat("asm volatile(\"", text, ";\" : ", outputs, " : ", inputs, ')');
}

}  // namespace

std::string kernel_source(const Row& row) {
  const Registers sums = accumulator_registers(row);
  const std::string common =
      rb::define("MULTIPLY",
                 row.is_ptx ? ptx_statement(row) : rb::cat("c = ", row.builtin, '(', row.arguments, ')')) +
      rb::define("SCALAR", sums.scalar) + rb::define("ACCUMULATORS", sums.count) + rb::define("SUMS", kSums) +
      rb::define("A_FRAGMENTS", kAFragments) + rb::define("PER_TRIP", row.per_trip());
  if (!row.is_warpgroup) {
    return common + rb::define("B_FRAGMENTS", kBFragments) + rb::define("CHAINS", kChains) + registers_hip;
  }
  return common + rb::define("TILE_BYTES", row.n * kTileRowBytes) +
         rb::define("STEP_BYTES", row.bytes(row.k)) + rb::define("CONSTRAINT", "\"+", sums.constraint, '"') +
         warpgroup_hip;
}

}  // namespace mfma
