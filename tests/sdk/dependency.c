/* A library that is no plugin, and that needy.c needs. */
__attribute__((visibility("default"))) const void* from_the_dependency(void) { return 0; }
