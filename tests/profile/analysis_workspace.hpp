#pragma once

#include "support/workspace.hpp"

namespace roofbench::test {

using ::testing::Contains;
using ::testing::Each;
using ::testing::ElementsAre;

/// Constructed roofs, in the reference's format: round figures, and no measurement.
constexpr std::string_view kReferenceRoofs =
    "device,HBMBw,L2Bw,L1Bw,LDSBw,FP16Flops,FP32Flops,FP64Flops,I32Ops,I64Ops,MFMABF16Flops,MFMAF64Flops\n"
    "0,4000,16000,32000,64000,100000,100000,50000,20000,5000,1000000,100000\n";

inline Path h100_file(const char* name) { return source_folder() / "tests/profile/h100" / name; }

class AnalysisWorkspace : public Workspace {
 protected:
  void SetUp() override { write("roofline.csv", kReferenceRoofs); }

  Outcome analyze(const Strings& arguments) const {
    Strings command{"analyze", roofs};
    command.insert(command.end(), arguments.begin(), arguments.end());
    return roofbench(command);
  }

  nlohmann::json analysis_of(Strings arguments) const {
    arguments.emplace_back("--json");
    const Outcome outcome = analyze(arguments);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return nlohmann::json::parse(outcome.out);
  }

  static nlohmann::json kernel(const nlohmann::json& analysis, std::string_view part_of_name) {
    for (const nlohmann::json& one : analysis.at("kernels")) {
      if (one.at("name").get<std::string>().find(part_of_name) != std::string::npos) return one;
    }
    throw std::out_of_range(formatted("no kernel is named like {}", part_of_name));
  }

  static std::string notes_of(const nlohmann::json& one) {
    return joined(one.at("notes").get<Strings>(), "|");
  }

  std::string refusal_of(std::string_view content, const char* name = "bad.csv") const {
    write(name, content);
    const Outcome outcome = analyze({name});
    EXPECT_EQ(outcome.status, 2) << content.substr(0, 300) << outcome.out;
    return outcome.err;
  }

  std::string roofs = "roofline.csv";
};

}  // namespace roofbench::test
