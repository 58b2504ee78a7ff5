// Latency against working-set size.
#pragma once

#include <roofbench/plugin.hpp>

namespace memory {

/// Gives the benchmark the pointer-chasing kernel, the audit's expectations and the case.
void chase(const rb::Host& host, rb::Benchmark& benchmark);

}  // namespace memory
