#include "run/device_lock.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <cstring>

#include "util/console.hpp"
#include "util/error.hpp"
#include "util/files.hpp"
#include "worker/signals.hpp"

namespace roofbench {
namespace {

/// The reference's own name and modes, so that the two tools wait for each other.
Descriptor open_lock_file(const Path& file) {
  const mode_t mask = umask(0);  // whatever the user's umask, the next user must get in
  mkdir(file.parent_path().c_str(), 01777);
  // Created apart from opening: in a sticky folder Linux refuses O_CREAT on another user's file.
  const Descriptor created(open(file.c_str(), O_RDONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
  umask(mask);
  constexpr int kFlags = O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK;
  Descriptor opened(open(file.c_str(), O_RDWR | kFlags));  // NFS locks only what is open for writing
  if (!opened.is_open()) opened = Descriptor(open(file.c_str(), O_RDONLY | kFlags));
  if (!opened.is_open()) {
    throw Error("cannot open the lock {}: {}; remove it, or set TMPDIR to another folder", file.string(),
                strerror(errno));
  }
  return opened;
}

}  // namespace

DeviceLock::DeviceLock(const DeviceInfo& device, Seconds timeout) {
  std::string digits = device.uuid;
  std::erase(digits, '-');
  std::error_code error;
  const Path folder = std::filesystem::temp_directory_path(error);
  if (error)
    throw Error("there is no folder for the lock ({}); set TMPDIR to one that exists", error.message());
  const Path file = folder / formatted("rocprof-compute-benchmark/rocprof-compute-benchmark-{}.lock", digits);
  file_ = open_lock_file(file);
  const Clock::time_point start = Clock::now();
  for (bool first = true; flock(file_.get(), LOCK_EX | LOCK_NB) != 0; first = false) {
    if (errno != EWOULDBLOCK) throw Error("cannot lock {}: {}", file.string(), strerror(errno));
    if (first) inform(formatted("{}: waiting for another run to release its lock", device.id()));
    if (Clock::now() - start > timeout) {
      throw Error(
          "timed out after {:g} s waiting for the lock {}; let the other run finish, or raise --timeout",
          timeout.count(), file.string());
    }
    usleep(50000);
    throw_if_interrupted();
  }
}

// Explicitly, because a worker that is stuck in the driver still shares the descriptor.
DeviceLock::~DeviceLock() { flock(file_.get(), LOCK_UN); }

}  // namespace roofbench
