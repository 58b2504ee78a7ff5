roofbench_add_plugin(link
  SOURCES link.cpp all_reduce.cpp copies.cpp latency.cpp payload.cpp
  EMBED arch.toml kernels/follow.hip kernels/payload.hip kernels/send.hip)
target_link_libraries(link PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(link PROPERTIES UNITY_BUILD ${ROOFBENCH_UNITY} UNITY_BUILD_BATCH_SIZE 0)
