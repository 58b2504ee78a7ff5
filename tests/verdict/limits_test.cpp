#include "verdict/check_workspace.hpp"

namespace roofbench::test {
namespace {

class LimitsFile : public CheckWorkspace {
 protected:
  Run node = constructed_run();
  DeviceResults& device = node.devices[0];
  const Path acceptance = source_folder() / "configs/acceptance.toml";

  Strings against(const Path& limits) const {
    return reasons({save("results.json", node), "--limits", limits});
  }
  Strings faults(std::string_view limits) const { return against(write("limits.toml", limits)); }
};

TEST_F(LimitsFile, AbsoluteLimitsAndShares) {
  EXPECT_THAT(faults("[benchmark.memory.hbm]\nmin = 4000\nmax = 5000\nmin_share = 0.9"), IsEmpty());
  for (const char* key : {"min = 4600", "max = 4000", "min_share = 0.95"}) {
    EXPECT_THAT(faults(formatted("[benchmark.\"memory.hbm\"]\n{}", key)),
                ElementsAre("cuda:0 limit memory.hbm"));
  }
  EXPECT_THAT(roofbench({"check", "results.json", "--limits", "limits.toml"}).out,
              HasSubstr("under the limit of 4560.0 (95% of the peak, limits.toml:2)"));
}

TEST_F(LimitsFile, NamesTheClockOnlyWhenItExplainsTheMiss) {
  scale_clock(result_named(device, "compute.fp16"), 0.8);
  scale(result_named(device, "compute.fp32"), 0.8);
  EXPECT_THAT(faults("[benchmark.'compute.*']\nmin_share = 0.9"),
              ElementsAre("cuda:0 limit compute.fp16 low_clock", "cuda:0 limit compute.fp32 at_clock"));
  EXPECT_THAT(faults("[benchmark.'compute.*']\nmin_share_at_clock = 0.9"),
              ElementsAre("cuda:0 limit compute.fp32 at_clock"));
}

TEST_F(LimitsFile, TheMoreSpecificRuleWins) {
  const std::string strict = "[benchmark.memory.hbm]\nmin = 9000\n";
  EXPECT_THAT(faults(strict + "[arch.sm_90.'memory.*']\nmin = 1"), IsEmpty());
  EXPECT_THAT(
      faults(strict + "[model.'constructed*'.memory.hbm]\nmin = 1\n[arch.sm_90.memory.hbm]\nmin = 9000"),
      IsEmpty());
  for (const char* weaker : {"[benchmark.'*']\nmin = 1", "[arch.gfx942.memory.hbm]\nmin = 1"}) {
    EXPECT_THAT(faults(strict + weaker), ElementsAre("cuda:0 limit memory.hbm"));
  }
}

TEST_F(LimitsFile, AMisspeltBenchmarkCannotPass) {
  EXPECT_THAT(faults("[benchmark.memory.hmb]\nmin = 1"), ElementsAre("cuda:0 missing memory.hmb"));
  EXPECT_THAT(faults("[benchmark.memory.hmb]\nmin = 1\nrequired = false"), IsEmpty());
}

TEST_F(LimitsFile, SaysWhenAShareCannotBeChecked) {
  write("limits.toml", "[benchmark.'*']\nmin_share = 0.9");
  EXPECT_THAT(roofbench({"check", write("a.csv", kOldCsv), "--limits", "limits.toml"}).out,
              HasSubstr("the peak is unknown"));
}

TEST_F(LimitsFile, MistakesNameTheLineAndTheFix) {
  for (const auto& [text, message] : std::vector<std::pair<std::string, std::string>>{
           {"[benchmark.a]\nmin_shar = 1",
            "limits.toml:2: unknown key 'min_shar'; did you mean 'min_share'?"},
           {"[benchmrk.a]\nmin = 1", "did you mean 'benchmark'?"},
           {"[benchmark.a]\nmin_share = 85", "write 85% as 0.85"},
           {"[benchmark.a]\nmin = '1'", "without quotes"},
           {"[benchmark.a]\nmin = 2\nmax = 1", "nothing could pass"},
           {"[arch.sm_90]\nmin = 1", "needs a benchmark"},
           {"", "sets no limit"}}) {
    write("limits.toml", text);
    const Outcome outcome = roofbench({"check", write("a.csv", kOldCsv), "--limits", "limits.toml"});
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, HasSubstr(message));
  }
}

TEST_F(LimitsFile, TheShippedLimitsPassAHealthyDeviceAndFailABrokenOne) {
  for (const char* arch : {"sm_90", "gfx908", "gfx90a", "gfx942", "gfx950"}) {
    device = constructed_run().devices[0];
    device.arch = arch;
    EXPECT_THAT(against(acceptance), IsEmpty()) << arch;
    for (Result& result : device.results) scale(result, 0.5);
    EXPECT_THAT(against(acceptance), Not(IsEmpty())) << arch;
  }
}

TEST_F(LimitsFile, APartitionIsNotHeldToTheWholeDevicesMemory) {
  device.arch = "gfx942";
  scale(result_named(device, "memory.hbm"), 0.2);
  EXPECT_THAT(against(acceptance), ElementsAre("cuda:0 limit memory.hbm"));
  device.partition = "CPX/NPS4";
  EXPECT_THAT(against(acceptance), IsEmpty());
}

}  // namespace
}  // namespace roofbench::test
