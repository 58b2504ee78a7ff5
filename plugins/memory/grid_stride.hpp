// Device memory's read bandwidth, with each lane's loads a whole grid apart.
#pragma once

#include "access.hpp"

namespace memory {

rb::Variant grid_stride_read(const rb::Host& host, const Access& access);

}  // namespace memory
