// The transfer family: the driver's own copies, and what it takes to launch a kernel.
#include <cstring>
#include <roofbench/numbers.hpp>
#include <roofbench/plugin.hpp>

#include "embedded/arch.toml.h"
#include "embedded/mark.hip.h"

namespace transfer {
namespace {

using Word = std::uint32_t;
using Pattern = rb::Data::Pattern;

constexpr std::uint64_t kPeriod = 65521;         ///< words before the data repeats: a prime
constexpr std::uint64_t kWindow = 64 * kPeriod;  ///< words that the check reads back at a time

enum class Place { device, peer, pinned, pageable };

/// One end of a copy.
class End {
 public:
  End(rb::Host host, Place place, std::uint64_t count) : host_(host), place_(place) {
    if (place == Place::pageable) {
      pageable_.resize(count);
      words = {pageable_.data(), count};
    } else {
      words = host.allocate<Word>(count, place == Place::device ? RB_MEMORY_DEVICE
                                         : place == Place::peer ? RB_MEMORY_PEER
                                                                : RB_MEMORY_PINNED);
    }
  }

  /// The device must be idle.
  void fill(const std::vector<Word>& period) const {
    if (!is_on_host()) return host_.fill(words, period);
    for (std::uint64_t at = 0; at < words.count; at += kPeriod) {
      std::copy_n(period.data(), std::min(kPeriod, words.count - at), words.data + at);
    }
  }

  bool holds(const std::vector<Word>& period) const {
    if (is_on_host()) return repeats(words, period);
    const auto window = host_.allocate<Word>(std::min(kWindow, words.count), RB_MEMORY_PINNED);
    for (std::uint64_t at = 0; at < words.count; at += kWindow) {
      const rb::Buffer<Word> part{window.data, std::min(kWindow, words.count - at)};
      host_.copy(part.data, words.data + at, part.bytes());
      host_.wait();
      if (!repeats(part, period)) return false;
    }
    return true;
  }

  rb::Buffer<Word> words;

 private:
  bool is_on_host() const { return place_ == Place::pinned || place_ == Place::pageable; }

  static bool repeats(rb::Buffer<Word> found, const std::vector<Word>& period) {
    for (std::uint64_t at = 0; at < found.count; at += kPeriod) {
      const std::uint64_t bytes = std::min(kPeriod, found.count - at) * sizeof(Word);
      if (std::memcmp(found.data + at, period.data(), bytes) != 0) return false;
    }
    return true;
  }

  rb::Host host_;
  Place place_;
  std::vector<Word> pageable_;
};

class Copy : public rb::Case {
 public:
  Copy(rb::Host host, const rb::Benchmark&, Place from, Place to)
      : host_(host),
        pattern_(rb::Data::chosen(host)),
        is_local_(from == to),
        source_(host, from, words()),
        target_(host, to, words()) {
    source_.fill(period(pattern_));
    host.record("copy_bytes", static_cast<double>(source_.words.bytes()));
    if (from == Place::pinned) host.connect(RB_HOST_MEMORY, 0);
    if (to == Place::pinned) host.connect(0, RB_HOST_MEMORY);
    if (to == Place::peer) host.record("peer", host.text("device.peer_pci_address"));
  }

  /// A link carries each byte once. Within the device, the same memory is both read and written.
  double enqueue(std::uint64_t iterations) override {
    const std::uint64_t bytes = source_.words.bytes();
    for (std::uint64_t i = 0; i < iterations; ++i) host_.copy(target_.words.data, source_.words.data, bytes);
    return static_cast<double>(iterations) * static_cast<double>(bytes) * (is_local_ ? 2 : 1);
  }

  void verify() override {
    const std::vector<Word> expected = period(Pattern::random);
    source_.fill(expected);
    target_.fill(period(Pattern::zeros));
    enqueue(1);
    host_.wait();
    const bool arrived = target_.holds(expected);
    if (pattern_ != Pattern::random) source_.fill(period(pattern_));
    if (!arrived) rb::fail("the copy differs from its source");
  }

 private:
  static std::vector<Word> period(Pattern pattern) { return rb::Data(pattern).values<Word>(kPeriod); }

