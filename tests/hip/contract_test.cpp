// The hip module against the runtime's contract, end to end.
#include "hip/hip_workspace.hpp"

namespace roofbench::test {
namespace {

class HipContract : public HipWorkspace {};

TEST_F(HipContract, TheBundledKernelsRunAndVerify) {
  const Strings names{"memory.hbm",   "memory.hbm_read", "memory.l2", "memory.l1", "memory.lds",
                      "compute.fp64", "compute.int8",    "mfma.f32",  "mfma.i8"};
  const Outcome outcome = measure({"--only", joined(names, ","), "--workgroups", "2"});
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(read_json()["devices"][0]["id"], "hip:0");
  for (const std::string& name : names) EXPECT_EQ(result(name)["status"], "ok") << name;
}

}  // namespace
}  // namespace roofbench::test
