#pragma once

#include <string>
#include <vector>

#include "report/fleet.hpp"
#include "report/points.hpp"

namespace roofbench {

/// A device that the page shows in full.
struct Shown {
  Path file;
  Run run;  ///< with this one device
};

/// What the page draws. page/data.js describes it as the scripts see it.
struct Page {
  std::vector<Shown> devices;
  std::size_t device_count = 0;
  std::vector<Group> groups;
  std::vector<UserKernel> kernels;
};

std::string render_page(const Page& page);

}  // namespace roofbench
