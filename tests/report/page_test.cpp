// The page as headless Chromium draws it.
#include <unistd.h>

#include "report/report.hpp"
#include "report/runs.hpp"
#include "results/json.hpp"
#include "support/fleet.hpp"
#include "support/workspace.hpp"
#include "util/process.hpp"

namespace roofbench::test {
namespace {

using Json = nlohmann::json;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::IsSupersetOf;

constexpr std::string_view kPoints = R"(name,flops,bytes,seconds,datatype
stream,1e9,1e9,0.001,f32
dense,32e12,1e9,1,FP32
attention,400e12,1e9,1,f16
cached,6e12,6e12,1,f64
untyped,1e12,1e6,1,
)";

class Page : public Workspace {
 protected:
  void SetUp() override {
    for (const char* name : {"chromium", "chromium-browser", "google-chrome"}) {
      if (!browser_) browser_ = find_program(name);
    }
    if (!browser_) GTEST_SKIP() << "there is no Chromium on PATH";
  }

  void report(Strings arguments) const {
    arguments.insert(arguments.begin(), "report");
    const Outcome outcome = roofbench(arguments);
    ASSERT_EQ(outcome.status, 0) << outcome.err;
  }

  std::string dump(const std::string& page, Strings flags = {}) const {
    flags.insert(flags.begin(),
                 {*browser_, "--headless", "--disable-gpu", "--disable-quic", "--no-first-run",
                  "--disable-background-networking", "--disable-component-update", "--disable-sync",
                  "--enable-logging=stderr", "--user-data-dir=" + path("profile").string(), "--dump-dom"});
    if (geteuid() == 0) flags.emplace_back("--no-sandbox");
    flags.push_back("file://" + path(page).string());
    const Outcome outcome = run(flags);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_THAT(outcome.err, Not(HasSubstr("CONSOLE")));
    return outcome.out;
  }

  /// The value of a JavaScript expression inside report.html, which can use probe.js. The page is in a
  /// frame because a window cannot be made as narrow as a phone.
  Json ask(const std::string& expression, Strings flags = {}) const {
    write("ask.js",
          read_file(source_folder() / "tests/report/probe.js", kMiB) + "answer(" + expression + ");");
    write("frame.html", R"(<iframe src="report.html" width="1200" height="800" onload="
        contentDocument.body.append(Object.assign(contentDocument.createElement('script'), {src: 'ask.js'}));"></iframe>)");
    flags.insert(flags.end(), {"--allow-file-access-from-files", "--virtual-time-budget=10000"});
    const std::string page = dump("frame.html", flags);
    const std::size_t start = page.find("ANSWER") + 6;
    return Json::parse(page.substr(start, page.rfind("END") - start));
  }

 private:
  std::optional<Path> browser_;
};

Strings strings(const Json& json) { return json.get<Strings>(); }

TEST_F(Page, DrawsTheHighestSoundRoofsAndExplainsTheirGaps) {
  write("report.html", report_html(constructed_gpu()));
  const Json page = ask(R"({
      labels: texts("#roofline svg text"), tips: tips("#roofline"), results: rows("#results"),
      notes: texts("#roofline p").join(), limits: all(".limit").length, context: rows("#context"),
      hovered: hover(document.querySelector(".ridge")),
      requests: performance.getEntriesByType("resource").map((entry) => entry.name.split("/").pop()),
      licence: texts("#licence")[0],
      f16: (choose("datatype", "f16"), choose("sparse", true), texts("#roofline svg text")),
      ridges: all(".ridge").length,
      hidden: (choose("limits", false), all(".limit").length)})");
  EXPECT_THAT(strings(page["labels"]), IsSupersetOf({"HBM 3.00 TB/s", "L1 32.0 TB/s", "LDS 32.1 TB/s",
                                                     "matrix f16: 800 TFLOP/s", "vector i8: 129 TOP/s"}));
  EXPECT_THAT(page["notes"], HasSubstr("HBM is memory.hbm_read, the highest of 2"));
  EXPECT_THAT(page["notes"], HasSubstr("Failed, and left out of every figure: mfma.f32"));
  EXPECT_THAT(page["tips"], Not(HasSubstr("matrix f32")));
  EXPECT_THAT(page["tips"], Not(HasSubstr("sparse")));
  EXPECT_THAT(page["tips"], HasSubstr("HBM, theoretical: 3.300 TB/s"));
  EXPECT_EQ(page["hovered"], "Ridge of HBM and matrix i8\n583 operations per byte");
  EXPECT_THAT(strings(page["results"]),
              IsSupersetOf({HasSubstr("clock -15.0% (1700 MHz), rest -1.7%limit = 100 CUs x 4802 per clock"),
                            HasSubstr("mfma.f32|failed|||its output is wrong")}));
  EXPECT_THAT(strings(page["context"]), Contains("host|constructed"));
  EXPECT_THAT(strings(page["requests"]), ::testing::Each("ask.js"));
  EXPECT_THAT(page["licence"], HasSubstr("Mike Bostock"));

