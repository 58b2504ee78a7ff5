/* A roofbench plugin in plain C: how many atomic additions to device memory the device does in a second. */
#include <roofbench/plugin.h>
#include <stdlib.h>
#include <string.h>

#include "embedded/arch.toml.h"
#include "embedded/atomics.hip.h"

enum { ADDS_PER_TRIP = 32 };

typedef struct {
  rb_function* kernel;
  void* counters;
  uint32_t count, spacing;
  uint64_t bytes, workgroups, workgroup_size;
} state;

static rb_status list(const rb_host* host) {
  const rb_benchmark benchmark = {.size = sizeof benchmark,
                                  .method = 1,
                                  .name = "atomics.add",
                                  .unit = "GOP/s",
                                  .csv_column = "AtomicAddOps",
                                  .source = atomics_hip,
                                  .entry = "add",
                                  .quantity = RB_QUANTITY_OPERATION_RATE,
                                  .base_unit = "OP/s"};
  const rb_instruction add = {.size = sizeof add,
                              .pattern = host->text(host, "atomics.instruction"),
                              .credited = ADDS_PER_TRIP,
                              .each = 1};
  const rb_setting counters = {.size = sizeof counters,
                               .type = RB_INTEGER,
                               .name = "counters",
                               .defaults = "65536",
                               .minimum = 1,
                               .maximum = 1 << 20};
  rb_status status = host->add_benchmark(host, &benchmark);
  if (status == RB_OK) status = host->add_instruction(host, &add);
  return status == RB_OK ? host->add_setting(host, &counters) : status;
}

/* The user's setting or else our choice, recorded in the result either way. */
static uint64_t setting(const rb_host* host, const char* key, double choice) {
  const double used = host->number(host, key, choice);
  host->record_number(host, key, used);
  return (uint64_t)used;
}

static rb_status prepare(const rb_host* host, const char* benchmark, void** handle) {
  (void)benchmark; /* there is only one */
  const int is_cpu = strcmp(host->text(host, "device.backend"), "cpu") == 0;
  const double per_cu = host->number(host, "setting.workgroups_per_cu", is_cpu ? 1 : 8);
  state ready = {.count = (uint32_t)host->number(host, "setting.counters", 0),
                 .spacing = (uint32_t)host->number(host, "atomics.spacing", 0),
                 .workgroups = setting(host, "setting.workgroups",
                                       per_cu * host->number(host, "device.compute_units", 0)),
                 .workgroup_size = setting(host, "setting.workgroup_size", is_cpu ? 1 : 256)};
  ready.bytes = sizeof(uint32_t) * ready.count * ready.spacing;
  rb_status status = host->compile(host, atomics_hip, "add", &ready.kernel);
  if (status == RB_OK) status = host->allocate(host, RB_MEMORY_DEVICE, ready.bytes, &ready.counters);
  if (status != RB_OK) return status;
  *handle = malloc(sizeof ready);
  if (!*handle) return host->explain(host, RB_FAILED, "out of host memory");
  *(state*)*handle = ready;
  return RB_OK;
}

static rb_status enqueue(const rb_host* host, void* handle, uint64_t iterations, double* work) {
  state* self = handle;
  uint32_t trips = (uint32_t)iterations;
  void* arguments[] = {&self->counters, &self->count, &self->spacing, &trips};
  *work = (double)(self->workgroups * self->workgroup_size) * ADDS_PER_TRIP * trips;
  return host->launch(host, self->kernel, self->workgroups, self->workgroup_size, arguments);
}

/* The counters, started at zero, must add up to the work that is claimed. */
static rb_status verify(const rb_host* host, void* handle) {
  const state* self = handle;
  uint32_t* found = calloc(1, self->bytes);
  if (!found) return host->explain(host, RB_FAILED, "out of host memory");
  double claimed = 0, done = 0;
  rb_status status = host->fill(host, self->counters, self->bytes, found, self->bytes);
  if (status == RB_OK) status = enqueue(host, handle, 2, &claimed);
  if (status == RB_OK) status = host->copy(host, found, self->counters, self->bytes);
  if (status == RB_OK) status = host->wait(host);
  for (uint64_t i = 0; i < self->bytes / sizeof *found; ++i) done += found[i];
  free(found);
  if (status != RB_OK) return status;
  return done == claimed ? RB_OK : host->explain(host, RB_FAILED, "the counters do not add up to the work");
}

const rb_plugin* roofbench_plugin(void) {
  static const rb_plugin plugin = {.size = sizeof plugin,
                                   .abi = RB_ABI_VERSION,
                                   .name = "atomics",
                                   .version = "1.0",
                                   .arch_toml = arch_toml,
                                   .list = list,
                                   .prepare = prepare,
                                   .enqueue = enqueue,
                                   .verify = verify,
                                   .destroy = free};
  return &plugin;
}
