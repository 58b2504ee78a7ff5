// NVIDIA's management library. It comes with the driver and its header does not, so the few parts of
// its stable ABI that are needed are declared here.
#include <array>

#include "backends/gpu/vendor.hpp"
#include "util/library.hpp"

namespace roofbench::gpu {
namespace {

constexpr int kOk = 0, kInsufficientSize = 7;
constexpr unsigned kInstantPowerField = 186, kDieSensor = 0, kSmClock = 1;

struct FieldValue {
  unsigned field, scope;
  long long timestamp, latency;
  int type, status;
  union {
    unsigned as_unsigned;
    double widest;
  };
};

constexpr std::array<std::pair<unsigned long long, const char*>, 5> kThrottleReasons{
    {{0x4, "power cap"},
     {0x8, "hardware slowdown"},
     {0x20, "thermal"},
     {0x40, "hardware thermal"},
     {0x80, "power brake"}}};

class Nvml : public Telemetry {
 public:
  Nvml(Library library, void* device) : library_(library), device_(device) {}

  Reading read() override {
    Reading reading;
    unsigned value = 0;
    // nvmlDeviceGetPowerUsage averages over a second on newer cards, which outlasts most cases.
    FieldValue power{.field = kInstantPowerField};
    if (call("nvmlDeviceGetFieldValues", 1, &power) == kOk && power.status == kOk) {
      reading.watts = power.as_unsigned / 1e3;
    } else if (call("nvmlDeviceGetPowerUsage", &value) == kOk) {
      reading.watts = value / 1e3;
    }
    if (call("nvmlDeviceGetEnforcedPowerLimit", &value) == kOk) reading.power_limit_watts = value / 1e3;
    if (call("nvmlDeviceGetTemperature", kDieSensor, &value) == kOk) reading.celsius = value;
    if (call("nvmlDeviceGetClockInfo", kSmClock, &value) == kOk) reading.clock_mhz = value;
    unsigned long long reasons = 0;
    reading.reports_throttling = call("nvmlDeviceGetCurrentClocksThrottleReasons", &reasons) == kOk;
    for (const auto& [bit, name] : kThrottleReasons) {
      if (reasons & bit) reading.throttle_reasons.emplace_back(name);
    }
    return reading;
  }

  unsigned processes() override {
    unsigned count = 0;
    const int status = call("nvmlDeviceGetComputeRunningProcesses_v3", &count, static_cast<void*>(nullptr));
    return status == kInsufficientSize ? count : 0;
  }

 private:
  template <class... Arguments>
  int call(const char* name, Arguments... arguments) const {
    return library_.has(name) ? library_.function<int(void*, Arguments...)>(name)(device_, arguments...) : -1;
  }

  Library library_;
  void* device_;
};

}  // namespace

std::unique_ptr<Telemetry> open_telemetry(const DeviceInfo& info) {
  const std::optional<Library> library = Library::first_of({"libnvidia-ml.so.1"});
  if (!library || library->function<int()>("nvmlInit_v2")() != kOk) return nullptr;
  // By address: NVML numbers devices in its own order, whatever CUDA_VISIBLE_DEVICES says.
  void* device = nullptr;
  const auto find = library->function<int(const char*, void**)>("nvmlDeviceGetHandleByPciBusId_v2");
  if (find(info.pci_address.c_str(), &device) != kOk) return nullptr;
  return std::make_unique<Nvml>(*library, device);
}

}  // namespace roofbench::gpu
