// intensity.fp32 through the real binary: on the CPU, and on the double of HIP.
#include "hip/hip_workspace.hpp"

namespace roofbench::test {
namespace {

using nlohmann::json;

std::string config(std::string_view settings) {
  return formatted(R"(select = ["intensity.fp32"]
defaults = {{ experiments = 2, iterations = 1, warmup_seconds = 0 }}
[benchmark."intensity.fp32"]
{})",
                   settings);
}

class Intensity : public Workspace {
 protected:
  json sweep(std::string_view settings) {
    remove(path("results.json"));
    roofbench({"run", write("run.toml", config(settings)), "-d", "cpu:0", "--arch-file",
               write("brief.toml", "arch.cpu.intensity.launch_ops_per_cu = 1e7")});
    return read_json()["devices"][0]["results"];
  }

  /// Makes the CPU's compiler apply a sed command to the kernel first.
  void tamper(std::string_view command) {
    const Path compiler = write("tampering-c++", formatted(R"(#!/bin/sh
for word; do case $word in *.cpp) sed -i '{}' "$word";; esac; done
exec c++ "$@"
)",
                                                           command));
    permissions(compiler, std::filesystem::perms::owner_all);
    env["ROOFBENCH_CXX"] = compiler;
  }
};

TEST_F(Intensity, PassesWithAndWithoutEachLoop) {
  const json results = sweep("ops_per_byte = [0.5, 3, 8.5, 100]");
  ASSERT_EQ(results.size(), 4);
  for (const json& result : results) {
    EXPECT_EQ(result["status"], "ok") << result["reason"];
    EXPECT_EQ(result["intensity"], result["params"]["ops_per_byte"]);
    EXPECT_EQ(result["label"], "f32");
  }
}

TEST_F(Intensity, AShortenedLoopFailsWhateverTheTimedData) {
  for (const char* shortened :
       {"s/left > 0/left > 1/", "s/step < shears/step + 1 < shears/", "s/trip = 0/trip = 1/"}) {
    tamper(shortened);
    EXPECT_THAT(sweep("ops_per_byte = 64\ndata = 'zeros'")[0]["reason"].get<std::string>(),
                HasSubstr("verification failed"))
        << shortened;
  }
}

TEST_F(Intensity, RefusesARatioThatTheKernelCannotMake) {
  const json result = sweep("ops_per_byte = 1.2")[0];
  EXPECT_EQ(result["status"], "failed");
  EXPECT_EQ(result["reason"], "ops_per_byte must be a multiple of 0.5");
}

class GpuIntensity : public HipWorkspace {
 protected:
  json sweep(std::string_view settings) {
    const Outcome outcome = measure({write("run.toml", config(settings)), "-d", "hip:0"});
    EXPECT_NE(outcome.status, 2) << outcome.err;
    return read_json()["devices"][0]["results"];
  }
};

TEST_F(GpuIntensity, CountsTheBytesOfTheBufferTimesTheRatio) {
  const json results = sweep("ops_per_byte = [0.5, 12]\nworkgroup_size = [64, 256]");
  ASSERT_EQ(results.size(), 4);
  for (const json& result : results) {
    EXPECT_EQ(result["status"], "ok") << result["reason"];
    EXPECT_EQ(result["work"],
              result["details"]["working_set_bytes"].get<double>() * result["intensity"].get<double>());
  }
}

TEST_F(GpuIntensity, RefusesAPartialWave) {
  EXPECT_THAT(sweep("ops_per_byte = 1\nworkgroup_size = 96")[0]["reason"].get<std::string>(),
              HasSubstr("multiple of the wave size, 64"));
}

}  // namespace
}  // namespace roofbench::test
