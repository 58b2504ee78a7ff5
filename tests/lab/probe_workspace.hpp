#pragma once

#include <unistd.h>

#include "support/workspace.hpp"

namespace roofbench::test {

inline Path probe_tree() { return build_folder() / "tests/lab/tree"; }

/// Whether the condition came true within a time that only a fault would use up.
inline bool eventually(const std::function<bool()>& condition) {
  for (int tries = 0; tries < 6000 && !condition(); ++tries) usleep(5000);
  return condition();
}

inline bool ends(pid_t process) {
  return eventually([&] {
    const std::string state = system_fact(formatted("/proc/{}/stat", process));
    return state.empty() || state.find(") Z ") != std::string::npos;
  });
}

/// The workers that have reached the probe's gate in this folder, once there are that many.
inline std::vector<pid_t> at_gate(const Path& folder, std::size_t count = 1) {
  std::vector<pid_t> workers;
  EXPECT_TRUE(eventually([&] {
    workers.clear();
    for (const Path& file : std::filesystem::directory_iterator(folder)) {
      if (file.stem() == "waiting") workers.push_back(std::stoi(file.extension().string().substr(1)));
    }
    return workers.size() >= count;
  }));
  return workers;
}

inline void open_gate(const Path& folder) { write_atomically(folder / "open", ""); }

/// Runs the real binary in a tree whose only plugin is probe.c.
class ProbeWorkspace : public Workspace {
 protected:
  /// A GPU that is not hidden would be an error in a tree with no backend for it.
  ProbeWorkspace() {
    env.insert({{"HIP_VISIBLE_DEVICES", ""}, {"CUDA_VISIBLE_DEVICES", ""}, {"ROOFBENCH_PLUGIN_PATH", ""}});
  }

  static Strings command(Strings arguments) {
    arguments.insert(arguments.begin(), probe_tree() / "bin/roofbench");
    return arguments;
  }

  /// Writes the config, and gives the command that runs it.
  Strings run_of(std::string_view config, Strings flags = {}) const {
    write("config.toml", config);
    flags.insert(flags.begin(), {"run", "config.toml"});
    return command(flags);
  }

  Outcome measure(std::string_view config, const Strings& flags = {}) const {
    return run(run_of(config, flags));
  }

  nlohmann::json results(const Path& file = "results.json") const {
    return read_json(file)["devices"][0]["results"];
  }

  /// One field of each result, separated by spaces; a dash where a result lacks it.
  std::string each(const std::string& pointer, const Path& file = "results.json") const {
    Strings values;
    for (const nlohmann::json& result : results(file)) {
      const nlohmann::json value = result.value(nlohmann::json::json_pointer(pointer), nlohmann::json("-"));
      values.push_back(value.is_string() ? value.get<std::string>() : value.dump());
    }
    return joined(values, " ");
  }
};

}  // namespace roofbench::test
