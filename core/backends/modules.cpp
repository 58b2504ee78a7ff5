#include "backends/modules.hpp"

#include <algorithm>
#include <set>

#include "util/error.hpp"
#include "util/library.hpp"

namespace roofbench {
namespace {

/// The module's files, newest first. A digit after the name is the major version of the runtime it serves.
std::vector<Path> module_files(const Backend& backend, std::string_view module) {
  const Path folder = library_folder() / "backends";
  std::set<Path, std::greater<>> files;
  std::error_code missing;
  for (const auto& entry : std::filesystem::directory_iterator(folder, missing)) {
    const std::string name = entry.path().filename();
    if (name == formatted("{}.so", module) || glob_matches(formatted("{}[0-9]*.so", module), name)) {
      files.insert(entry.path());
    }
  }
  if (files.empty()) {
    throw Error("the {} backend was not built (no {} module in {}); build roofbench where CMake finds {}",
                backend.name, module, folder.string(), backend.to_build);
  }
  return {files.begin(), files.end()};
}

template <class Interface>
Interface& load(const Backend& backend, std::string_view module, const char* symbol) {
  Strings causes;
  for (const Path& file : module_files(backend, module)) {
    std::optional<Library> library;
    try {
      library.emplace(file);
    } catch (const Error& error) {
      const std::string major = file.stem().string().substr(module.size());
      const std::string fix = major.empty() ? "install the GPU's driver"
                                            : formatted(
                                                  "it serves major version {0} of the runtime: put version "
                                                  "{0}'s lib folder on LD_LIBRARY_PATH, or rebuild roofbench "
                                                  "against the installed version",
                                                  major);
      causes.push_back(formatted("{} did not load ({}); {}", file.filename().string(), error.what(), fix));
      continue;
    }
    return *library->function<Interface*()>(symbol)();
  }
  throw Error("{}", joined(causes, "; "));
}

}  // namespace

const Backend& backend_named(std::string_view name) {
  const auto* found = std::ranges::find(kBackends, name, &Backend::name);
  if (found == kBackends.end()) throw InputError("there is no backend '{}'; use hip, cuda or cpu", name);
  return *found;
}

Path library_folder() {
  return std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path() / "lib/roofbench";
}

Runtime& load_runtime(std::string_view backend) {
  return load<Runtime>(backend_named(backend), backend, "roofbench_runtime");
}

Compiler& load_compiler(std::string_view backend) {
  return load<Compiler>(backend_named(backend), backend_named(backend).compiler_module, "roofbench_compiler");
}

}  // namespace roofbench
