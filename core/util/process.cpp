#include "util/process.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>

#include <cstring>

#include "util/descriptor.hpp"
#include "util/error.hpp"

namespace roofbench {

Finished run_program(const Strings& command) {
  std::vector<char*> arguments;
  arguments.reserve(command.size() + 1);
  for (const std::string& word : command) arguments.push_back(const_cast<char*>(word.c_str()));
  arguments.push_back(nullptr);

  const Descriptor output(memfd_create("output", MFD_CLOEXEC));
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_adddup2(&actions, output.get(), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, output.get(), STDERR_FILENO);
  pid_t child = 0;
  const int error = posix_spawnp(&child, arguments[0], &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw Error("cannot run {}: {}", command[0], strerror(error));

  Finished finished;
  TEMP_FAILURE_RETRY(waitpid(child, &finished.wait_status, 0));
  finished.output = read_file(formatted("/proc/self/fd/{}", output.get()), 256 * kMiB);
  return finished;
}

std::string describe_exit(int wait_status) {
  if (!WIFSIGNALED(wait_status)) return formatted("exited with status {}", WEXITSTATUS(wait_status));
  if (WTERMSIG(wait_status) == SIGKILL) return "was killed (SIGKILL, often for lack of host memory)";
  return formatted("crashed ({})", strsignal(WTERMSIG(wait_status)));
}

std::optional<Path> find_program(const std::string& name, const Strings& folders) {
  for (const Strings& places : {folders, split(environment("PATH"), ':')}) {
    for (const Path folder : places) {
      if (!folder.empty() && access((folder / name).c_str(), X_OK) == 0) return folder / name;
    }
  }
  return std::nullopt;
}

}  // namespace roofbench
