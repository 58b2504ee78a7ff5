roofbench_add_plugin(compute SOURCES compute.cpp model.cpp EMBED arch.toml kernels/shear.hip)
