// A C++ plugin as version 1's users wrote them: it reads another plugin's keys, has a setting of its own
// that is called `variant`, and fills in structs both by name and by position.
#include <roofbench/numbers.hpp>
#include <roofbench/plugin.hpp>

#include "embedded/version1_cpp.hip.h"
#include "embedded/version1_cpp.toml.h"

namespace {

struct Add : rb::Case {
  rb::Host host;
  rb_function* kernel;
  rb::Grid grid = host.grid(2, 64);
  std::uint64_t lanes = host.count("device.vector_bytes") / 4;
  rb::Buffer<float> data = host.allocate<float>(2 * grid.items() * lanes);
  rb::Buffer<std::uint64_t> totals = host.upload(std::vector<std::uint64_t>(grid.items()));

  Add(rb::Host core, const rb::Benchmark& self, int extra) : host(core), kernel(core.compile(self.source, self.entry)) {
    host.fill(data, rb::Data(rb::Data::Pattern::constant).values<float>(1));
    host.record("extra", extra + static_cast<double>(host.setting("variant", 0)));
    host.record("sizes", rb::cat(host.list("version1_cpp.sizes").back(), ' ', host.members("version1_cpp").front()));
    host.record("stream_bytes", host.number("memory.stream_bytes"));
  }

  double enqueue(std::uint64_t iterations) override {
    host.launch(kernel, grid, data, 2.0F, rb::narrow(iterations), totals);
    return static_cast<double>(iterations * grid.items() * lanes * 4);
  }

  void verify() override {
    host.fill(totals, {0});
    enqueue(3);
    const std::vector<std::uint64_t> found = host.download(totals);
    const std::uint64_t size = grid.workgroup_size, wave = host.count("device.wave_size");
    for (std::uint64_t item = 0; item < found.size(); ++item) {
      const std::uint64_t place = item % size + item / size + size + grid.workgroups + item % wave + item / wave;
      const auto wanted = static_cast<std::uint32_t>(place + lanes * rb::Format::named("f32")->encode(6));
      if (found[item] != wanted) rb::fail("work-item ", item, " has ", found[item], ", not ", wanted);
    }
  }
};

std::vector<rb::Benchmark> benchmarks(rb::Host host) {
  rb::Benchmark add{.name = "version1_cpp.add",
                    .unit = "GB/s",
                    .note = host.text("version1_cpp.row.note"),
                    .source = rb::define("UNUSED", 1) + version1_cpp_hip,
                    .entry = "add",
                    .max_other_share = 0.99,
                    .settings = {{"variant", RB_INTEGER, "4", "", 1, 9}},
                    .prepare = rb::make<Add>(10)};
  if (host.is_gpu()) add.instructions = {{host.text("memory.load"), 16, 16, true}};
  return {add};
}

}  // namespace

RB_PLUGIN("version1_cpp", "1", version1_cpp_toml, benchmarks)
