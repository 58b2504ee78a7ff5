#include "chase.hpp"

#include <bit>
#include <numeric>
#include <random>

#include "embedded/chase.hip.h"
#include "levels.hpp"

namespace memory {
namespace {

constexpr std::uint64_t kHops = 31;  ///< to a trip: a prime, so that a lost trip is never a whole lap

class Chase : public rb::Case {
 public:
  Chase(rb::Host host, const rb::Benchmark& benchmark)
      : host_(host),
        kernel_(host.compile(benchmark.source, benchmark.entry)),
        line_bytes_(host.count("memory.line_bytes")) {
    const std::uint64_t bytes = host.count("setting.working_set");
    if (bytes % line_bytes_ != 0) rb::fail("working_set must be a multiple of ", line_bytes_, " bytes");
    if (bytes > host.count("device.free_bytes") / 8 * 7)
      rb::skip("the working set is more than the free memory");
    lines_ = host.allocate<char>(bytes);
    order_.resize(rb::narrow(bytes / line_bytes_));
    std::iota(order_.begin(), order_.end(), 0);
    std::ranges::shuffle(order_, std::mt19937_64());
    const rb::Grid everyone = host.is_gpu() ? rb::Grid{host.count("device.compute_units"), 256} : rb::Grid{};
    host.launch(host.compile(benchmark.source, "link_lines"), everyone, lines_, host.upload(order_),
                std::uint64_t{order_.size()}, line_bytes_);
    cursor_ = host.upload<std::uint64_t>({expected_address()});
  }

  double enqueue(std::uint64_t iterations) override {
    host_.launch(kernel_, {}, cursor_, rb::narrow(iterations));
    hops_ += iterations * kHops;
    return static_cast<double>(iterations * kHops);
  }

  /// Goes once round, or far enough to turn over the last cache, which also leaves the caches settled.
  void verify() override {
    const std::uint64_t lap = std::min<std::uint64_t>(order_.size(), Levels(host_).last_cache / line_bytes_);
    enqueue(lap / kHops + 2);
    if (host_.download(cursor_).front() != expected_address()) {
      rb::fail("the chase did not end on the line that is ", hops_, " hops from its start");
    }
  }

 private:
  std::uint64_t expected_address() const {
    return reinterpret_cast<std::uint64_t>(lines_.data) + order_[hops_ % order_.size()] * line_bytes_;
  }

  rb::Host host_;
  rb_function* kernel_;
  std::uint64_t line_bytes_, hops_ = 0;
  std::vector<std::uint32_t> order_;
  rb::Buffer<char> lines_;
  rb::Buffer<std::uint64_t> cursor_;
};

}  // namespace

void chase(const rb::Host& host, rb::Benchmark& benchmark) {
  if (!std::has_single_bit(host.count("memory.line_bytes")))
    rb::bad_table("memory.line_bytes must be a power of two");
  benchmark.source = rb::define("HOPS", kHops) + chase_hip;
  benchmark.entry = "chase";
  if (host.is_gpu()) benchmark.instructions = {{host.text("device.load_instruction"), 8 * kHops, 8, true}};
  benchmark.prepare = rb::make<Chase>();
}

}  // namespace memory
