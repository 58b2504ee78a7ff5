// A roofbench plugin in C++: how many 32-bit population counts the device does in a second.
#include <bit>
#include <roofbench/plugin.hpp>

#include "embedded/arch.toml.h"
#include "embedded/popcount.hip.h"

constexpr std::uint32_t kSteps = 16, kSeed = 0x9E3779B1;

struct Popcount : rb::Case {
  rb::Host host;
  rb_function* kernel;
  std::uint64_t chains = host.count("setting.chains");
  rb::Grid grid = host.grid(8);  // 8 workgroups to a compute unit, unless the user says otherwise
  rb::Buffer<std::uint32_t> sums = host.allocate<std::uint32_t>(grid.items());

  Popcount(rb::Host core, const rb::Benchmark& self)
      : host(core), kernel(core.compile(self.source, self.entry)) {}

  double enqueue(std::uint64_t iterations) override {
    host.launch(kernel, grid, sums, kSeed, rb::narrow(iterations));
    return static_cast<double>(grid.items() * chains * kSteps) * static_cast<double>(iterations);
  }

  void verify() override {
    enqueue(2);
    const std::vector<std::uint32_t> found = host.download(sums);
    for (std::uint64_t item = 0; item < found.size(); item += 1 + found.size() / 4096) {
      std::uint32_t sum = 0;
      for (std::uint64_t chain = 0; chain < chains; ++chain) {
        auto value = static_cast<std::uint32_t>(kSeed * (item + chain + 1));
        for (std::uint32_t step = 0; step < 2 * kSteps; ++step) value += std::popcount(value);
        sum += value;
      }
      if (found[item] != sum) rb::fail("work-item ", item, " has ", found[item], ", not ", sum);
    }
  }
};

static std::vector<rb::Benchmark> benchmarks(rb::Host host) {
  const std::uint64_t chains = host.count("setting.chains", 8);  // a case's own, once there is one
  return {{.name = "popcount.u32",
           .flags = RB_CLOCK_BOUND,
           .unit = "GOP/s",
           .roof = RB_ROOF_VECTOR,
           .label = "popcount",
           .csv_column = "PopcountOps",
           .limit_per_cu_clock = host.number("popcount.ops_per_clock"),
           .source = rb::define("CHAINS", chains) + rb::define("STEPS", kSteps) + popcount_hip,
           .entry = "popcount",
           .instructions = {{host.text("popcount.instruction"), static_cast<double>(chains * kSteps), 1}},
           .max_other_share = 0.55,  // NVIDIA adds in an instruction of its own
           .settings = {{.name = "chains", .defaults = "8", .minimum = 1, .maximum = 32}},
           .prepare = rb::make<Popcount>(),
           .quantity = RB_QUANTITY_OPERATION_RATE,
           .base_unit = "OP/s"}};
}

RB_PLUGIN("popcount", "1.0", arch_toml, benchmarks)
