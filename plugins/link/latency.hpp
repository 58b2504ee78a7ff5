// The time that one load from a peer's memory takes.
#pragma once

#include <roofbench/plugin.hpp>

namespace links {

/// Gives the benchmark its kernel and its case.
void follow_ring(const rb::Host& host, rb::Benchmark& benchmark);

}  // namespace links
