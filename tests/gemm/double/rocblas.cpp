// A double of rocBLAS. It multiplies on the host and rounds after every term, which is the most that an
// honest library can lose. The variable ROCBLAS_DOUBLE names a fault.
#include <hip/hip_runtime_api.h>

#include <cstdio>
#include <cstring>
#include <map>
#include <roofbench/numbers.hpp>
#include <set>

#include "libraries/rocblas_api.hpp"

struct _rocblas_handle {  // NOLINT(bugprone-reserved-identifier): rocBLAS's name
  hipStream_t stream = nullptr;
  rocblas_math_mode mode = rocblas_default_math;
};

namespace {

constexpr rocblas_status kInvalidHandle = rocblas_status(1), kInvalidSize = rocblas_status(4),
                         kOverflowed = rocblas_status(13);
constexpr rb::Format kF16{16, 5, 15}, kXf32{19, 8, 127};

bool has_fault(std::string_view name) {
  const char* fault = std::getenv("ROCBLAS_DOUBLE");
  return fault && name == fault;
}

rb::Format format_of(rocblas_datatype type) {
  static const std::map<rocblas_datatype, std::string> names{
      {rocblas_datatype_f16_r, "f16"}, {rocblas_datatype_f32_r, "f32"}, {rocblas_datatype_f64_r, "f64"},
      {rocblas_datatype_i8_r, "i8"},   {rocblas_datatype_i32_r, "i32"}, {rocblas_datatype_bf16_r, "bf16"}};
  return *rb::Format::named(names.at(type));
}

bool is_supported(rocblas_datatype input, rocblas_datatype output, rocblas_datatype compute) {
  static const std::set<std::array<rocblas_datatype, 3>> supported{
      {rocblas_datatype_f64_r, rocblas_datatype_f64_r, rocblas_datatype_f64_r},
      {rocblas_datatype_f32_r, rocblas_datatype_f32_r, rocblas_datatype_f32_r},
      {rocblas_datatype_f16_r, rocblas_datatype_f16_r, rocblas_datatype_f16_r},
      {rocblas_datatype_f16_r, rocblas_datatype_f16_r, rocblas_datatype_f32_r},
      {rocblas_datatype_bf16_r, rocblas_datatype_bf16_r, rocblas_datatype_f32_r},
      {rocblas_datatype_i8_r, rocblas_datatype_i32_r, rocblas_datatype_i32_r}};
  return supported.contains({input, output, compute}) && !has_fault("unsupported");
}

double load(const rb::Format& format, const void* array, std::int64_t index = 0) {
  std::uint64_t code = 0;
  std::memcpy(&code, static_cast<const char*>(array) + index * format.bits / 8, format.bits / 8);
  return format.decode(code);
}

double rounded(const rb::Format& format, double value) { return format.decode(format.encode(value)); }

}  // namespace

rocblas_status rocblas_create_handle(rocblas_handle* handle) {
  *handle = new _rocblas_handle;
  return rocblas_status_success;
}

rocblas_status rocblas_destroy_handle(rocblas_handle handle) {
  delete handle;
  return rocblas_status_success;
}

rocblas_status rocblas_set_stream(rocblas_handle handle, hipStream_t stream) {
  handle->stream = stream;
  return rocblas_status_success;
}

rocblas_status rocblas_set_math_mode(rocblas_handle handle, rocblas_math_mode mode) {
  if (!has_fault("ignores_math_mode")) handle->mode = mode;
  return rocblas_status_success;
}

rocblas_status rocblas_get_math_mode(rocblas_handle handle, rocblas_math_mode* mode) {
  *mode = handle->mode;
  return rocblas_status_success;
}

rocblas_status rocblas_get_version_string(char* text, std::size_t size) {
  std::snprintf(text, size, "4.0.0.constructed");
  return rocblas_status_success;
}

const char* rocblas_status_to_string(rocblas_status status) {
  return status == kOverflowed ? "a result overflowed" : "a bad argument";
}

rocblas_status rocblas_gemm_strided_batched_ex(
    rocblas_handle handle, rocblas_operation trans_a, rocblas_operation trans_b, int m, int n, int k,
    const void* alpha, const void* a, rocblas_datatype a_type, int lda, std::int64_t stride_a, const void* b,
    rocblas_datatype b_type, int ldb, std::int64_t stride_b, const void* beta, const void* c,
    rocblas_datatype c_type, int ldc, std::int64_t stride_c, void* d, rocblas_datatype d_type, int ldd,
    std::int64_t stride_d, int batch, rocblas_datatype compute_type, rocblas_gemm_algo, std::int32_t,
    std::uint32_t) {
  // Work on any other stream than the core's would not be timed.
  if (!handle->stream || hipStreamSynchronize(handle->stream) != hipSuccess) return kInvalidHandle;
  if (a_type != b_type || c_type != d_type || !is_supported(a_type, c_type, compute_type)) {
    return rocblas_status_not_implemented;
  }
  const bool a_turned = trans_a == rocblas_operation_transpose,
             b_turned = trans_b == rocblas_operation_transpose;
  if (lda < (a_turned ? k : m) || ldb < (b_turned ? n : k) || ldc < m || ldd < m) return kInvalidSize;

  const rb::Format input = format_of(a_type), output = format_of(c_type), scalar = format_of(compute_type);
  const rb::Format operand =
      handle->mode == rocblas_xf32_xdl_math_op || has_fault("narrow_inputs") ? kXf32 : input;
  const rb::Format accumulator = has_fault("narrow_accumulator") ? kF16 : scalar;
  const double kept = has_fault("ignores_beta") ? 0 : load(scalar, beta);
  if (has_fault("loses_a_term")) --k;
  if (has_fault("loses_a_column")) --n;
  if (has_fault("repeats_a_member")) stride_a = 0;
  for (std::int64_t entry = 0; entry < std::int64_t{batch} * m * n; ++entry) {
    const std::int64_t row = entry % m, column = entry / m % n, member = entry / m / n;
    double sum = 0;
    for (std::int64_t i = 0; i < k; ++i) {
      const double left = load(input, a, member * stride_a + (a_turned ? row * lda + i : i * lda + row));
      const double right =
          load(input, b, member * stride_b + (b_turned ? i * ldb + column : column * ldb + i));
      sum = rounded(accumulator, sum + rounded(operand, left) * rounded(operand, right));
    }
    const double result =
        load(scalar, alpha) * sum + kept * load(output, c, member * stride_c + column * ldc + row);
    if (d_type == rocblas_datatype_f16_r && std::abs(result) > 65504) return kOverflowed;
    const std::uint64_t code = output.encode(result);
    std::memcpy(static_cast<char*>(d) + (member * stride_d + column * ldd + row) * output.bits / 8, &code,
                output.bits / 8);
  }
  return rocblas_status_success;
}
