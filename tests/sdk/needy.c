#include <roofbench/plugin.h>

const void* from_the_dependency(void);

const rb_plugin* roofbench_plugin(void) { return from_the_dependency(); }
