// The matrix family: MFMA, WMMA or tensor cores, for each row of the architecture's table.
#include <cctype>
#include <numeric>
#include <roofbench/plugin.hpp>

#include "embedded/arch.toml.h"
#include "kernel.hpp"

namespace mfma {
namespace {

using Pattern = rb::Data::Pattern;

constexpr std::uint32_t kCheckTrips = 2;  ///< few enough for an FP16 accumulator to stay exact
/// Where a 2:4 sparse A has its values, in each four: the first two, the last two, and varied.
constexpr std::int32_t kFirstHalf = 0x44444444, kSecondHalf = ~0x11111111, kMixed = 0x4D8E9C48;

class Matrix : public rb::Case {
 public:
  Matrix(rb::Host host, const rb::Benchmark& benchmark, Row row)
      : host_(host),
        row_(std::move(row)),
        kernel_(host.compile(benchmark.source, benchmark.entry)),
        // Two warpgroups keep a compute unit's tensor cores full, and their registers allow no more.
        grid_(host.grid(row_.is_warpgroup ? 1 : host.count("mfma.workgroups_per_cu"))),
        pattern_(rb::Data::chosen(host)),
        a_(host.allocate<std::uint8_t>(kAFragments * row_.wave_size * kFragmentBytes)),
        b_(host.allocate<std::uint8_t>(row_.is_warpgroup ? row_.n * kTileRowBytes
                                                         : kBFragments * row_.wave_size * kFragmentBytes)),
        sums_(host.upload(std::vector<std::uint64_t>(kSums))) {
    if (grid_.workgroup_size % row_.team() != 0)
      rb::fail("workgroup_size must be a multiple of ", row_.team());
    load_timed_data();
  }

  double enqueue(std::uint64_t iterations) override {
    host_.launch(kernel_, grid_, a_, b_, kMixed, rb::narrow(iterations), sums_);
    return static_cast<double>(iterations * row_.per_trip()) * static_cast<double>(grid_.items()) *
           row_.ops_per_lane();
  }

  /// With one operand all ones, each product adds M x N x K times the other's mean to the sum of C,
  /// whichever lane holds what. Sparse runs use each half of B once, which makes up one dense product.
  void verify() override {
    std::string fault;
    for (const bool varies_a : {true, false}) {
      const double mean = load_a(varies_a ? Pattern::small_int : Pattern::constant, false) *
                          load_b(varies_a ? Pattern::constant : Pattern::small_int);
      host_.fill(sums_, {0});
      host_.launch(kernel_, grid_, a_, b_, kFirstHalf, kCheckTrips, sums_);
      if (row_.is_sparse) host_.launch(kernel_, grid_, a_, b_, kSecondHalf, kCheckTrips, sums_);
      const std::vector<std::uint64_t> sums = host_.download(sums_);
      const std::uint64_t found = std::accumulate(sums.begin(), sums.end(), std::uint64_t{0});
      const double per_team =
          mean * static_cast<double>(row_.m * row_.n * row_.k * row_.per_trip() * kCheckTrips);
      const std::uint64_t expected = std::llround(per_team) * (grid_.items() / row_.team());
      if (found != expected)
        fault = rb::cat("with ", varies_a ? 'B' : 'A', " all ones, C adds up to ", found, ", not ", expected);
    }
    load_timed_data();
    if (!fault.empty()) rb::fail(fault);
  }

 private:
  void load_timed_data() {
    load_a(pattern_, true);
    load_b(pattern_);
  }

  double mean_of(const std::vector<std::uint64_t>& codes) const {
    double sum = 0;
    for (const std::uint64_t code : codes) sum += row_.input.decode(code);
    return sum / static_cast<double>(codes.size());
  }

  /// Deals the codes out to the lanes of each fragment. Where lanes hold copies, they get the same ones.
  void deal(rb::Buffer<std::uint8_t> buffer, const std::vector<std::uint64_t>& codes,
            std::uint64_t per_lane) const {
    const std::vector<std::uint8_t> packed = rb::pack(codes, row_.input.bits);
    const std::uint64_t distinct = row_.wave_size / row_.copies, size = row_.bytes(per_lane);
    std::vector<std::uint8_t> bytes(buffer.count);
    for (std::uint64_t slot = 0; slot < buffer.count / kFragmentBytes; ++slot) {
      const std::uint64_t source = slot / row_.wave_size * distinct + slot % distinct;
      std::copy_n(&packed[source * size], size, &bytes[slot * kFragmentBytes]);
    }
    host_.fill(buffer, bytes);
  }

