// The shear kernel's arithmetic on the host, bit for bit.
#pragma once

#include <roofbench/numbers.hpp>

namespace compute {

struct Model {
  rb::Format input;
  rb::Format accumulator;  ///< the input's format, or a wider one for a dot product

  /// Whether a result can be the next operand.
  bool feeds_back() const { return accumulator.bits == input.bits || input.is_integer(); }

  /// c + a * b, on one accumulator's width of packed operands.
  std::uint64_t multiply_add(std::uint64_t a, std::uint64_t b, std::uint64_t c) const;

  struct Pair {
    std::uint64_t x, y;
  };

  /// Where a pair is after that many steps with the multipliers `by`.
  Pair shear(Pair start, Pair by, std::uint64_t steps) const;

  /// Where a rider is after adding both products of each of those steps.
  std::uint64_t ride(std::uint64_t rider, Pair start, Pair by, std::uint64_t steps) const;

  /// One accumulator's width of operands.
  std::uint64_t draw(rb::Data& data) const;

  /// One accumulator's width of bits, over and over in 64.
  std::uint64_t repeated(std::uint64_t bits) const { return bits * (~std::uint64_t{0} / accumulator.mask()); }

  /// Multipliers that keep a shear of this pattern's data bounded and moving.
  Pair multipliers(rb::Data::Pattern pattern) const;
};

}  // namespace compute
