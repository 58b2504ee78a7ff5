#include "support/workspace.hpp"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

namespace roofbench::test {
namespace {

/// Where ROOFBENCH_EXPECTED_SKIPS is set, to globs separated by "|", a skip for any other reason is a
/// failure.
class SkipGuard : public ::testing::EmptyTestEventListener {
  void OnTestEnd(const ::testing::TestInfo& test) override {
    const Strings expected = split(environment("ROOFBENCH_EXPECTED_SKIPS"), '|');
    if (!test.result()->Skipped() || expected.front().empty()) return;
    const std::string reason = test.result()->GetTestPartResult(0).message();
    const auto fits = [&](const std::string& glob) { return glob_matches(glob, trimmed(reason)); };
    if (std::ranges::none_of(expected, fits)) ADD_FAILURE() << "this skip is not expected: " << reason;
  }
};

[[maybe_unused]] const bool kHasSkipGuard =
    (::testing::UnitTest::GetInstance()->listeners().Append(new SkipGuard), true);

}  // namespace

Path source_folder() {
  const std::string moved = environment("ROOFBENCH_TEST_ROOT");
  return moved.empty() ? ROOFBENCH_SOURCE_DIR : moved;
}

Path build_folder() {
  return source_folder() / Path(ROOFBENCH_BUILD_DIR).lexically_relative(ROOFBENCH_SOURCE_DIR);
}

Path roofbench_binary() { return build_folder() / "bin/roofbench"; }

Path Workspace::write(const Path& name, std::string_view content) const {
  std::filesystem::create_directories(path(name).parent_path());
  write_atomically(path(name), content);
  return path(name);
}

std::string Workspace::read(const Path& name) const { return read_file(path(name), 1024 * kMiB); }

nlohmann::json Workspace::read_json(const Path& name) const { return nlohmann::json::parse(read(name)); }

Outcome Workspace::roofbench(Strings arguments) const {
  arguments.insert(arguments.begin(), roofbench_binary());
  return run(arguments);
}

pid_t Workspace::start(const Strings& command) const {
  const pid_t child = fork();
  if (child != 0) return child;
  for (const char* name : {"TMPDIR", "ROOFBENCH_LOCK_DIR"}) setenv(name, scratch_.path().c_str(), 1);
  for (const auto& [name, value] : env) setenv(name.c_str(), value.c_str(), 1);
  for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) {
    dup2(creat((scratch_ / formatted("{}.{}", getpid(), stream)).c_str(), 0600), stream);
  }
  std::vector<char*> arguments;
  arguments.reserve(command.size() + 1);
  for (const std::string& word : command) arguments.push_back(const_cast<char*>(word.c_str()));
  arguments.push_back(nullptr);
  if (chdir(path().c_str()) == 0) execvp(arguments[0], arguments.data());
  _exit(127);
}

Outcome Workspace::finish(pid_t process) const {
  int status = 0;
  waitpid(process, &status, 0);
  return {.status = WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status),
          .out = read(scratch_ / formatted("{}.{}", process, STDOUT_FILENO)),
          .err = read(scratch_ / formatted("{}.{}", process, STDERR_FILENO))};
}

}  // namespace roofbench::test
