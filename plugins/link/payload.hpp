// Writes and checks, on one device, the data that a case sends.
#pragma once

#include <roofbench/host.hpp>

namespace links {

using Words = rb::Buffer<std::uint32_t>;

class Payload {
 public:
  explicit Payload(rb::Host device);

  /// Returns once it is written.
  void write(Words words, std::uint32_t seed) const;

  /// Fails the case, naming `what`, unless each word is that of this seed.
  void check(Words words, std::uint32_t seed, const std::string& what) const;

 private:
  rb::Host device_;
  rb_function *write_, *count_right_;
  rb::Grid grid_;
  rb::Buffer<std::uint64_t> total_;
};

/// A seed that this process has not used: memory that an earlier case left must not pass a check.
std::uint32_t new_seed();

void wait_for_all(const std::vector<rb::Host>& devices);

}  // namespace links
