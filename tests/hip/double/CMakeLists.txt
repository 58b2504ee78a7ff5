# One library stands in for both the HIP runtime, under its soname, and hipRTC.
add_library(hip_double SHARED devices.cpp hiprtc.cpp kernels.cpp memory.cpp state.cpp streams.cpp)
target_link_libraries(hip_double PRIVATE hip_headers roofbench_util)
target_compile_options(hip_double PRIVATE -O0)
roofbench_embed(hip_double amdgcn.h kernel.h)
get_target_property(module backend_hip OUTPUT_NAME)
string(REPLACE hip "" major ${module})
set_target_properties(hip_double PROPERTIES OUTPUT_NAME amdhip64 SOVERSION ${major} CXX_VISIBILITY_PRESET default)

add_library(amdgpu_files MODULE amdgpu_files.c)
target_compile_definitions(amdgpu_files PRIVATE _GNU_SOURCE)
set_target_properties(amdgpu_files PROPERTIES PREFIX "")
