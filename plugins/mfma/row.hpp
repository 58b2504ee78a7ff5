// One row of the matrix table, and all that follows from its shape.
#pragma once

#include <roofbench/numbers.hpp>

namespace mfma {

constexpr std::uint64_t kFragmentBytes = 64, kAFragments = 4, kBFragments = 2;
constexpr std::uint64_t kTileRowBytes = 128;
constexpr std::uint64_t kSums = 4096;

struct Row {
  /// Stops with RB_BAD_TABLE, naming the key, where the row is incomplete or impossible.
  Row(const rb::Host& host, const std::string& key);

  std::string builtin, arguments, instruction, accumulator;
  std::uint64_t m = 0, n = 0, k = 0;  ///< a sparse row's K counts A's zeros too
  rb::Format input;
  std::uint64_t copies = 1;  ///< of each operand, across the wave
  std::uint64_t wave_size = 0;
  bool is_sparse = false, is_ptx = false, is_warpgroup = false;

  /// The work-items that issue one instruction together.
  std::uint64_t team() const { return is_warpgroup ? 4 * wave_size : wave_size; }
  std::uint64_t stored_k() const { return is_sparse ? k / 2 : k; }
  std::uint64_t a_per_lane() const { return m * stored_k() * copies / team(); }
  std::uint64_t b_per_lane() const { return n * k * copies / team(); }
  std::uint64_t bytes(std::uint64_t elements) const { return elements * input.bits / 8; }

  std::uint64_t per_trip() const { return is_warpgroup ? 4 : 32; }
  double ops_per_lane() const { return 2 * static_cast<double>(m * n * k) / static_cast<double>(team()); }

  /// Why the shape cannot be the instruction's; empty if it can. A wrong one would miscount the work.
  std::string shape_conflict() const;
};

}  // namespace mfma