  /// These two upload an operand and return its mean. With `cancelling`, the later fragments undo the earlier
  /// ones, so that C keeps moving in any precision rather than outgrowing what is added to it.
  double load_a(Pattern pattern, bool cancelling) const {
    auto codes =
        rb::Data(pattern, 1).next(row_.input, kAFragments * row_.wave_size / row_.copies * row_.a_per_lane());
    for (std::size_t i = 0, half = codes.size() / 2; cancelling && i < half; ++i) {
      codes[half + i] = row_.input.encode(-row_.input.decode(codes[i]));
    }
    deal(a_, codes, row_.a_per_lane());
    return mean_of(codes);
  }

  double load_b(Pattern pattern) const {
    const std::uint64_t count = row_.is_warpgroup
                                    ? 8 * b_.count / row_.input.bits
                                    : kBFragments * row_.wave_size / row_.copies * row_.b_per_lane();
    const auto codes = rb::Data(pattern, 2).next(row_.input, count);
    if (row_.is_warpgroup) {
      host_.fill(b_, rb::pack(codes, row_.input.bits));
    } else {
      deal(b_, codes, row_.b_per_lane());
    }
    return mean_of(codes);
  }

  rb::Host host_;
  Row row_;
  rb_function* kernel_;
  rb::Grid grid_;
  Pattern pattern_;
  rb::Buffer<std::uint8_t> a_, b_;
  rb::Buffer<std::uint64_t> sums_;
};

rb::Benchmark from_row(const rb::Host& host, const std::string& name) {
  const std::string key = "mfma." + name;
  const bool is_sparse = name.starts_with("sparse_");
  const std::string label = is_sparse ? name.substr(name.find('_') + 1) : name;
  const auto input = rb::Format::named(host.text(key + ".input", label));
  const bool is_integer = input && input->is_integer();
  std::string capitals = label;
  for (char& letter : capitals) letter = static_cast<char>(std::toupper(letter));
  const bool on_request = is_sparse || name == "bf8" || name == "i4";  // the rest are the roofline
  rb::Benchmark benchmark{.name = key,
                          .flags = RB_CLOCK_BOUND | RB_FULL_POWER | (on_request ? RB_ON_REQUEST : 0),
                          .unit = is_integer ? "GOP/s" : "GFLOP/s",
                          .roof = is_sparse ? RB_ROOF_SPARSE : RB_ROOF_MATRIX,
                          .label = label,
                          .csv_column = is_sparse ? "" : "MFMA" + capitals + (is_integer ? "Ops" : "Flops"),
                          .note = host.text(key + ".note"),
                          .limit_per_cu_clock = host.number(key + ".ops_per_clock"),
                          .quantity = RB_QUANTITY_OPERATION_RATE,
                          .base_unit = is_integer ? "OP/s" : "FLOP/s"};
  if (host.has(key)) {
    benchmark.skip(host.is_gpu() ? host.text(key) : "the matrix roofs are measured on GPUs only");
    return benchmark;
  }
  const Row row(host, key);
  benchmark.source = kernel_source(row);
  benchmark.entry = "matrix";
  benchmark.instructions = {
      {row.instruction, static_cast<double>(row.per_trip()) * row.ops_per_lane(), row.ops_per_lane()}};
  // A wgmma runs for 128 cycles, apart from the warps that set up the next.
  if (row.is_warpgroup) benchmark.max_other_share = 0.8;
  benchmark.prepare = rb::make<Matrix>(row);
  benchmark.reason = row.shape_conflict();
  if (!benchmark.reason.empty()) benchmark.status = RB_FAILED;
  return benchmark;
}

std::vector<rb::Benchmark> benchmarks(rb::Host host) {
  std::vector<rb::Benchmark> all;
  for (const std::string& name : host.members("mfma")) {
    if (name != "workgroups_per_cu") all.push_back(from_row(host, name));
  }
  return all;
}

}  // namespace
}  // namespace mfma

RB_PLUGIN("mfma", PLUGIN_VERSION, arch_toml, mfma::benchmarks)
