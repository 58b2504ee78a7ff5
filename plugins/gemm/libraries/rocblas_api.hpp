// All that the plugin uses of rocBLAS, which is the same from version 2 (ROCm 5) to 5 (ROCm 7). So a build
// without rocBLAS still serves a node that has it. A build with its headers is held against them: a call or
// a number here that differs from theirs does not compile.
#pragma once

#include <cstddef>
#include <cstdint>

#if __has_include(<rocblas/rocblas.h>)
#include <rocblas/rocblas.h>
#undef rocblas_gemm_strided_batched_ex  // a macro as well, for callers with obsolete arguments
#else
using hipStream_t = struct ihipStream_t*;
using rocblas_handle = struct _rocblas_handle*;  // NOLINT(bugprone-reserved-identifier): rocBLAS's name
enum rocblas_status : std::uint32_t { rocblas_status_success = 0, rocblas_status_not_implemented = 2 };
enum rocblas_operation : std::uint32_t { rocblas_operation_none = 111, rocblas_operation_transpose = 112 };
enum rocblas_gemm_algo : std::uint32_t { rocblas_gemm_algo_standard = 0 };
enum rocblas_datatype : std::uint32_t {
  rocblas_datatype_f16_r = 150,
  rocblas_datatype_f32_r = 151,
  rocblas_datatype_f64_r = 152,
  rocblas_datatype_i8_r = 160,
  rocblas_datatype_i32_r = 162,
  rocblas_datatype_bf16_r = 168,
};
#endif

#if ROCBLAS_VERSION_MAJOR * 100 + ROCBLAS_VERSION_MINOR < 301  // math modes came with ROCm 5.7
enum rocblas_math_mode : std::uint32_t { rocblas_default_math = 0, rocblas_xf32_xdl_math_op = 1 };
#endif

static_assert(rocblas_status_success == 0 && rocblas_status_not_implemented == 2);
static_assert(rocblas_operation_none == 111 && rocblas_operation_transpose == 112);
static_assert(rocblas_gemm_algo_standard == 0 && rocblas_xf32_xdl_math_op == 1);
static_assert(rocblas_datatype_f16_r == 150 && rocblas_datatype_f32_r == 151 &&
              rocblas_datatype_f64_r == 152 && rocblas_datatype_i8_r == 160 &&
              rocblas_datatype_i32_r == 162 && rocblas_datatype_bf16_r == 168);

extern "C" {
rocblas_status rocblas_create_handle(rocblas_handle* handle);
rocblas_status rocblas_destroy_handle(rocblas_handle handle);
rocblas_status rocblas_set_stream(rocblas_handle handle, hipStream_t stream);
rocblas_status rocblas_set_math_mode(rocblas_handle handle, rocblas_math_mode mode);
rocblas_status rocblas_get_math_mode(rocblas_handle handle, rocblas_math_mode* mode);
rocblas_status rocblas_get_version_string(char* text, std::size_t size);
const char* rocblas_status_to_string(rocblas_status status);
rocblas_status rocblas_gemm_strided_batched_ex(
    rocblas_handle handle, rocblas_operation trans_a, rocblas_operation trans_b, int m, int n, int k,
    const void* alpha, const void* a, rocblas_datatype a_type, int lda, std::int64_t stride_a, const void* b,
    rocblas_datatype b_type, int ldb, std::int64_t stride_b, const void* beta, const void* c,
    rocblas_datatype c_type, int ldc, std::int64_t stride_c, void* d, rocblas_datatype d_type, int ldd,
    std::int64_t stride_d, int batch, rocblas_datatype compute_type, rocblas_gemm_algo algo,
    std::int32_t solution, std::uint32_t flags);
}
