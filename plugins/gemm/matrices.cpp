#include "matrices.hpp"

#include <cstring>

namespace gemm {
namespace {

constexpr int kLeastPeriod = 1 << 16;

bool is_prime(std::uint64_t number) {
  for (std::uint64_t divisor = 2; divisor * divisor <= number; ++divisor) {
    if (number % divisor == 0) return false;
  }
  return true;
}

/// The `rank`-th prime past every dimension. It divides no stride, so no two rows, columns or members of
/// a batch are alike; and with a rank each, A and B do not repeat together.
std::uint64_t period(const Problem& problem, int rank) {
  std::uint64_t prime = std::max({kLeastPeriod, problem.m, problem.n, problem.k, problem.batch});
  while (rank > 0) rank -= is_prime(++prime);
  return prime;
}

}  // namespace

Matrix::Matrix(rb::Host host, Type type, std::uint64_t elements, std::uint64_t period, std::uint32_t memory)
    : host_(host),
      format_(format_of(type)),
      is_managed_(memory == RB_MEMORY_MANAGED),
      buffer_(host.allocate<std::uint8_t>(elements * format_.bits / 8, memory)),
      values_(std::min(period, elements)) {}

void Matrix::fill(const Draw& draw) {
  std::vector<std::uint64_t> codes(values_.size());
  for (std::size_t i = 0; i < codes.size(); ++i) {
    codes[i] = draw(format_);
    values_[i] = format_.decode(codes[i]);
  }
  const std::vector<std::uint8_t> pattern = rb::pack(codes, format_.bits);
  if (!is_managed_) return host_.fill(buffer_, pattern);
  // The host writes managed memory, as a program that uses it does: the pages then start on its side.
  host_.wait();
  for (std::uint64_t at = 0; at < buffer_.count; at += pattern.size()) {
    std::memcpy(buffer_.data + at, pattern.data(),
                std::min<std::uint64_t>(pattern.size(), buffer_.count - at));
  }
}

std::vector<double> Matrix::read(const std::vector<std::uint64_t>& indices) const {
  const std::uint64_t width = format_.bits / 8;
  std::vector<std::uint64_t> codes(indices.size());
  for (std::size_t i = 0; i < indices.size(); ++i)
    host_.copy(&codes[i], buffer_.data + indices[i] * width, width);
  host_.wait();
  std::vector<double> values(codes.size());
  std::ranges::transform(codes, values.begin(), [&](std::uint64_t code) { return format_.decode(code); });
  return values;
}

Matrices::Matrices(rb::Host host, const Problem& problem, std::uint32_t memory)
    : a(host, problem.input, problem.batch * problem.stride_a(), period(problem, 1), memory),
      b(host, problem.input, problem.batch * problem.stride_b(), period(problem, 2), memory),
      c(host, problem.output(), problem.batch * problem.stride_c(), period(problem, 3), memory) {}

void Matrices::fill(rb::Data::Pattern pattern) {
  rb::Data data(pattern);
  // C is as narrow as the inputs, which leaves an integer sum room to grow.
  const rb::Format byte = format_of(Type::i8);
  const Draw draw = [&](const rb::Format& format) {
    return format.is_integer() ? format.encode(byte.decode(data.next(byte))) : data.next(format);
  };
  for (Matrix* matrix : {&a, &b, &c}) matrix->fill(draw);
}

}  // namespace gemm
