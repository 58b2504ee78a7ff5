// The one place where HIP and CUDA differ: each header gives its calls the same names.
#pragma once

#ifdef ROOFBENCH_HIP
#include "backends/gpu/hip.hpp"
#else
#include "backends/gpu/cuda.hpp"
#endif

#include "util/error.hpp"

namespace roofbench::gpu {

inline void check(Status status, std::string_view action) {
  if (status != kSuccess) throw Error("{} failed: {}", action, describe(status));
}

}  // namespace roofbench::gpu
