add_dependencies(gpu_tests extras)
