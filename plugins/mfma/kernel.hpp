#pragma once

#include "row.hpp"

namespace mfma {

/// The kernel that issues this row's instruction. Its entry is `matrix`.
std::string kernel_source(const Row& row);

}  // namespace mfma
