roofbench_add_plugin(intensity SOURCES intensity.cpp model.cpp EMBED arch.toml kernels/mix.hip)
