// What one case multiplies: C = alpha op(A) op(B) + beta C, column-major and densely packed.
#pragma once

#include <roofbench/numbers.hpp>

namespace gemm {

enum class Type { f64, f32, xf32, f16, bf16, i8, i32 };

std::string name_of(Type type);
rb::Format format_of(Type type);

struct Problem {
  /// From the settings. Skips a combination of types that no library has.
  explicit Problem(const rb::Host& host);

  int m, n, k, batch;
  bool trans_a, trans_b;
  double beta;
  Type input, accumulator;

  /// The type in which C is stored.
  Type output() const { return input == Type::i8 || input == Type::xf32 ? accumulator : input; }
  /// "f16 inputs with an f32 accumulator"
  std::string types() const;

  int lda() const { return trans_a ? k : m; }
  int ldb() const { return trans_b ? n : k; }
  std::int64_t stride_a() const { return std::int64_t{m} * k; }
  std::int64_t stride_b() const { return std::int64_t{k} * n; }
  std::int64_t stride_c() const { return std::int64_t{m} * n; }

  double operations() const { return 2.0 * m * n * k * batch; }
  /// Of all three matrices.
  double bytes() const;
  /// The least that must move: each matrix once, and C twice if it is read.
  double traffic() const;
};

}  // namespace gemm
