#pragma once

#include "matrices.hpp"

namespace gemm {

/// Fails unless `multiply`, with an alpha of 1, gives the problem's product. Overwrites the matrices.
void check(const Problem& problem, Matrices& matrices, const std::function<void()>& multiply);

}  // namespace gemm
