#include "row.hpp"

#include <cstdio>

namespace mfma {
namespace {

/// The shape that a name spells out as 32x32x8 or m16n8k16; empty where it has none.
std::string shape_in(const std::string& name) {
  for (std::size_t at = 1; at < name.size(); ++at) {
    if (name[at - 1] != '_' && name[at - 1] != '.') continue;
    unsigned m = 0, n = 0, k = 0;
    const char* format = name[at] == 'm' ? "m%4un%4uk%4u" : "%4ux%4ux%4u";
    // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion): the widths rule out overflow
    if (std::sscanf(&name[at], format, &m, &n, &k) == 3) return rb::cat(m, 'x', n, 'x', k);
  }
  return "";
}

}  // namespace

Row::Row(const rb::Host& host, const std::string& key)
    : builtin(host.text(key + ".builtin")),
      arguments(host.text(key + ".arguments", "a, b, c, 0, 0, 0")),
      instruction(host.text(key + ".instruction")),
      accumulator(host.text(key + ".accumulator")),
      m(host.count(key + ".shape.0")),
      n(host.count(key + ".shape.1")),
      k(host.count(key + ".shape.2")),
      copies(host.count(key + ".copies", 1)),
      wave_size(host.count("device.wave_size")),
      is_sparse(key.starts_with("mfma.sparse_")),
      is_ptx(host.text("device.backend") == "cuda"),
      is_warpgroup(builtin.starts_with("wgmma")) {
  for (const char* needed : {"builtin", "shape", "input", "accumulator", "instruction"}) {
    if (host.list(rb::cat(key, '.', needed)).empty())
      rb::bad_table(key, " lacks the key '", needed, "'; add it");
  }
  const auto format = rb::Format::named(host.text(key + ".input"));
  if (!format) rb::bad_table(key, ".input must be a format such as f16, bf16, xf32, e4m3, e5m2fnuz or i8");
  input = *format;
  if (accumulator != "f32" && accumulator != "f64" && accumulator != "i32" &&
      (accumulator != "f16" || !is_ptx)) {
    rb::bad_table(key, ".accumulator must be f32, f64", is_ptx ? ", f16" : "", " or i32");
  }
  if (!host.is_gpu()) rb::bad_table(key, ": matrix rows are for GPUs");
  if (copies == 0 || wave_size == 0 || wave_size % copies != 0)
    rb::bad_table(key, ".copies must divide the wave size");
  if (host.list(key + ".shape").size() != 3 || std::max({m, n, k}) > 1024 || m * n % team() != 0 ||
      m * stored_k() * copies % team() != 0 || n * k * copies % team() != 0 || m * n * stored_k() == 0 ||
      bytes(a_per_lane()) > kFragmentBytes || (!is_warpgroup && bytes(b_per_lane()) > kFragmentBytes)) {
    rb::bad_table(key, ".shape must be [M, N, K], with matrices that divide among ", team(),
                  " lanes and give each at most ", kFragmentBytes, " bytes of an operand");
  }
}

std::string Row::shape_conflict() const {
  const std::string shape = rb::cat(m, 'x', n, 'x', k);
  for (const std::string& name : {builtin, instruction}) {
    if (const std::string named = shape_in(name); !named.empty() && named != shape) {
      return rb::cat("the table credits the work of ", shape, " but names ", name, ", which does ", named);
    }
  }
  return "";
}

}  // namespace mfma
