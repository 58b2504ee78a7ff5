// Compiles a kernel into a shared library with the system's C++ compiler.
#include "backends/backend.hpp"
#include "util/error.hpp"
#include "util/process.hpp"

namespace roofbench::cpu {
namespace {

class SystemCompiler : public Compiler {
 public:
  std::string version() override { return split(run_program({program_, "--version"}).output, '\n').front(); }

  std::string compile(const CompileJob& job) override {
    const TemporaryFolder folder;
    write_atomically(folder / "kernel.cpp", job.source);
    Strings command{program_, "-shared", "-fPIC", folder / "kernel.cpp", "-o", folder / "kernel.so"};
    command.insert(command.end(), job.options.begin(), job.options.end());
    const Finished finished = run_program(command);
    if (!finished.succeeded()) {
      throw Error("{} {} on the kernel: {}", program_, describe_exit(finished.wait_status),
                  trimmed(finished.output));
    }
    return read_file(folder / "kernel.so", 256 * kMiB);
  }

 private:
  static std::string find() {
    if (std::string chosen = environment("ROOFBENCH_CXX"); !chosen.empty()) return chosen;
    for (const char* name : {"c++", "g++", "clang++"}) {
      if (const auto found = find_program(name)) return *found;
    }
    throw Error("the cpu backend found no C++ compiler; install g++, or name one in ROOFBENCH_CXX");
  }

  std::string program_ = find();
};

}  // namespace
}  // namespace roofbench::cpu

roofbench::Compiler* roofbench_compiler() {
  static roofbench::cpu::SystemCompiler compiler;
  return &compiler;
}
