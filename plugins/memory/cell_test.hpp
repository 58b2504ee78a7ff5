// The memory test: nearly all free memory, written and read back in patterns.
#pragma once

#include <roofbench/plugin.hpp>

namespace memory {

/// Gives the benchmark its kernel, its setting and its case.
void test_cells(const rb::Host& host, rb::Benchmark& benchmark);

}  // namespace memory
