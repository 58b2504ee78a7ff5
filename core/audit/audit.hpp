// Compiles each benchmark's kernel as a run would, and inspects the result. Needs no GPU.
#pragma once

#include "audit/inspect.hpp"
#include "util/time.hpp"

namespace roofbench {

struct Audited {
  std::string name;
  Status status = Status::failed;
  std::string reason, compiler;
  Inspection inspection;
  std::string code;  ///< empty where it did not compile
};

std::vector<Audited> audit(const Target& target, const std::vector<Benchmark>& benchmarks, Seconds timeout);

}  // namespace roofbench
