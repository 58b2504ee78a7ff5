#include "latency.hpp"

#include "embedded/follow.hip.h"
#include "payload.hpp"

namespace links {
namespace {

constexpr std::uint32_t kStrideWords = 128, kCheckHops = 101;

class Ring : public rb::Case {
 public:
  Ring(rb::Host host, const rb::Benchmark& benchmark)
      : host_(host),
        kernel_(host.compile(benchmark.source, benchmark.entry)),
        cursor_(host.upload<std::uint32_t>({0})) {
    host.connect(0, 1);
    const rb::Host peer = host.devices()[1];
    ring_ = peer.allocate<std::uint32_t>(host.count("link.copy_bytes") / 4 / kStrideWords * kStrideWords);
    peer.launch(peer.compile(benchmark.source, "make_ring"), {peer.count("device.compute_units"), 256}, ring_,
                rb::narrow(ring_.count), kStrideWords);
    peer.wait();
  }

  double enqueue(std::uint64_t iterations) override {
    host_.launch(kernel_, {}, ring_, cursor_, rb::narrow(iterations));
    hops_ += iterations;
    return static_cast<double>(iterations);
  }

  void verify() override {
    enqueue(kCheckHops);
    const std::uint64_t found = host_.download(cursor_).front(),
                        expected = hops_ * kStrideWords % ring_.count;
    if (found != expected) rb::fail("the loads led to word ", found, " of the peer's ring, not ", expected);
  }

 private:
  rb::Host host_;
  rb_function* kernel_;
  Words cursor_, ring_;
  std::uint64_t hops_ = 0;
};

}  // namespace

void follow_ring(const rb::Host& host, rb::Benchmark& benchmark) {
  benchmark.prepare = rb::make<Ring>();
  if (!host.is_gpu()) return;
  benchmark.source = follow_hip;
  benchmark.entry = "follow";
  benchmark.instructions = {{host.text("device.load_instruction"), 4, 4, true}};
  benchmark.max_other_share = 0.95;  // a few cycles, beside a thousand for the load
}

}  // namespace links
