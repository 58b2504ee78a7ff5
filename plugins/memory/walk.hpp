// Read bandwidth, for every level.
#pragma once

#include <roofbench/plugin.hpp>

namespace memory {

enum class Level { lds, l1, gl1, l2, mall, dram, swept };

/// Gives the benchmark the kernel, the audit's expectations and the case for reading from that level.
void read_from(Level level, const rb::Host& host, rb::Benchmark& benchmark);

}  // namespace memory
