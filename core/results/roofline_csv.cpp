#include "results/roofline_csv.hpp"

#include <algorithm>

#include "results/reference_columns.hpp"

namespace roofbench {
namespace {

using DevicesByIndex = std::map<int, const DeviceResults*>;

/// A swept roof gives its first point. Null where that was skipped or failed.
const Result* roof_in(const DeviceResults& device, std::string_view column) {
  const auto found = std::ranges::find(device.results, column, &Result::csv_column);
  return found != device.results.end() && found->measured() ? &*found : nullptr;
}

Strings columns_of(const DevicesByIndex& devices) {
  Strings columns;
  for (const ReferenceColumn& reference : kReferenceColumns) columns.emplace_back(reference.column);
  for (const auto& [index, device] : devices) {
    for (const Result& result : device->results) {
      if (!result.csv_column.empty() && std::ranges::count(columns, result.csv_column) == 0) {
        columns.push_back(result.csv_column);
      }
    }
  }
  return columns;
}

std::string csv_of(const DevicesByIndex& devices) {
  const Strings columns = columns_of(devices);
  std::string text = "device";
  for (const std::string& column : columns) text += formatted(",{0},{0}Low,{0}High", column);
  for (const auto& [index, device] : devices) {
    text += formatted("\n{}", index);
    for (const std::string& column : columns) {
      const Result* roof = roof_in(*device, column);
      const double mean = roof ? *roof->mean : 0;
      text += formatted(",{:.9g},{:.9g},{:.9g}", mean, roof ? roof->low.value_or(mean) : 0,
                        roof ? roof->high.value_or(mean) : 0);
    }
  }
  return text + '\n';
}

}  // namespace

std::map<std::string, std::string> roofline_csv_files(const Run& run) {
  DevicesByIndex all;
  std::map<std::string, DevicesByIndex> by_backend;
  for (const DeviceResults& device : run.devices) {
    const Strings id = split(device.id, ':');
    all[std::stoi(id.back())] = by_backend[id.front()][std::stoi(id.back())] = &device;
  }
  if (all.size() == run.devices.size()) return {{"roofline.csv", csv_of(all)}};
  std::map<std::string, std::string> files;
  for (const auto& [backend, devices] : by_backend)
    files[formatted("roofline-{}.csv", backend)] = csv_of(devices);
  return files;
}

Strings roofline_csv_warnings(const Run& run) {
  Strings warnings;
  for (const DeviceResults& device : run.devices) {
    Strings zeros;
    std::ranges::copy_if(kDivisorColumns, std::back_inserter(zeros),
                         [&](const char* column) { return !roof_in(device, column); });
    if (zeros.empty()) continue;
    warnings.push_back(
        formatted("{}: roofline.csv has 0 for {}, which rocprofiler-compute divides by; measure "
                  "the whole roofline before giving it that file",
                  device.id, joined(zeros, " and ")));
  }
  return warnings;
}

}  // namespace roofbench
