/* A plugin built from the frozen header. It uses every call of version 1's host, and its kernel prelude. */
#include <roofbench/plugin.h>
#include <string.h>

#define TRY(call)                            \
  do {                                       \
    const rb_status outcome = (call);        \
    if (outcome != RB_OK) return outcome;    \
  } while (0)

enum { ITEMS = 6 };

static const char kernel[] =
    "RB_DEVICE rb_u32 place() { return rb_group() * rb_group_size() + rb_thread(); }\n"
    "RB_KERNEL(add, rb_u32* values, rb_u32 step, rb_u32 trips) {\n"
    "  const rb_clock_probe probe;\n"
    "  RB_NO_UNROLL\n"
    "  for (rb_u32 trip = 0; trip < trips; ++trip) rb_atomic_add(&values[rb_item()], step * place());\n"
    "}\n";

static const char table[] =
    "[arch.generic.version1]\nsizes = [3, 5]\nrow = { note = 'from the table' }\n";

static struct {
  rb_function* function;
  void* values;
  uint32_t step;
} the_case;

static rb_status list(const rb_host* host) {
  const rb_benchmark add = {sizeof add, 7, "version1.add", RB_OK, RB_CLOCK_BOUND, NULL, "MOP/s", 1e6,
                            RB_ROOF_VECTOR, 0, "u32", "Version1Ops", host->text(host, "version1.row.note"),
                            0, 1e15, "a formula", kernel, "add", 0.9};
  const rb_instruction instruction = {sizeof instruction, 0, ".*atomic.*", 1, 1};
  const rb_setting step = {sizeof step, RB_INTEGER, "step", "2,3", NULL, 1, 9};
  const rb_benchmark absent = {sizeof absent, 1, "version1.absent", RB_SKIPPED, RB_LOWER_IS_BETTER,
                               "not here", "ns", 1e-9};
  TRY(host->add_benchmark(host, &add));
  TRY(host->add_instruction(host, &instruction));
  TRY(host->add_setting(host, &step));
  return host->add_benchmark(host, &absent);
}

static rb_status prepare(const rb_host* host, const char* benchmark, void** state) {
  if (strcmp(benchmark, "version1.add") != 0 || host->size < sizeof *host || host->abi < 1 ||
      host->extension(host, "none/1")) {
    return host->explain(host, RB_FAILED, "this is not version 1's host");
  }
  host->record_text(host, "first_member", host->member(host, "version1", 0));
  host->record_number(host, "second_size", host->number(host, "version1.sizes.1", 0));
  the_case.step = (uint32_t)host->number(host, "setting.step", 0);
  *state = &the_case;
  TRY(host->compile(host, kernel, "add", &the_case.function));
  return host->allocate(host, RB_MEMORY_DEVICE, ITEMS * sizeof(uint32_t), &the_case.values);
}

static rb_status enqueue(const rb_host* host, void* state, uint64_t iterations, double* work) {
  uint32_t trips = (uint32_t)iterations;
  void* arguments[] = {&the_case.values, &the_case.step, &trips};
  if (state != &the_case) return host->explain(host, RB_FAILED, "the state was lost");
  *work = (double)ITEMS * trips;
  return host->launch(host, the_case.function, 2, ITEMS / 2, arguments);
}

static rb_status verify(const rb_host* host, void* state) {
  const uint32_t start = 100;
  uint32_t found[ITEMS] = {0};
  double work = 0;
  TRY(host->fill(host, the_case.values, sizeof found, &start, sizeof start));
  TRY(enqueue(host, state, 4, &work));
  TRY(host->copy(host, found, the_case.values, sizeof found));
  TRY(host->wait(host));
  for (uint32_t item = 0; item < ITEMS; ++item) {
    if (found[item] != start + 4 * the_case.step * item) return host->explain(host, RB_FAILED, "a wrong sum");
  }
  return RB_OK;
}

static rb_status conclude(const rb_host* host, const char* benchmark) {
  const rb_finding finding = {sizeof finding, host->number(host, "result.1.value", 0) > 0, benchmark, "last",
                              host->number(host, "result.1.step", 0)};
  return host->add_finding(host, &finding);
}

const rb_plugin* roofbench_plugin(void) {
  static const rb_plugin plugin = {sizeof plugin, RB_ABI_VERSION, "version1", "1", table, list,
                                   prepare, enqueue, verify, NULL, conclude};
  return &plugin;
}
