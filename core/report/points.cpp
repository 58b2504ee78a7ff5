#include "report/points.hpp"

#include "profile/profile.hpp"

namespace roofbench {

std::vector<UserKernel> read_points(const Path& file, const Datatypes& datatypes) {
  std::vector<UserKernel> points;
  for (const KernelAnalysis& one : analyze(read_profile({file}, {}, datatypes, ""), {}).kernels) {
    const Kernel& kernel = one.kernel;
    const auto traffic = kernel.bytes.find(main_memory_key());
    if (!one.rate || traffic == kernel.bytes.end() || !(traffic->second.total > 0)) continue;
    const std::string datatype = split(one.main_work, '.').back();
    points.push_back({kernel.name, *kernel.operations.at(one.main_work).total, *traffic->second.total,
                      *kernel.seconds, datatype == kAny ? "" : datatype});
  }
  return points;
}

}  // namespace roofbench
