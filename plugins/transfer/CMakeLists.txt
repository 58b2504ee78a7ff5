roofbench_add_plugin(transfer SOURCES transfer.cpp EMBED arch.toml kernels/mark.hip)
