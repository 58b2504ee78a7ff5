// Copies over any set of links at once, by the copy engines or by a kernel.
#pragma once

#include <roofbench/plugin.hpp>

namespace links {

/// Which copies a case makes among its devices.
enum class Traffic {
  from_host,  ///< to each device
  to_host,    ///< from each device
  one_way,    ///< from the first device to each other one
  every_way,  ///< from each device to each other one
};

enum class Mover { engine, kernel };

/// Gives the benchmark its case and, for a kernel, its source.
void copy(Traffic traffic, Mover mover, const rb::Host& host, rb::Benchmark& benchmark);

}  // namespace links
