// A plugin that is wrong, or merely unusual, in the way that the variable ODD_PLUGIN names.
#include <roofbench/plugin.h>

#include <csignal>
#include <cstddef>
#include <cstdlib>
#include <cstring>
#include <stdexcept>

namespace {

bool is(const char* oddity) {
  const char* chosen = std::getenv("ODD_PLUGIN");
  return chosen && std::strcmp(chosen, oddity) == 0;
}

__attribute__((constructor)) void on_load() {
  if (is("crash_on_load")) std::raise(SIGSEGV);
  if (is("throw_on_load")) throw std::runtime_error("no licence file");
}

rb_status list(const rb_host* host) {
  if (is("crash_in_list")) std::raise(SIGSEGV);
  if (is("throw_in_list")) throw std::runtime_error("no licence file");
  struct {
    rb_benchmark known;
    double from_a_later_version;
  } one{{.size = sizeof(rb_benchmark), .name = "odd.one", .unit = "GB/s", .note = "a note"}, 1};
  if (is("longer_structs")) one.known.size = sizeof one;
  if (is("shorter_structs")) one.known.size = offsetof(rb_benchmark, note);
  if (is("taken_benchmark")) one.known.name = "probe.a";
  if (is("taken_column")) one.known.csv_column = "ProbeOps";
  if (is("taken_bound")) one.known.csv_column = "ProbeOpsLow";
  if (is("bad_name")) one.known.name = "../odd";
  if (is("listed_twice")) host->add_benchmark(host, &one.known);
  return host->add_benchmark(host, &one.known);
}

}  // namespace

const rb_plugin* roofbench_plugin() {
  static const rb_plugin plugin{
      .size = sizeof plugin,
      .abi = is("newer_abi") ? RB_ABI_VERSION + 1U : RB_ABI_VERSION,
      .name = is("taken_name") ? "probe" : "odd",
      .arch_toml = is("bad_table") ? "[arch.odd]\ninherits = 'nothing'" : nullptr,
      .list = is("no_list") ? nullptr : list,
      .prepare = [](const rb_host*, const char*, void**) -> rb_status { return RB_OK; },
      .enqueue = [](const rb_host*, void*, uint64_t, double*) -> rb_status { throw 42; },
      .verify = [](const rb_host*, void*) -> rb_status { return RB_OK; }};
  return is("null") ? nullptr : &plugin;
}
