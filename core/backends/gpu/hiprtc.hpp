#pragma once

#include <dlfcn.h>
#include <hip/hip_version.h>
#include <hip/hiprtc.h>

#include "util/error.hpp"
#include "util/library.hpp"

namespace roofbench::gpu {

/// hipRTC under the names that compiler.cpp uses.
struct Rtc {
  using Program = hiprtcProgram;
  static constexpr auto kSuccess = HIPRTC_SUCCESS;
  static constexpr std::string_view kTargetOption = "--offload-arch=";

  static Library open() {
    if (const Path chosen = environment("ROOFBENCH_HIPRTC"); !chosen.empty()) {
      // hipRTC opens its back end by bare name, and would find another ROCm's first.
      Library::first_of({chosen.parent_path() / "libamd_comgr.so"});
      return Library(chosen);
    }
    // The runtime's own major version comes first. ROCm 5.2 has hipRTC inside the runtime.
    Strings files;
    for (const std::string& folder :
         {std::string(), environment("ROCM_PATH") + "/lib/", std::string(ROOFBENCH_HIP_LIBRARY_DIR "/"),
          std::string("/opt/rocm/lib/")}) {
      files.push_back(formatted("{}libhiprtc.so.{}", folder, HIP_VERSION_MAJOR));
    }
    files.insert(files.end(), {"libhiprtc.so.7", "libhiprtc.so.6", "libamdhip64.so.5"});
    if (const auto found = Library::first_of(files)) return *found;
    throw Error("hipRTC (libhiprtc.so.{}) was not found; install it, then set ROCM_PATH or LD_LIBRARY_PATH",
                HIP_VERSION_MAJOR);
  }

  /// hiprtcVersion says 9.0 in every ROCm release; the file's name has the real one.
  std::string describe(int major, int minor) const {
    Dl_info where{};
    if (!dladdr(reinterpret_cast<void*>(version), &where)) return formatted("hipRTC {}.{}", major, minor);
    const std::string file = std::filesystem::canonical(where.dli_fname).filename();
    const std::size_t suffix = file.find(".so.");
    return suffix == std::string::npos ? "hipRTC" : "hipRTC " + file.substr(suffix + 4);
  }

  Library library = open();
  decltype(&hiprtcVersion) version = ROOFBENCH_FUNCTION(library, hiprtcVersion);
  decltype(&hiprtcGetErrorString) error_text = ROOFBENCH_FUNCTION(library, hiprtcGetErrorString);
  decltype(&hiprtcCreateProgram) create = ROOFBENCH_FUNCTION(library, hiprtcCreateProgram);
  decltype(&hiprtcDestroyProgram) destroy = ROOFBENCH_FUNCTION(library, hiprtcDestroyProgram);
  decltype(&hiprtcCompileProgram) compile = ROOFBENCH_FUNCTION(library, hiprtcCompileProgram);
  decltype(&hiprtcGetProgramLogSize) log_size = ROOFBENCH_FUNCTION(library, hiprtcGetProgramLogSize);
  decltype(&hiprtcGetProgramLog) log = ROOFBENCH_FUNCTION(library, hiprtcGetProgramLog);
  decltype(&hiprtcGetCodeSize) code_size = ROOFBENCH_FUNCTION(library, hiprtcGetCodeSize);
  decltype(&hiprtcGetCode) code = ROOFBENCH_FUNCTION(library, hiprtcGetCode);
};

}  // namespace roofbench::gpu
