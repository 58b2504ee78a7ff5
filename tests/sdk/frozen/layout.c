/* Compiled against today's header: version 1's offsets, sizes and constants on 64-bit Linux. */
#include <roofbench/plugin.h>
#include <stddef.h>

#define FIELD(type, name, offset, bytes) \
  _Static_assert(offsetof(type, name) == (offset) && sizeof(((type*)0)->name) == (bytes), #type "." #name)
#define CONSTANT(name, value) _Static_assert((name) == (value), #name)

FIELD(rb_benchmark, size, 0, 4);
FIELD(rb_benchmark, method, 4, 4);
FIELD(rb_benchmark, name, 8, 8);
FIELD(rb_benchmark, status, 16, 4);
FIELD(rb_benchmark, flags, 20, 4);
FIELD(rb_benchmark, reason, 24, 8);
FIELD(rb_benchmark, unit, 32, 8);
FIELD(rb_benchmark, unit_scale, 40, 8);
FIELD(rb_benchmark, roof, 48, 4);
FIELD(rb_benchmark, reserved, 52, 4);
FIELD(rb_benchmark, label, 56, 8);
FIELD(rb_benchmark, csv_column, 64, 8);
FIELD(rb_benchmark, note, 72, 8);
FIELD(rb_benchmark, limit_per_cu_clock, 80, 8);
FIELD(rb_benchmark, limit_per_second, 88, 8);
FIELD(rb_benchmark, limit_formula, 96, 8);
FIELD(rb_benchmark, source, 104, 8);
FIELD(rb_benchmark, entry, 112, 8);
FIELD(rb_benchmark, max_other_share, 120, 8);

FIELD(rb_instruction, size, 0, 4);
FIELD(rb_instruction, is_access, 4, 4);
FIELD(rb_instruction, pattern, 8, 8);
FIELD(rb_instruction, credited, 16, 8);
FIELD(rb_instruction, each, 24, 8);

FIELD(rb_setting, size, 0, 4);
FIELD(rb_setting, type, 4, 4);
FIELD(rb_setting, name, 8, 8);
FIELD(rb_setting, defaults, 16, 8);
FIELD(rb_setting, choices, 24, 8);
FIELD(rb_setting, minimum, 32, 8);
FIELD(rb_setting, maximum, 40, 8);

FIELD(rb_finding, size, 0, 4);
FIELD(rb_finding, is_warning, 4, 4);
FIELD(rb_finding, text, 8, 8);
FIELD(rb_finding, label, 16, 8);
FIELD(rb_finding, at, 24, 8);

FIELD(rb_host, size, 0, 4);
FIELD(rb_host, abi, 4, 4);
FIELD(rb_host, core, 8, 8);
FIELD(rb_host, number, 16, 8);
FIELD(rb_host, text, 24, 8);
FIELD(rb_host, member, 32, 8);
FIELD(rb_host, explain, 40, 8);
FIELD(rb_host, add_benchmark, 48, 8);
FIELD(rb_host, add_instruction, 56, 8);
FIELD(rb_host, add_setting, 64, 8);
FIELD(rb_host, add_finding, 72, 8);
FIELD(rb_host, record_number, 80, 8);
FIELD(rb_host, record_text, 88, 8);
FIELD(rb_host, compile, 96, 8);
FIELD(rb_host, allocate, 104, 8);
FIELD(rb_host, fill, 112, 8);
FIELD(rb_host, copy, 120, 8);
FIELD(rb_host, launch, 128, 8);
FIELD(rb_host, wait, 136, 8);
FIELD(rb_host, extension, 144, 8);

FIELD(rb_stream_extension, size, 0, 4);
FIELD(rb_stream_extension, reserved, 4, 4);
FIELD(rb_stream_extension, stream, 8, 8);

FIELD(rb_plugin, size, 0, 4);
FIELD(rb_plugin, abi, 4, 4);
FIELD(rb_plugin, name, 8, 8);
FIELD(rb_plugin, version, 16, 8);
FIELD(rb_plugin, arch_toml, 24, 8);
FIELD(rb_plugin, list, 32, 8);
FIELD(rb_plugin, prepare, 40, 8);
FIELD(rb_plugin, enqueue, 48, 8);
FIELD(rb_plugin, verify, 56, 8);
FIELD(rb_plugin, destroy, 64, 8);
FIELD(rb_plugin, conclude, 72, 8);

CONSTANT(RB_OK, 0);
CONSTANT(RB_FAILED, 1);
CONSTANT(RB_SKIPPED, 2);
CONSTANT(RB_BAD_TABLE, 3);
CONSTANT(RB_LOWER_IS_BETTER, 1);
CONSTANT(RB_CLOCK_BOUND, 2);
CONSTANT(RB_ON_REQUEST, 4);
CONSTANT(RB_LOOP_FREE, 8);
CONSTANT(RB_ROOF_NONE, 0);
CONSTANT(RB_ROOF_MEMORY, 1);
CONSTANT(RB_ROOF_VECTOR, 2);
CONSTANT(RB_ROOF_MATRIX, 3);
CONSTANT(RB_ROOF_SPARSE, 4);
CONSTANT(RB_TEXT, 0);
CONSTANT(RB_INTEGER, 1);
CONSTANT(RB_NUMBER, 2);
CONSTANT(RB_BOOLEAN, 3);
CONSTANT(RB_MEMORY_DEVICE, 0);
CONSTANT(RB_MEMORY_PINNED, 1);
CONSTANT(RB_MEMORY_MANAGED, 2);
CONSTANT(RB_MEMORY_PEER, 3);
