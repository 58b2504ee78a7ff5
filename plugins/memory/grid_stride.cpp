#include "grid_stride.hpp"

#include <roofbench/numbers.hpp>

#include "embedded/grid_stride.hip.h"
#include "levels.hpp"

namespace memory {
namespace {

class GridStride : public rb::Case {
 public:
  GridStride(rb::Host host, const rb::Benchmark& benchmark, const Access& access)
      : host_(host),
        kernel_(host.compile(benchmark.source, benchmark.entry)),
        pattern_(rb::Data::chosen(host)) {
    const std::uint64_t trip_bytes = access.loads_per_trip * host.count("device.vector_bytes");
    const std::uint64_t item_trips = dram_array_bytes(host, 1) / trip_bytes;
    grid_ = access.grid(host, item_trips);
    trips_ = rb::narrow(item_trips / grid_.items());
    if (trips_ == 0) rb::fail("the grid has more work-items than the array has vectors; lower workgroups");
    // Whole trips of so large a grid may cover too little of a small array to outsize the caches.
    if (trips_ * grid_.items() * trip_bytes < Levels(host).least_dram_set && !host.has_workgroups())
      grid_.workgroups = host.setting("workgroups", item_trips / ++trips_ / grid_.workgroup_size);
    data_ = host.allocate<std::uint32_t>(trips_ * grid_.items() * trip_bytes / 4);
    total_ = host.allocate<std::uint32_t>(1);
    fill(pattern_);
    host.record("working_set_bytes", static_cast<double>(data_.bytes()));
  }

  double enqueue(std::uint64_t iterations) override {
    for (std::uint64_t i = 0; i < iterations; ++i) host_.launch(kernel_, grid_, data_, trips_, 0U, total_);
    return static_cast<double>(iterations) * static_cast<double>(data_.bytes());
  }

  void verify() override {
    const std::uint32_t expected = fill(rb::Data::Pattern::random);
    host_.fill(total_, {0});
    host_.launch(kernel_, grid_, data_, trips_, ~0U, total_);
    const std::uint32_t found = host_.download(total_).front();
    if (pattern_ != rb::Data::Pattern::random) fill(pattern_);
    if (found != expected) rb::fail("the words read add up to ", found, ", not ", expected);
  }

 private:
  /// Returns what the words add up to.
  std::uint32_t fill(rb::Data::Pattern pattern) {
    const std::vector<std::uint32_t> period = rb::Data(pattern).values<std::uint32_t>(kPeriod);
    host_.fill(data_, period);
    return sum_of_repeated(period, data_.count);
  }

  rb::Host host_;
  rb_function* kernel_;
  rb::Data::Pattern pattern_;
  rb::Grid grid_;
  std::uint32_t trips_ = 0;
  rb::Buffer<std::uint32_t> data_, total_;
};

}  // namespace

rb::Variant grid_stride_read(const rb::Host& host, const Access& access) {
  return {.source = access.macros(host) + grid_stride_hip,
          .entry = "grid_stride",
          .instructions = {access.loads(host, access.loads_per_trip)},
          .prepare = rb::make<GridStride>(access)};
}

}  // namespace memory
