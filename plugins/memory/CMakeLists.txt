roofbench_add_plugin(memory
  SOURCES memory.cpp chase.cpp levels.cpp steps.cpp stream.cpp walk.cpp
  EMBED arch.toml kernels/chase.hip kernels/stream.hip kernels/walk.hip kernels/walk_order.h)
