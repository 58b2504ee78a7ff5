// An outside plugin whose kernels have the faults that other tools shipped, beside one that is sound.
#include <roofbench/plugin.hpp>

namespace {

rb::Benchmark kernel(const std::string& name, const rb::Instruction& instruction, const std::string& trip) {
  const std::string source = R"(
    RB_KERNEL(work, float* data, float by, rb_u32 trips) {
      float x = data[rb_item()], y = x + 1;
      RB_NO_UNROLL
      for (rb_u32 trip = 0; trip < trips; ++trip) { TRIP }
      data[rb_item()] = x + y;
    })";
  return {.name = "faulty." + name,
          .source = rb::define("TRIP", trip) + source,
          .entry = "work",
          .instructions = {instruction}};
}

std::string multiply_adds(int pairs) {
  return rb::cat("RB_UNROLL for (int i = 0; i < ", pairs, "; ++i) { x += y * by; y += x * by; }");
}

std::vector<rb::Benchmark> benchmarks(rb::Host host) {
  const rb::Instruction fma{"FFMA|v_fmac?_f32.*", 128, 2},
      wide_load{host.text("device.load_instruction", "none"), 16, 16, true};
  std::vector all{kernel("none", fma, multiply_adds(32)),
                  kernel("miscounted", fma, multiply_adds(16)),
                  kernel("narrow", wide_load, "x += data[rb_thread() + trip * 1024];"),
                  kernel("optimised_away", fma, "float unused = x * by + y; (void)unused;"),
                  kernel("diluted", fma,
                         multiply_adds(32) + " RB_UNROLL for (int i = 0; i < 32; ++i) { x *= y; y *= x; }"),
                  kernel("spilling", fma,
                         multiply_adds(32) +
                             " volatile float stack[64]; stack[trip % 64] = x; y += stack[(int)by % 64];"),
                  kernel("undeclared", fma, multiply_adds(32))};
  all.back().instructions.clear();
  all.push_back(kernel("in_a_variant", fma, multiply_adds(32)));
  all.back().variants = {{.name = "same_kernel"},
                         {.name = "halved", .source = all[1].source, .instructions = {fma}}};
  if (host.backend() == "hip")
    all.push_back(kernel(
        "packet", fma,
        multiply_adds(32) + " x = trip ? x : *(const RB_CONSTANT float*)__builtin_amdgcn_dispatch_ptr();"));
  return all;
}

}  // namespace

RB_PLUGIN("faulty", "1", nullptr, benchmarks)
