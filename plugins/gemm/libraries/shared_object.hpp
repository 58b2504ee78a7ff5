#pragma once

#include <string>
#include <vector>

namespace gemm {

/// A library that is opened at run time, so that the plugin loads without it. It is never closed: its
/// threads and exit handlers outlive a case.
class SharedObject {
 public:
  /// Opens the first of `files` on the linker's path, or else in one of `folders`. Skips if there is none.
  SharedObject(const std::vector<std::string>& files, const std::vector<std::string>& folders = {});

  template <class Function>
  Function* find(const char* name) const {
    return reinterpret_cast<Function*>(address(name));
  }

 private:
  void* address(const char* name) const;

  std::string file_;
  void* handle_ = nullptr;
};

/// The value of an environment variable, or `fallback`.
std::string environment(const char* name, const char* fallback);

}  // namespace gemm

/// The library's function of that name, with the type that its header gives it.
#define GEMM_FUNCTION(object, name) (object).find<decltype(name)>(#name)