  EXPECT_THAT(strings(page["f16"]),
              IsSupersetOf({"sparse f16: 1.50 PFLOP/s", "vector f16: 128 TFLOP/s", "267"}));
  EXPECT_THAT(strings(page["f16"]), Not(Contains(HasSubstr("f64"))));
  EXPECT_EQ(page["ridges"], 4 * 3);
  EXPECT_EQ(page["limits"], 3 + 7 + 6);
  EXPECT_EQ(page["hidden"], 0);
}

TEST_F(Page, PlotsSweepsFindingsAndTimeSeries) {
  write("report.html", report_html(constructed_gpu()));
  const Json page = ask(R"({
      figures: all("#sweeps svg, #sustained svg").map((svg) => svg.ariaLabel), labels: texts("#sweeps svg text"),
      curves: all(".curve").map((path) => path.getAttribute("d").split("L").length),
      timelines: all(".timeline").map((path) => path.getAttribute("d").split("L").length),
      spread: texts("#spread svg text"), tips: tips("#sweeps")})");
  EXPECT_THAT(strings(page["figures"]),
              ElementsAre("memory.sweep", "memory.latency", "memory.latency, in cycles", "intensity.fp32",
                          "gemm.matmul", "gemm.matmul", "load.f16", "load.f16 over time", "load.f16 clock",
                          "load.f16 power"));
  EXPECT_EQ(page["curves"], Json({19, 19, 19, 12, 6}));
  EXPECT_EQ(page["timelines"], Json({200, 200, 200, 200, 200, 200, 197, 197, 197}));
  EXPECT_THAT(strings(page["labels"]), IsSupersetOf({"L1 256 KiB", "! L2 32 MiB", "4 KiB", "data=zeros"}));
  EXPECT_THAT(page["tips"], HasSubstr("140 ns\n280 cycles"));
  EXPECT_THAT(strings(page["spread"]), Contains("mfma.f16"));
  EXPECT_THAT(strings(page["spread"]), Not(Contains("mfma.f32")));
}

TEST_F(Page, NamesTheRoofThatBindsEachKernelAndItsHeadroom) {
  write("results.json", results_json(constructed_gpu()));
  write("points.csv", kPoints);
  report({"results.json", "--points", "points.csv"});
  const Json page = ask(R"({rows: rows("#kernels"), labels: texts("#roofline svg text"),
      slanted: texts("#roofline g[transform*='rotate(-'] text"), marks: all(".kernel").length,
      f64: (choose("datatype", "f64"), rows("#kernels"))})");
  EXPECT_THAT(strings(page["rows"]),
              IsSupersetOf({HasSubstr("streamf32|3.00×|HBM|1.00 TFLOP/s|3.00 TFLOP/s|1"),
                            HasSubstr("densef32|2.00×|vector f32|"),      // not the failed matrix roof
                            HasSubstr("attentionf16|2.00×|matrix f16|"),  // nor the sparse one
                            HasSubstr("cachedf64|0.50×|HBMabove the roof"),
                            HasSubstr("untyped|1,750.00×|matrix i8no datatype given"),
                            HasSubstr("gemm.matmul k=8192 m=8192 n=8192f16|1.09×|matrix f16|")}));
  EXPECT_THAT(strings(page["f64"]), Contains(HasSubstr("untyped|63.00×|matrix f64|")));
  EXPECT_THAT(strings(page["slanted"]),
              ElementsAre("HBM 3.00 TB/s", "L2 8.00 TB/s", "L1 32.0 TB/s", "LDS 32.1 TB/s"));
  EXPECT_THAT(strings(page["labels"]), IsSupersetOf({"stream", "dense", "attention", "untyped"}));
  EXPECT_EQ(page["marks"], 5 + 12 + 8);
}

TEST_F(Page, NoLabelsOverlapAtAnyWidth) {
  write("results.json", results_json(constructed_gpu()));
  std::string points(kPoints);
  for (int i = 0; i < 30; ++i) points += formatted("crowded_kernel_{},{}e12,1e11,1,f16\n", i, 10 + i);
  write("points.csv", points);
  report({"results.json", "--points", "points.csv"});
  const Json page = ask(R"({faults: (choose("sparse", true), faultsInEveryView()),
      planted: (all("svg text")[0].after(all("svg text")[0].cloneNode(true)), layoutFaults())})");
  EXPECT_EQ(page["faults"], Json::array());
  EXPECT_THAT(strings(page["planted"]), ElementsAre(HasSubstr("overlaps")));
}

