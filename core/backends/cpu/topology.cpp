#include "backends/cpu/topology.hpp"

#include <sched.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <boost/uuid/name_generator_sha1.hpp>
#include <boost/uuid/uuid_io.hpp>
#include <set>

#include "util/files.hpp"

namespace roofbench::cpu {
namespace {

std::string cpu_fact(int cpu, std::string_view file) {
  return system_fact(formatted("/sys/devices/system/cpu/cpu{}/{}", cpu, file));
}

/// The value of the first "key : value" line.
std::string field(const std::string& text, std::string_view key) {
  for (const std::string& line : split(text, '\n')) {
    const std::size_t colon = line.find(':');
    if (colon != std::string::npos && trimmed(line.substr(0, colon)) == key)
      return trimmed(line.substr(colon + 1));
  }
  return "";
}

std::uint64_t leading_number(const std::string& text) { return std::strtoull(text.c_str(), nullptr, 10); }

void describe_caches(const std::vector<int>& cores, Values& facts) {
  for (int index = 0; index < 8; ++index) {
    const auto cache_fact = [&](int cpu, std::string_view name) {
      return cpu_fact(cpu, formatted("cache/index{}/{}", index, name));
    };
    const auto bytes = static_cast<std::int64_t>(leading_number(cache_fact(cores[0], "size")) * 1024);
    if (bytes == 0 || cache_fact(cores[0], "type") == "Instruction") continue;
    std::set<std::string> instances;
    for (const int core : cores) instances.insert(cache_fact(core, "shared_cpu_list"));
    facts[formatted("l{}_bytes", cache_fact(cores[0], "level"))] = bytes;
    facts["last_cache_total_bytes"] = bytes * static_cast<std::int64_t>(instances.size());
  }
}

std::int64_t widest_vector_bytes() {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx512f")) return 64;
  if (__builtin_cpu_supports("avx")) return 32;
#endif
  return 16;
}

}  // namespace

std::vector<int> usable_cores() {
  cpu_set_t allowed;
  CPU_ZERO(&allowed);
  sched_getaffinity(0, sizeof allowed, &allowed);
  std::vector<int> cores;
  std::set<std::string> seen;
  for (int cpu = 0; cpu < CPU_SETSIZE; ++cpu) {
    if (!CPU_ISSET(cpu, &allowed)) continue;
    const std::string siblings = cpu_fact(cpu, "topology/thread_siblings_list");
    if (siblings.empty() || seen.insert(siblings).second) cores.push_back(cpu);
  }
  return cores;
}

DeviceInfo describe_host() {
  utsname system{};
  uname(&system);
  const std::string cpuinfo = system_fact("/proc/cpuinfo");
  const std::string model = field(cpuinfo, "model name");
  const std::vector<int> cores = usable_cores();
  DeviceInfo info{.backend = "cpu", .name = model.empty() ? "CPU" : model, .arch = system.machine};
  // A CPU reports no UUID. One derived from the host's name still tells the nodes of a cluster apart.
  info.uuid = to_string(boost::uuids::name_generator_sha1(boost::uuids::ns::dns())(system.nodename));
  info.facts["multiprocessors"] = static_cast<std::int64_t>(cores.size());
  info.facts["vector_bytes"] = widest_vector_bytes();
  info.facts["memory_bytes"] = std::int64_t{sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE)};
  info.facts["features"] = field(cpuinfo, "flags") + field(cpuinfo, "Features");
  describe_caches(cores, info.facts);
  info.versions["driver"] = formatted("Linux {}", system.release);
  info.versions["runtime"] = std::string("pinned threads");
  return info;
}

std::uint64_t available_bytes() {
  std::uint64_t bytes = leading_number(field(system_fact("/proc/meminfo"), "MemAvailable")) * 1024;
  const Path root = "/sys/fs/cgroup";
  Path group = root;
  for (const Path& part : Path("." + field(system_fact("/proc/self/cgroup"), "0").erase(0, 1))) {
    group /= part;
    // Half of a limit: what is in use cannot be told from page cache that would give way.
    if (const std::uint64_t limit = leading_number(system_fact(group / "memory.max"))) {
      bytes = std::min(bytes, limit / 2);
    }
  }
  return bytes;
}

}  // namespace roofbench::cpu