  std::uint64_t words() const {
    const std::uint64_t bytes =
        is_local_ ? std::min(host_.count("transfer.device_bytes"), host_.count("device.free_bytes") / 16 * 7)
                  : host_.count("transfer.link_bytes");
    // Whole pages, since drivers copy an odd size by a slower path.
    constexpr std::uint64_t kPage = 4096;
    if (bytes < kPage) rb::fail("a copy must have at least ", kPage, " bytes; raise its size in the table");
    return bytes / kPage * kPage / sizeof(Word);
  }

  rb::Host host_;
  Pattern pattern_;
  bool is_local_;
  End source_, target_;
};

/// Launches follow each other with no wait between them, so the figure is what each one adds to a stream.
class Launch : public rb::Case {
 public:
  Launch(rb::Host host, const rb::Benchmark& benchmark)
      : host_(host),
        kernel_(host.compile(benchmark.source, benchmark.entry)),
        grid_{host.setting("workgroups", 1), host.setting("workgroup_size", host.count("device.wave_size"))},
        marks_(host.allocate<Word>(grid_.items())),
        value_(rb::Data(rb::Data::chosen(host)).values<Word>(1).front()) {}

  double enqueue(std::uint64_t iterations) override {
    for (std::uint64_t i = 0; i < iterations; ++i) host_.launch(kernel_, grid_, marks_, value_);
    return static_cast<double>(iterations);
  }

  void verify() override {
    host_.fill(marks_, {~value_});
    enqueue(1);
    const auto marked = static_cast<std::uint64_t>(std::ranges::count(host_.download(marks_), value_));
    if (marked != marks_.count) rb::fail(marked, " of ", marks_.count, " work-items left their mark");
  }

 private:
  rb::Host host_;
  rb_function* kernel_;
  rb::Grid grid_;
  rb::Buffer<Word> marks_;
  Word value_;
};

rb::Benchmark copy(const rb::Host& host, const std::string& name, Place from, Place to) {
  rb::Benchmark benchmark{.name = "transfer." + name,
                          .flags = RB_ON_REQUEST | (from == to ? 0 : RB_EXCLUSIVE),
                          .unit = "GB/s",
                          .note = from == to ? "bytes read plus bytes written" : "",
                          .prepare = rb::make<Copy>(from, to),
                          .quantity = RB_QUANTITY_BYTE_RATE,
                          .base_unit = "B/s"};
  if (to == Place::peer && host.has("device.name") && !host.has("device.peer")) {
    benchmark.skip("there is no other GPU whose memory this one can access");
  }
  return benchmark;
}

rb::Benchmark launch(const rb::Host& host) {
  rb::Benchmark benchmark{.name = "transfer.launch",
                          .flags = RB_ON_REQUEST | RB_LOWER_IS_BETTER | RB_LOOP_FREE,
                          .unit = "us",
                          .unit_scale = 1e-6,
                          .source = mark_hip,
                          .entry = "mark",
                          .max_other_share = 0.97,  // finding the address is all the rest
                          .prepare = rb::make<Launch>(),
                          .quantity = RB_QUANTITY_TIME,
                          .base_unit = "s"};
  if (host.is_gpu())
    benchmark.instructions = {{host.text("transfer.store"), sizeof(Word), sizeof(Word), true}};
  return benchmark;
}

std::vector<rb::Benchmark> benchmarks(rb::Host host) {
  using enum Place;
  std::vector<rb::Benchmark> all{copy(host, "h2d_pinned", pinned, device),
                                 copy(host, "h2d_pageable", pageable, device),
                                 copy(host, "d2h_pinned", device, pinned),
                                 copy(host, "d2h_pageable", device, pageable),
                                 copy(host, "device", device, device),
                                 copy(host, "peer", device, peer),
                                 launch(host)};
  for (rb::Benchmark& benchmark : all) {
    benchmark.flags |= RB_REPEATABLE_CHECK;
    if (!host.is_gpu()) benchmark.skip("a CPU has no driver to copy or launch through");
  }
  return all;
}

}  // namespace
}  // namespace transfer

RB_PLUGIN("transfer", PLUGIN_VERSION, arch_toml, transfer::benchmarks)
