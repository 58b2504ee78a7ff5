// A case on its device, from the plugin's `prepare` to its `destroy`.
#pragma once

#include "measure/sampler.hpp"
#include "plugins/host.hpp"

namespace roofbench {

class Prepared {
 public:
  /// `values` are all the keys that the plugin can read.
  Prepared(const rb_plugin& plugin, const std::string& benchmark, std::unique_ptr<Device> device,
           Values values, Host::Compile compile);
  Prepared(const Prepared&) = delete;
  Prepared& operator=(const Prepared&) = delete;
  ~Prepared();

  const Host& host() const { return host_; }

  /// The seconds that one repeat takes on the host's clock.
  double time_on_host();

  /// Why the check failed; empty if it passed.
  std::string verify();

  /// Times that many repeats. `while_busy` is called once they are enqueued.
  Sample sample(std::uint64_t iterations, const std::function<void()>& while_busy = [] {});

 private:
  double enqueue(std::uint64_t iterations);

  rb_plugin plugin_;
  std::unique_ptr<Device> device_;
  Host host_;
  void* state_ = nullptr;
};

}  // namespace roofbench
