#include "libraries/shared_object.hpp"

#include <dlfcn.h>

#include <cstdlib>
#include <roofbench/host.hpp>

namespace gemm {

SharedObject::SharedObject(const std::vector<std::string>& files, const std::vector<std::string>& folders) {
  std::string first_cause;
  const auto opens = [&](const std::string& file) {
    file_ = file;
    handle_ = dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL);
    if (!handle_ && first_cause.empty()) first_cause = dlerror();
    return handle_ != nullptr;
  };
  for (const std::string& file : files) {
    if (opens(file)) return;
    for (const std::string& folder : folders) {
      if (opens(folder + '/' + file)) return;
    }
  }
  rb::skip("the library did not load (", first_cause, "); install it, or add its folder to LD_LIBRARY_PATH");
}

void* SharedObject::address(const char* name) const {
  void* found = dlsym(handle_, name);
  if (!found) rb::skip(file_, " has no ", name, "; install a newer version");
  return found;
}

std::string environment(const char* name, const char* fallback) {
  const char* value = std::getenv(name);
  return value ? value : fallback;
}

}  // namespace gemm
