#include "copies.hpp"

#include "embedded/send.hip.h"
#include "payload.hpp"

namespace links {
namespace {

constexpr std::uint64_t kLoads = 4;

/// Memory at one end of a copy. That of the host belongs to the device that it is near.
struct End {
  std::uint32_t place;  ///< a device's index, or RB_HOST_MEMORY
  std::uint32_t owner;
  Words words;
};

/// The copies of one source that one device makes.
struct Sender {
  rb::Host device;
  End source;
  std::vector<End> targets;
  rb_function* kernel = nullptr;
  rb::Buffer<std::int64_t> distances;
};

class Copies : public rb::Case {
 public:
  Copies(rb::Host host, const rb::Benchmark& benchmark, Traffic traffic, Mover mover)
      : host_(host), devices_(host.devices()), vector_words_(host.count("device.vector_bytes") / 4) {
    if (mover == Mover::kernel) grid_ = host.grid(host.count("link.workgroups_per_cu"));
    const std::uint64_t trip_words = kLoads * grid_.workgroup_size * vector_words_;
    words_ = host.count("link.copy_bytes") / 4 / trip_words * trip_words;
    host.record("copy_bytes", static_cast<double>(4 * words_));
    for (std::uint32_t device = 0; device < devices_.size(); ++device) {
      payloads_.emplace_back(devices_[device]);
      if (traffic != Traffic::one_way || device == 0) add_sender(device, traffic);
    }
    for (Sender& sender : senders_) {
      if (mover == Mover::kernel) add_kernel(sender, benchmark);
    }
  }

  double enqueue(std::uint64_t iterations) override {
    std::uint64_t copies = 0;
    for (std::uint64_t i = 0; i < iterations; ++i) {
      for (const Sender& sender : senders_) {
        send(sender);
        copies += sender.targets.size();
      }
    }
    return static_cast<double>(copies) * static_cast<double>(4 * words_);
  }

  void verify() override {
    std::vector<std::uint32_t> seeds;
    for (const Sender& sender : senders_)
      payloads_[sender.source.owner].write(sender.source.words, seeds.emplace_back(new_seed()));
    enqueue(1);
    wait_for_all(devices_);
    for (std::size_t i = 0; i < senders_.size(); ++i) {
      for (const End& target : senders_[i].targets) {
        payloads_[target.owner].check(
            target.words, seeds[i],
            rb::cat("the copy from ", name_of(senders_[i].source), " to ", name_of(target)));
      }
    }
  }

 private:
  std::string name_of(const End& end) const {
    return end.place == RB_HOST_MEMORY ? "the host" : devices_[end.place].text("device.id");
  }

  End end_at(std::uint32_t place, std::uint32_t sender) const {
    const bool is_host = place == RB_HOST_MEMORY;
    const std::uint32_t owner = is_host ? sender : place;
    return {place, owner,
            devices_[owner].allocate<std::uint32_t>(words_, is_host ? RB_MEMORY_PINNED : RB_MEMORY_DEVICE)};
  }

  void add_sender(std::uint32_t device, Traffic traffic) {
    const std::uint32_t from = traffic == Traffic::from_host ? RB_HOST_MEMORY : device;
    Sender& sender = senders_.emplace_back(Sender{devices_[device], end_at(from, device)});
    const auto add_target = [&](std::uint32_t to) {
      host_.connect(from, to);
      sender.targets.push_back(end_at(to, device));
    };
    if (traffic == Traffic::from_host) return add_target(device);
    if (traffic == Traffic::to_host) return add_target(RB_HOST_MEMORY);
    if (devices_.size() == 1) rb::skip("the run has no other GPU");
    for (std::uint32_t other = 0; other < devices_.size(); ++other) {
      if (other != device) add_target(other);
    }
  }

  void add_kernel(Sender& sender, const rb::Benchmark& benchmark) const {
    const auto vector_index = [&](const End& end) {
      return reinterpret_cast<std::intptr_t>(end.words.data) / static_cast<std::int64_t>(4 * vector_words_);
    };
    std::vector<std::int64_t> distances;
    distances.reserve(sender.targets.size());
    for (const End& target : sender.targets)
      distances.push_back(vector_index(target) - vector_index(sender.targets[0]));
    sender.kernel = sender.device.compile(benchmark.source, benchmark.entry);
    sender.distances = sender.device.upload(distances);
  }

  void send(const Sender& sender) const {
    const Words source = sender.source.words;
    if (!sender.kernel) {
      for (const End& target : sender.targets)
        sender.device.copy(target.words.data, source.data, source.bytes());
      return;
    }
    const std::uint64_t targets = sender.targets.size();
    const rb::Grid grid{(grid_.workgroups + targets - 1) / targets * targets, grid_.workgroup_size};
    sender.device.launch(sender.kernel, grid, source, sender.targets[0].words, sender.distances,
                         rb::narrow(targets), words_ / vector_words_);
  }

  rb::Host host_;
  std::vector<rb::Host> devices_;
  std::uint64_t vector_words_, words_ = 0;
  rb::Grid grid_{1, 256};
  std::vector<Payload> payloads_;  ///< by device
  std::vector<Sender> senders_;
};

}  // namespace

void copy(Traffic traffic, Mover mover, const rb::Host& host, rb::Benchmark& benchmark) {
  benchmark.prepare = rb::make<Copies>(traffic, mover);
  if (mover == Mover::engine || !host.is_gpu()) return;
  const double width = host.number("device.vector_bytes");
  benchmark.source = rb::define("LOADS", kLoads) + send_hip;
  benchmark.entry = "send";
  benchmark.instructions = {{host.text("device.load_instruction"), kLoads * width, width, true},
                            {host.text("link.store"), kLoads * width, width, true}};
  benchmark.max_other_share = 0.9;  // a link is slow enough to hide any addressing
}

}  // namespace links
