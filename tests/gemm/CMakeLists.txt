target_link_libraries(gemm_tests PRIVATE hip_workspace)
add_dependencies(gemm_tests gemm)
if(NOT TARGET backend_hip)
  return()
endif()

add_library(rocblas_double SHARED double/rocblas.cpp)
target_include_directories(rocblas_double BEFORE PRIVATE double)
target_link_libraries(rocblas_double PRIVATE roofbench::sdk hip_headers hip_double)
target_compile_options(rocblas_double PRIVATE -O1)
set_target_properties(rocblas_double PROPERTIES CXX_VISIBILITY_PRESET default)

# The plugin as a user who has rocBLAS builds it: its own objects, and the AMD side against the double.
set(plugin ${PROJECT_SOURCE_DIR}/plugins/gemm)
roofbench_add_plugin(gemm_with_rocblas
  SOURCES ${plugin}/libraries/rocblas.cpp "$<FILTER:$<TARGET_OBJECTS:gemm>,EXCLUDE,rocblas\\.cpp>")
target_include_directories(gemm_with_rocblas PRIVATE double ${plugin})
target_compile_definitions(gemm_with_rocblas PRIVATE HAS_HEADERS ROCBLAS_FILE="librocblas_double.so")
target_link_libraries(gemm_with_rocblas PRIVATE ${CMAKE_DL_LIBS})
add_dependencies(gemm_with_rocblas gemm)
add_dependencies(gemm_tests gemm_with_rocblas rocblas_double)
