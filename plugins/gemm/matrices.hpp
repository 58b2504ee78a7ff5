// The matrices on the device. Each repeats a short run of values, so the host knows every element of a
// matrix of any size, and keeps no copy of it.
#pragma once

#include <functional>

#include "problem.hpp"

namespace gemm {

/// Gives the code of the next element.
using Draw = std::function<std::uint64_t(const rb::Format&)>;

class Matrix {
 public:
  Matrix(rb::Host host, Type type, std::uint64_t elements, std::uint64_t period, std::uint32_t memory);

  void* data() const { return buffer_.data; }
  void fill(const Draw& draw);
  /// What `fill` wrote there.
  double filled(std::uint64_t index) const { return values_[index % values_.size()]; }
  /// What the device holds there now.
  std::vector<double> read(const std::vector<std::uint64_t>& indices) const;

 private:
  rb::Host host_;
  rb::Format format_;
  bool is_managed_;
  rb::Buffer<std::uint8_t> buffer_;
  std::vector<double> values_;
};

struct Matrices {
  Matrices(rb::Host host, const Problem& problem, std::uint32_t memory);

  void fill(rb::Data::Pattern pattern);

  Matrix a, b, c;
};

}  // namespace gemm
