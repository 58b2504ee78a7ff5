roofbench_add_plugin(mfma
  SOURCES mfma.cpp kernel.cpp row.cpp
  EMBED arch.toml kernels/fragment.h kernels/registers.hip kernels/warpgroup.hip)
