#include "audit/audit.hpp"

#include "audit/tools.hpp"
#include "backends/modules.hpp"
#include "util/console.hpp"
#include "util/folders.hpp"
#include "worker/supervisor.hpp"

namespace roofbench {

void fields(Inspection& inspection, auto field) {
  field("fault", inspection.fault);
  field("instruction", inspection.instruction);
  field("count", inspection.count);
  field("other_share", inspection.other_share);
}

namespace {

struct Toolchain {
  std::function<std::string(const CompileJob&)> compile;  ///< for workers
  std::string version;
};

/// The first compiler that builds an empty kernel for the target: the backend's own, else for AMD a clang.
Toolchain choose_toolchain(const Target& target, Seconds timeout) {
  std::vector<Path> programs{Path()};
  if (target.backend() == "hip") std::ranges::copy(find_llvm_programs("clang"), std::back_inserter(programs));
  Strings causes;
  for (const Path& program : programs) {
    const auto with_compiler = [program, backend = target.backend()](const auto& use) {
      Clang clang(program);
      return use(program.empty() ? load_compiler(backend) : clang);
    };
    const auto try_it = [&](Compiler& compiler) {
      compiler.compile(target.trial_job());
      return compiler.version();
    };
    const Reply reply = isolated([&] { return Json(with_compiler(try_it)); }, timeout);
    if (reply.ok()) {
      if (!causes.empty()) {
        warn(formatted("auditing with clang; a run on {} needs a hipRTC that knows it, and none here does",
                       target.arch));
      }
      return {[=](const CompileJob& job) {
                return with_compiler([&](Compiler& compiler) { return compiler.compile(job); });
              },
              reply.value};
    }
    causes.push_back(split(reply.failure, '\n').front());
  }
  if (const std::string fault = scratch_fault(); !fault.empty()) throw Error("{}", fault);
  if (target.backend() == "hip" && programs.size() == 1) causes.emplace_back("no clang was found");
  throw Error("no compiler builds for {}; install one that knows it ({})", target.arch, joined(causes, "; "));
}

/// The code object, and what each of the benchmarks that share it comes to.
Json examine(const Target& target, const Toolchain& toolchain, const std::vector<const Benchmark*>& sharers) {
  const std::string code = toolchain.compile(target.compile_job(sharers.front()->source));
  std::vector<Inspection> inspections;
  try {
    const Listing listing = disassemble(target, code, sharers.front()->entry);
    for (const Benchmark* benchmark : sharers) inspections.push_back(inspect(*benchmark, listing));
  } catch (const Error& error) {
    inspections.assign(sharers.size(), {.fault = error.what()});
  }
  return {{"code", code}, {"inspections", inspections}};
}

Audited unaudited(const Benchmark& benchmark) {
  if (!benchmark.runnable()) return {benchmark.name(), benchmark.declared.status, benchmark.declared.reason};
  if (benchmark.source.empty()) return {benchmark.name(), Status::skipped, "it has no kernel of its own"};
  if (benchmark.instructions.empty())
    return {benchmark.name(), Status::skipped, "it declares no instruction to look for"};
  return {benchmark.name()};
}

}  // namespace

std::vector<Audited> audit(const Target& target, const std::vector<Benchmark>& benchmarks, Seconds timeout) {
  std::vector<Audited> audited;
  std::map<std::pair<std::string, std::string>, std::vector<const Benchmark*>> by_kernel;
  for (const Benchmark& benchmark : benchmarks) {
    const Audited& entry = audited.emplace_back(unaudited(benchmark));
    if (benchmark.runnable() && entry.status == Status::failed)
      by_kernel[{benchmark.source, benchmark.entry}].push_back(&benchmark);
  }
  std::vector<std::vector<const Benchmark*>> groups;
  groups.reserve(by_kernel.size());
  for (const auto& [kernel, sharers] : by_kernel) groups.push_back(sharers);
  if (groups.empty()) return audited;

  Toolchain toolchain;
  std::vector<Reply> replies;
  try {
    toolchain = choose_toolchain(target, timeout);
    replies = in_parallel(
        groups.size(), [&](std::size_t job) { return examine(target, toolchain, groups[job]); }, timeout);
  } catch (const Error& error) {
    replies.assign(groups.size(), {.failure = error.what()});
  }
  for (std::size_t job = 0; job < groups.size(); ++job) {
    for (std::size_t i = 0; i < groups[job].size(); ++i) {
      Audited& entry = audited[groups[job][i] - benchmarks.data()];
      entry.compiler = toolchain.version;
      entry.reason = replies[job].failure;
      if (!replies[job].ok()) continue;
      entry.code = replies[job].value["code"];
      entry.inspection = replies[job].value["inspections"][i].get<Inspection>();
      entry.reason = entry.inspection.fault;
      if (entry.reason.empty()) entry.status = Status::ok;
    }
  }
  return audited;
}

}  // namespace roofbench
