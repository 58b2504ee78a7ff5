#include "levels.hpp"

#include <bit>
#include <cmath>

namespace memory {
namespace {

constexpr std::uint64_t kKiB = 1024, kMiB = kKiB * kKiB;
constexpr std::uint64_t kSmallestL1 = 16 * kKiB;  ///< of any device known, so safe for an unknown one
constexpr std::uint64_t kOutsize = 4;             ///< a set this many times a cache's size flushes it

std::uint64_t size_of(const rb::Host& host, const std::string& table_key, const std::string& driver_key) {
  const std::uint64_t listed = host.count(table_key);
  return listed > 0 ? listed : host.count(driver_key);
}

}  // namespace

Levels::Levels(const rb::Host& host)
    : l1(size_of(host, "memory.l1_bytes", "device.l1_bytes")),
      gl1(host.count("memory.gl1_bytes")),
      l2(size_of(host, "memory.l2_bytes", "device.l2_bytes")),
      mall(size_of(host, "device.mall_bytes", "device.l3_bytes")) {
  const std::uint64_t units = host.count("device.compute_units"), per_die = host.count("memory.cus_per_die");
  dies = per_die == 0 ? 1 : units % per_die == 0 ? units / per_die : 0;
  // Products with smaller dies exist. Where the count is unknown, assume the most that any has.
  constexpr std::uint64_t kMostDies = 8;
  all_l2 = l2 * (dies > 0 ? dies : kMostDies);
  last_cache = std::max({all_l2, mall, host.count("device.last_cache_total_bytes")});

  const std::string mode = host.text("device.partition");
  const std::vector<std::string> whole = host.list("memory.whole_device_cus");
  const auto lists = [&](std::uint64_t count) {
    return std::ranges::count(whole, std::to_string(count)) > 0;
  };
  is_partition = mode.empty() ? !lists(0) && !lists(units) : !mode.starts_with("SPX");

  l1_set = std::bit_floor((l1 > 0 ? l1 : kSmallestL1) / 2);
  gl1_set = std::bit_floor(gl1 / 2);
  l2_set = std::bit_floor(l2 / std::max<std::uint64_t>(host.count("memory.l2_divisor"), 1));
  if (l2_set < kOutsize * l1) l2_set = 0;
  // Under NPS4 a partition reaches only a quarter of the MALL, which its smaller L2 total allows for.
  mall_set = std::min(kOutsize * all_l2, mall / 2);
  if (mall_set < 2 * all_l2) mall_set = 0;
  least_dram_set = kOutsize * last_cache;
}

std::uint64_t dram_array_bytes(const rb::Host& host, std::uint64_t arrays) {
  const std::uint64_t least = Levels(host).least_dram_set, usable = host.count("device.free_bytes") / 8 * 7;
  const std::uint64_t bytes = std::min(std::max(host.count("device.stream_bytes"), least), usable / arrays);
  if (bytes * arrays < std::max(least, kMiB * arrays)) {
    const double limit = host.number("device.memory_limit_bytes");
    rb::skip("the working set must be ", size_text(static_cast<double>(least)),
             ", four times the last cache, and only ", size_text(static_cast<double>(usable)), " is usable",
             limit > 0 ? " under the memory limit of " + size_text(limit) : "");
  }
  return bytes;
}

std::vector<std::uint64_t> sweep_sizes(const Levels& levels) {
  const std::uint64_t end = std::clamp(levels.least_dram_set, 64 * kMiB, 8 * kKiB * kMiB);
  std::vector<std::uint64_t> sizes{4 * kKiB};
  while (sizes.back() < end)
    sizes.push_back(sizes.back() + std::max(4 * kKiB, std::bit_floor(sizes.back()) / 4));
  return sizes;
}

std::string size_text(double bytes) {
  const bool large = bytes >= kMiB;
  const double hundredths = std::floor(100 * bytes / static_cast<double>(large ? kMiB : kKiB));
  return rb::cat(hundredths / 100, large ? " MiB" : " KiB");
}

}  // namespace memory
