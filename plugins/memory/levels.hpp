// The memory hierarchy of a device, and the working set that reaches each level and no nearer one.
#pragma once

#include <roofbench/host.hpp>

namespace memory {

struct Levels {
  explicit Levels(const rb::Host& host);

  /// Capacities in bytes; zero where the level is absent or unknown.
  std::uint64_t l1 = 0;                      ///< of one compute unit
  std::uint64_t gl1 = 0;                     ///< of one shader array of RDNA
  std::uint64_t l2 = 0;                      ///< what one compute unit sees: its own die's
  std::uint64_t mall = 0;                    ///< the Infinity Cache, or a CPU's L3
  std::uint64_t all_l2 = 0, last_cache = 0;  ///< over the whole device

  /// Working sets in bytes; zero where none fits.
  std::uint64_t l1_set = 0, gl1_set = 0, l2_set = 0, mall_set = 0;
  std::uint64_t least_dram_set = 0;

  std::uint64_t dies = 0;  ///< zero where the compute units do not tell
  bool is_partition = false;
};

/// The bytes for each of `arrays` buffers that stream through device memory. Skips the case where too little
/// is free for them to outsize the caches.
std::uint64_t dram_array_bytes(const rb::Host& host, std::uint64_t arrays);

/// From 4 KiB to beyond the last cache, four to each doubling.
std::vector<std::uint64_t> sweep_sizes(const Levels& levels);

/// As "48 KiB" or "1.5 MiB".
std::string size_text(double bytes);

}  // namespace memory
