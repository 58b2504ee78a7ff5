#include "run/output.hpp"

#include <unistd.h>

#include <utility>

#include "report/report.hpp"
#include "results/json.hpp"
#include "results/read.hpp"
#include "results/roofline_csv.hpp"
#include "util/console.hpp"
#include "util/error.hpp"

namespace roofbench {
namespace {

/// What the run in this file wrote beside it. A roofline-cuda.csv that it did not write is the user's own.
Strings companions_of(const Path& results_file) {
  Strings names{"report.html", "roofline.csv"};
  try {
    Run earlier;
    read_results({results_file}, [&](const Path&, const Run&, DeviceResults&& device) {
      earlier.devices.push_back({.id = std::move(device.id)});
    });
    for (const auto& [name, text] : roofline_csv_files(earlier)) names.push_back(name);
  } catch (const std::exception&) {
    return names;  // there was no such run
  }
  return names;
}

}  // namespace

Output::Output(Path folder) : folder_(std::move(folder)) {
  constexpr std::size_t kRoom = kMiB;  // about one device's results and report
  const Path probe = folder_ / formatted(".roofbench.{}", getpid());
  try {
    std::filesystem::create_directories(folder_);
    write_atomically(probe, std::string(kRoom, ' '));
    std::filesystem::remove(probe);
    for (const char* name : {"results.json", "roofline.csv", "report.html"}) {
      if (std::filesystem::is_directory(folder_ / name)) throw Error("{} is a folder", name);
    }
  } catch (const std::exception& error) {
    throw InputError(
        "the output folder {} cannot take the results ({}); free space there, or choose another with -o",
        folder_.string(), error.what());
  }
  earlier_files_ = companions_of(results_file());
}

Strings Output::write_results(const Run& run) const {
  write_atomically(results_file(), results_json(run));
  Strings written{results_file().lexically_normal()};
  const auto csv_files = roofline_csv_files(run);
  for (const auto& [name, text] : csv_files) {
    write_atomically(folder_ / name, text);
    written.push_back((folder_ / name).lexically_normal());
  }
  // What is left of an earlier run would pass for this one's.
  for (const std::string& name : earlier_files_) {
    if (!csv_files.contains(name)) unlink((folder_ / name).c_str());
  }
  return written;
}

void Output::checkpoint(const Run& run) {
  const Clock::time_point start = Clock::now();
  try {
    write_results(run);
  } catch (const Error& error) {
    if (!std::exchange(warned_, true)) warn(formatted("{}; measuring goes on", error.what()));
  }
  next_checkpoint_ = Clock::now() + 4 * (Clock::now() - start);
}

Strings Output::finish(const Run& run) const {
  Strings written = write_results(run);
  written.push_back((folder_ / "report.html").lexically_normal());
  write_atomically(written.back(), report_html(run));
  return written;
}

}  // namespace roofbench
