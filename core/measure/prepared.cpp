#include "measure/prepared.hpp"

#include <cmath>

#include "util/time.hpp"

namespace roofbench {

Prepared::Prepared(const rb_plugin& plugin, const std::string& benchmark, std::unique_ptr<Device> device,
                   Values values, Host::Compile compile)
    : plugin_(plugin),
      device_(std::move(device)),
      host_(std::move(values), device_.get(), std::move(compile)) {
  host_.check(plugin.prepare(host_.abi(), benchmark.c_str(), &state_));
}

Prepared::~Prepared() {
  host_.abi()->wait(host_.abi());  // the device may still be using the plugin's memory
  if (plugin_.destroy) plugin_.destroy(state_);
}

double Prepared::enqueue(std::uint64_t iterations) {
  double work = 0;
  host_.check(plugin_.enqueue(host_.abi(), state_, iterations, &work));
  if (!std::isfinite(work) || work <= 0) throw Error("the plugin counted {} as its work", work);
  return work;
}

double Prepared::time_on_host() {
  const Clock::time_point start = Clock::now();
  enqueue(1);
  device_->wait();
  return seconds_since(start);
}

std::string Prepared::verify() {
  try {
    host_.check(plugin_.verify(host_.abi(), state_));
    return "";
  } catch (const PluginStop& stop) {
    if (stop.status == RB_SKIPPED) throw;
    return formatted("verification failed: {}", stop.what());
  }
}

Sample Prepared::sample(std::uint64_t iterations, const std::function<void()>& while_busy) {
  device_->start_timing();
  Sample sample{.work = enqueue(iterations)};
  device_->stop_timing();
  while_busy();
  sample.timing = device_->timing();
  if (!(sample.timing.seconds > 0)) throw Error("the device timed a sample at zero; raise iterations");
  return sample;
}

}  // namespace roofbench
