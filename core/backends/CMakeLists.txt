# Each backend is a private module, so that the executable links no vendor library.
function(add_backend_module name)
  add_library(backend_${name} MODULE ${ARGN})
  target_link_libraries(backend_${name} PRIVATE roofbench_util)
  target_link_options(backend_${name} PRIVATE LINKER:--no-undefined)
  set_target_properties(backend_${name} PROPERTIES
    PREFIX "" OUTPUT_NAME ${name} LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/roofbench/backends)
  install(TARGETS backend_${name} DESTINATION lib/roofbench/backends)
endfunction()

add_backend_module(cpu cpu/compiler.cpp cpu/runtime.cpp cpu/team.cpp cpu/topology.cpp)
set(built cpu)

find_path(HIP_INCLUDE_DIR hip/hip_runtime_api.h HINTS ENV ROCM_PATH /opt/rocm PATH_SUFFIXES include)
find_library(HIP_LIBRARY amdhip64 HINTS ENV ROCM_PATH /opt/rocm PATH_SUFFIXES lib)
if(HIP_INCLUDE_DIR AND HIP_LIBRARY)
  # The runtime's soname changes with each major version, so the module is named after the one it serves.
  file(REAL_PATH ${HIP_LIBRARY} hip_file)
  string(REGEX REPLACE ".*\\.so\\.?([0-9]*).*" "\\1" hip_major ${hip_file})
  cmake_path(GET HIP_LIBRARY PARENT_PATH hip_folder)
  add_library(hip_headers INTERFACE)
  target_include_directories(hip_headers SYSTEM INTERFACE ${HIP_INCLUDE_DIR})
  target_compile_definitions(hip_headers INTERFACE
    ROOFBENCH_HIP __HIP_PLATFORM_AMD__ ROOFBENCH_HIP_LIBRARY_DIR="${hip_folder}")

  add_backend_module(hip gpu/runtime.cpp gpu/device.cpp gpu/hip.cpp gpu/amdgpu.cpp)
  target_link_libraries(backend_hip PRIVATE hip_headers ${HIP_LIBRARY})
  set_target_properties(backend_hip PROPERTIES
    OUTPUT_NAME hip${hip_major} INSTALL_RPATH /opt/rocm/lib INSTALL_RPATH_USE_LINK_PATH ON)
  add_backend_module(hiprtc gpu/compiler.cpp)
  target_link_libraries(backend_hiprtc PRIVATE hip_headers)
  list(APPEND built "hip (ROCm ${hip_major})")
else()
  message(STATUS "No hip backend: HIP's headers and runtime were not found (set ROCM_PATH)")
endif()

find_path(CUDA_INCLUDE_DIR nvrtc.h HINTS ENV CUDA_HOME ENV CUDA_PATH /usr/local/cuda PATH_SUFFIXES include)
find_library(CUDA_DRIVER_LIBRARY cuda HINTS ENV CUDA_HOME ENV CUDA_PATH /usr/local/cuda
             PATH_SUFFIXES lib64/stubs lib/stubs stubs)
if(CUDA_INCLUDE_DIR AND CUDA_DRIVER_LIBRARY)
  add_library(cuda_headers INTERFACE)
  target_include_directories(cuda_headers SYSTEM INTERFACE ${CUDA_INCLUDE_DIR})

  add_backend_module(cuda gpu/runtime.cpp gpu/device.cpp gpu/cuda.cpp gpu/nvml.cpp)
  target_link_libraries(backend_cuda PRIVATE cuda_headers ${CUDA_DRIVER_LIBRARY})
  set_target_properties(backend_cuda PROPERTIES SKIP_BUILD_RPATH ON) # never find the stub at run time
  add_backend_module(nvrtc gpu/compiler.cpp)
  target_link_libraries(backend_nvrtc PRIVATE cuda_headers)
  list(APPEND built cuda)
else()
  message(STATUS "No cuda backend: the CUDA toolkit's headers were not found (set CUDA_HOME)")
endif()

list(JOIN built ", " built)
message(STATUS "roofbench backends: ${built}")
