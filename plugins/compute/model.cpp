#include "model.hpp"

namespace compute {

std::uint64_t Model::multiply_add(std::uint64_t a, std::uint64_t b, std::uint64_t c) const {
  if (accumulator.bits == input.bits) {
    if (input.is_integer()) return (c + a * b) & input.mask();
    const double x = input.decode(a), y = input.decode(b), z = input.decode(c);
    if (input.bits != 32) return input.encode(std::fma(x, y, z));
    return input.encode(std::fma(static_cast<float>(x), static_cast<float>(y), static_cast<float>(z)));
  }
  double products = 0;
  for (int shift = 0; shift < accumulator.bits; shift += input.bits) {
    products += input.decode(a >> shift & input.mask()) * input.decode(b >> shift & input.mask());
  }
  return accumulator.encode(accumulator.decode(c) + products);
}

Model::Pair Model::shear(Pair start, Pair by, std::uint64_t steps) const {
  Pair at = feeds_back() ? start : Pair{};
  for (std::uint64_t step = 0; step < steps; ++step) {
    at.x = multiply_add(feeds_back() ? at.y : start.x, by.x, at.x);
    at.y = multiply_add(feeds_back() ? at.x : start.x, by.y, at.y);
  }
  return at;
}

std::uint64_t Model::ride(std::uint64_t rider, Pair start, Pair by, std::uint64_t steps) const {
  Pair at = start;
  for (std::uint64_t step = 0; step < steps; ++step) {
    rider = multiply_add(at.y, by.x, rider);
    at = shear(at, by, 1);
    rider = multiply_add(at.x, by.y, rider);
  }
  return rider;
}

std::uint64_t Model::draw(rb::Data& data) const {
  std::uint64_t packed = 0;
  for (int shift = 0; shift < accumulator.bits; shift += input.bits) packed |= data.next(input) << shift;
  return packed;
}

Model::Pair Model::multipliers(rb::Data::Pattern pattern) const {
  using enum rb::Data::Pattern;
  if (pattern == zeros) return {};
  if (pattern == random && input.is_integer()) {
    // Odd, with every byte positive: x86's dot product takes one operand as unsigned.
    return {0x5D2B6F1937594D6B & accumulator.mask(), 0x3B77154F6D2D5367 & accumulator.mask()};
  }
  const double a = pattern == random ? 0.6180339887498949 : 1;
  Pair by{};
  for (int shift = 0; shift < accumulator.bits; shift += input.bits) {
    by.x |= input.encode(a) << shift;
    by.y |= input.encode(-a) << shift;
  }
  return by;
}

}  // namespace compute
