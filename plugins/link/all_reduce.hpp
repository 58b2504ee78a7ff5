// The bus bandwidth of an all-reduce over every device, through RCCL or NCCL.
#pragma once

#include <roofbench/plugin.hpp>

namespace links {

rb::Prepare all_reduce();

}  // namespace links
