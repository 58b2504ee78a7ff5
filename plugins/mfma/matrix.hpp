// The case that times and checks one row's instruction, in any form.
#pragma once

#include <roofbench/burn.hpp>

#include "row.hpp"

namespace mfma {

/// The grid unless the user sets one.
struct Occupancy {
  std::uint64_t workgroups_per_cu, workgroup_size;
};

rb::Prepare matrix_case(const Row& row, Occupancy occupancy);

}  // namespace mfma
