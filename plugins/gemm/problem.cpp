#include "problem.hpp"

namespace gemm {
namespace {

constexpr std::array<std::string_view, 7> kNames{"f64", "f32", "xf32", "f16", "bf16", "i8", "i32"};

Type type_named(const std::string& name) {
  return static_cast<Type>(std::ranges::find(kNames, name) - kNames.begin());
}

Type usual_accumulator(Type input) {
  if (input == Type::i8) return Type::i32;
  return input == Type::f64 ? Type::f64 : Type::f32;
}

double bytes_of(Type type, std::int64_t elements) {
  return static_cast<double>(elements) * format_of(type).bits / 8;
}

}  // namespace

std::string name_of(Type type) { return std::string(kNames.at(static_cast<std::size_t>(type))); }

rb::Format format_of(Type type) { return *rb::Format::named(name_of(type)); }

Problem::Problem(const rb::Host& host)
    : m(static_cast<int>(host.setting("m", host.count("gemm.default_size")))),
      n(static_cast<int>(host.setting("n", m))),
      k(static_cast<int>(host.setting("k", m))),
      batch(static_cast<int>(host.count("setting.batch"))),
      trans_a(host.number("setting.trans_a") != 0),
      trans_b(host.number("setting.trans_b") != 0),
      beta(host.number("setting.beta")),
      input(type_named(host.text("setting.input"))),
      accumulator(type_named(host.text("setting.accumulator", name_of(usual_accumulator(input))))) {
  host.record("setting.accumulator", name_of(accumulator));
  if (accumulator != usual_accumulator(input) && (input != Type::f16 || accumulator != Type::f16)) {
    rb::skip("unsupported type combination: ", types(), "; ", name_of(input), " accumulates in ",
             name_of(usual_accumulator(input)), input == Type::f16 ? " or f16" : "");
  }
  if (input == Type::i8 && beta != std::floor(beta)) {
    rb::skip("an integer product has no beta of ", beta, "; set beta to 0 or 1");
  }
}

std::string Problem::types() const {
  return rb::cat(name_of(input), " inputs with an ", name_of(accumulator), " accumulator");
}

double Problem::bytes() const {
  return batch * (bytes_of(input, stride_a() + stride_b()) + bytes_of(output(), stride_c()));
}

double Problem::traffic() const { return bytes() + (beta != 0 ? batch * bytes_of(output(), stride_c()) : 0); }

}  // namespace gemm
