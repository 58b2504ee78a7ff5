#include "report/points.hpp"

#include <algorithm>
#include <boost/locale/encoding_utf.hpp>

#include "results/reference_columns.hpp"
#include "util/csv.hpp"

namespace roofbench {
namespace {

constexpr std::size_t kMostKernels = 10'000;
constexpr std::uint64_t kLargestFile = 16 * kMiB;

/// Wide enough for any kernel, and narrow enough that every ratio of two is a number a plot can hold.
constexpr double kSmallest = 1e-15, kLargest = 1e30;

const Strings kRequired{"name", "flops", "bytes", "seconds"};
constexpr std::string_view kDatatype = "datatype";
constexpr std::string_view kColumns = "the columns name, flops, bytes, seconds and, if you like, datatype";

/// Two known columns make a header, so that one with a misspelt column gets a message about that.
bool is_header(const Strings& cells) {
  return std::ranges::count_if(cells, [](const auto& cell) { return std::ranges::count(kRequired, cell); }) >=
         2;
}

std::size_t required_column(const CsvTable& table, std::string_view name) {
  if (const auto column = table.column(name)) return *column;
  throw table.error(table.header(), formatted("has no column '{}'; a points file has {}", name, kColumns));
}

double positive(const CsvTable& table, const CsvRow& row, std::string_view name) {
  const std::size_t column = required_column(table, name);
  const double number = table.number(row, column);
  if (number >= kSmallest && number <= kLargest) return number;
  const std::string range =
      number <= 0 ? "above 0, to have a place on log axes" : formatted("from {} to {}", kSmallest, kLargest);
  throw table.error(row, formatted("{} is {}, but must be {}", name, CsvTable::cell(row, column), range));
}

std::string datatype_of(const CsvTable& table, const CsvRow& row, const Datatypes& datatypes) {
  const auto column = table.column(kDatatype);
  const std::string_view word = column ? CsvTable::cell(row, *column) : "";
  if (word.empty()) return "";
  if (const auto label = datatypes.label_of(word)) return *label;
  throw table.error(row, formatted("unknown datatype '{}'; use one of {}", word, joined(datatypes.labels())));
}

}  // namespace

Datatypes::Datatypes() {
  for (const ReferenceColumn& column : kReferenceColumns) learn(column.benchmark, column.roof, column.label);
}

void Datatypes::learn(const DeviceResults& device) {
  for (const Result& result : device.results) {
    if (result.roof != Roof::none || result.intensity) learn(result.name, result.roof, result.label);
  }
}

void Datatypes::learn(std::string_view benchmark, Roof roof, std::string_view label) {
  if (roof == Roof::memory || label.empty()) return;
  labels_[lowercase(label)] = label;
  if (roof != Roof::none) aliases_.try_emplace(lowercase(benchmark.substr(benchmark.rfind('.') + 1)), label);
}

std::optional<std::string> Datatypes::label_of(std::string_view word) const {
  for (const auto* words : {&labels_, &aliases_}) {
    if (const auto found = words->find(lowercase(word)); found != words->end()) return found->second;
  }
  return std::nullopt;
}

Strings Datatypes::labels() const {
  Strings labels;
  for (const auto& [word, label] : labels_) labels.push_back(label);
  return labels;
}

std::vector<UserKernel> read_points(const Path& file, const Datatypes& datatypes) {
  const CsvTable table(read_file(file, kLargestFile), file, is_header, kColumns);
  for (const std::string& name : kRequired) required_column(table, name);
  if (table.rows().empty()) throw table.error(table.header(), "no kernel follows the header");
  if (table.rows().size() > kMostKernels) {
    throw table.error(table.rows()[kMostKernels], formatted("is past the limit of {} kernels", kMostKernels));
  }
  std::vector<UserKernel> kernels;
  for (const CsvRow& row : table.rows()) {
    const std::string_view name = CsvTable::cell(row, required_column(table, "name"));
    if (name.empty()) throw table.error(row, "the kernel has no name");
    if (boost::locale::conv::utf_to_utf<char>(std::string(name)) != name) {
      throw table.error(row, "the name is not in UTF-8; save the file as CSV UTF-8");
    }
    kernels.push_back({std::string(name), positive(table, row, "flops"), positive(table, row, "bytes"),
                       positive(table, row, "seconds"), datatype_of(table, row, datatypes)});
  }
  return kernels;
}

}  // namespace roofbench
