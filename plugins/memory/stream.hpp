// Device memory's bandwidth with writes.
#pragma once

#include <roofbench/plugin.hpp>

namespace memory {

/// By the number of arrays that are read for the one that is written.
enum class Operation : std::uint64_t { write = 0, copy = 1, triad = 2 };

/// Gives the benchmark the kernel, the audit's expectations and the case for that operation.
void stream(Operation operation, const rb::Host& host, rb::Benchmark& benchmark);

}  // namespace memory
