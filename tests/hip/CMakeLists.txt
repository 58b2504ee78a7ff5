add_library(hip_workspace STATIC hip_workspace.cpp)
target_link_libraries(hip_workspace PUBLIC test_support)
target_link_libraries(hip_tests PRIVATE hip_workspace)

if(TARGET backend_hip)
  add_subdirectory(double)
  add_dependencies(hip_workspace hip_double amdgpu_files)
endif()