TEST_F(Page, SetsDevicesSideBySideWhateverTheyLack) {
  roofbench::Run sparse = constructed_cpu();
  sparse.complete = false;
  sparse.devices.resize(4, sparse.devices[0]);
  std::erase_if(sparse.devices[1].results, [](const Result& result) { return result.roof == Roof::memory; });
  std::erase_if(sparse.devices[2].results, [](const Result& result) { return result.roof != Roof::memory; });
  sparse.devices[3].results.clear();
  for (int i = 0; i < 4; ++i) sparse.devices[i].id = formatted("cpu:{}", i);
  write("results.json", results_json(sparse));
  write("old.csv",
        "device,HBMBw,HBMBwLow,HBMBwHigh,FP32Flops,FP32FlopsLow,FP32FlopsHigh\n0,30,29,31,0,0,0\n");
  report({"results.json", "old.csv"});
  const Json page = ask(R"({figures: all("#side-by-side svg").length, rows: rows("#side-by-side"),
      faults: [0, 1, 2, 3, 4].flatMap((device) => (choose("device", device), faultsInEveryView())),
      empty: (choose("device", 3), texts("#roofline p"))})");
  EXPECT_EQ(page["figures"], 4);
  EXPECT_THAT(strings(page["rows"]), Contains("memory.hbm|20.00 GB/s|–|20.00 GB/s+0.0%|–|30.00 GB/s+50.0%"));
  EXPECT_EQ(page["faults"], Json::array());
  EXPECT_THAT(strings(page["empty"]),
              ElementsAre("This run did not finish.", "No roof was measured on this device."));
}

TEST_F(Page, ShowsAFleetsDistributionAndTheOutliersThatCheckNames) {
  write_fleet(path("fleet"), 64, 20);
  report({"fleet"});
  const Json page = ask(R"({
      outliers: [...new Set(all("#fleet tbody td:first-child").map((cell) => cell.textContent))],
      marks: all(".outlier").length, shown: texts("#device option"), tips: tips("#fleet"), faults: layoutFaults(),
      narrow: (frameElement.width = 340, dispatchEvent(new Event("resize")), layoutFaults())})");
  const Strings planted{"node2 cuda:3 (Constructed GPU)", "node4 cuda:7 (Constructed GPU)",
                        "node7 cuda:3 (Constructed GPU)"};
  EXPECT_EQ(strings(page["outliers"]), planted);
  const std::string checked = roofbench({"check", "fleet"}).out;
  for (const std::string& device : planted) EXPECT_THAT(checked, HasSubstr(device));
  EXPECT_GE(page["marks"], 3);
  EXPECT_THAT(page["tips"], HasSubstr("memory.hbm\n64 devices"));
  EXPECT_THAT(strings(page["shown"]),
              ElementsAre(HasSubstr("(cuda:0), node0"), HasSubstr("(cuda:3), node2"),
                          HasSubstr("(cuda:7), node4"), HasSubstr("(cuda:3), node7")));
  EXPECT_EQ(page["faults"], Json::array());
  EXPECT_EQ(page["narrow"], Json::array());
}

TEST_F(Page, NamesFromFilesStayText) {
  const std::string name = "</script><b id=x>&amp;'{{d3}}<!--\x01é";
  roofbench::Run hostile = constructed_gpu();
  DeviceResults& device = hostile.devices[0];
  hostile.host = device.name = device.findings[0].label = device.findings[0].text = name;
  device.results[0].name = device.results[2].label = device.results[5].label = device.results[6].unit = name;
  device.notes = {name + std::string(300, 'W')};
  write("results.json", results_json(hostile));
  write("points.csv", "name,flops,bytes,seconds\n<b id=x>,1e12,1e9,1\n");
  report({"results.json", "--points", "points.csv"});
  const Json page = ask(R"({title: texts("h1")[0], injected: all("b").length, kernel: rows("#kernels")[0],
      svg: new DOMParser().parseFromString(exportedText("#roofline"), "image/svg+xml").querySelectorAll("parsererror, b").length,
      faults: (frameElement.width = 340, dispatchEvent(new Event("resize")), layoutFaults())})");
  EXPECT_EQ(page["title"], name);
  EXPECT_EQ(page["injected"], 0);
  EXPECT_THAT(page["kernel"], HasSubstr("<b id=x>|"));
  EXPECT_EQ(page["svg"], 0);
  EXPECT_EQ(page["faults"], Json::array());
}

TEST_F(Page, IsReadableInLightAndDarkAndExportsTheSameSvgFromBoth) {
  write("report.html", report_html(constructed_gpu()));
  const std::string question = R"({contrast: lowestContrast(), svg: exportedText("#roofline"),
      page: getComputedStyle(document.body).backgroundColor})";
  const Json light = ask(question), dark = ask(question, {"--blink-settings=preferredColorScheme=0"});
  EXPECT_NE(light["page"], dark["page"]);
  EXPECT_GE(light["contrast"], 4.5);
  EXPECT_GE(dark["contrast"], 4.5);
  EXPECT_EQ(light["svg"], dark["svg"]);
  EXPECT_THAT(dark["svg"], ::testing::StartsWith(R"(<svg xmlns="http://www.w3.org/2000/svg")"));
  EXPECT_THAT(dark["svg"], HasSubstr(">matrix f16: 800 TFLOP/s<"));
  EXPECT_THAT(dark["svg"], Not(ContainsRegex("var\\(|transparent")));
}

TEST_F(Page, TheAddressChoosesAViewAndPreparesItsExport) {
  write("report.html", report_html(constructed_gpu()));
  const std::string page = dump("report.html#export&datatype=f64");
  EXPECT_THAT(page, HasSubstr(R"(download="roofline.svg" href="data:image/svg+xml;base64,)"));
  EXPECT_THAT(page, HasSubstr(">Constructed GPU, f64<"));
}

}  // namespace
}  // namespace roofbench::test
