# Each vendor's library needs its headers here, and is opened only when a case runs.
roofbench_add_plugin(gemm
  SOURCES gemm.cpp problem.cpp matrices.cpp check.cpp libraries/shared_object.cpp
          libraries/cublas.cpp libraries/openblas.cpp libraries/rocblas.cpp
  EMBED arch.toml)
target_include_directories(gemm PRIVATE .)
target_link_libraries(gemm PRIVATE ${CMAKE_DL_LIBS})

find_path(CUBLAS_INCLUDE_DIR cublas_v2.h HINTS ENV CUDA_HOME ENV CUDA_PATH /usr/local/cuda PATH_SUFFIXES include)
find_path(OPENBLAS_INCLUDE_DIR openblas_config.h PATH_SUFFIXES openblas openblas-pthread openblas-openmp)
find_path(ROCBLAS_INCLUDE_DIR rocblas/rocblas.h HINTS ENV ROCM_PATH /opt/rocm PATH_SUFFIXES include)
find_library(ROCBLAS_LIBRARY rocblas HINTS ENV ROCM_PATH /opt/rocm PATH_SUFFIXES lib)

set(built "")
foreach(library cublas openblas rocblas)
  string(TOUPPER ${library} name)
  if(${name}_INCLUDE_DIR)
    target_include_directories(gemm SYSTEM PRIVATE ${${name}_INCLUDE_DIR})
    set_property(SOURCE libraries/${library}.cpp APPEND PROPERTY COMPILE_DEFINITIONS HAS_HEADERS)
    string(APPEND built " ${library}")
  endif()
endforeach()
message(STATUS "roofbench GEMM libraries:${built}")

# Only the rocBLAS of the ROCm that was built against shares the backend's HIP runtime.
if(ROCBLAS_LIBRARY)
  file(REAL_PATH ${ROCBLAS_LIBRARY} rocblas_file)
  string(REGEX REPLACE "(\\.so\\.[0-9]+)[.0-9]*$" "\\1" rocblas_file ${rocblas_file})
  set_property(SOURCE libraries/rocblas.cpp APPEND PROPERTY COMPILE_DEFINITIONS ROCBLAS_FILE="${rocblas_file}")
endif()
