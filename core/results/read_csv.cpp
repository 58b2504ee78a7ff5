#include <algorithm>
#include <boost/range/join.hpp>
#include <cmath>

#include "results/read_formats.hpp"
#include "results/reference_columns.hpp"
#include "util/csv.hpp"

namespace roofbench {
namespace {

/// A roof's `X,XLow,XHigh` columns.
struct Triple {
  Result described;
  std::size_t mean;
  std::optional<std::size_t> low, high;
};

/// What a column's name says. One outside the tables is named after itself.
Result describe(const std::string& column) {
  const std::string name = lowercase(column);
  for (const ReferenceColumn& known : boost::join(kReferenceColumns, kFurtherColumns)) {
    if (lowercase(known.column) != name) continue;
    return {.name = std::string(known.benchmark),
            .unit = std::string(known.unit),
            .roof = known.roof,
            .label = std::string(known.label),
            .csv_column = std::string(known.column)};
  }
  Result result{.name = column, .csv_column = column};
  if (name.ends_with("bw")) {
    result.unit = "GB/s";
    result.roof = Roof::memory;
    result.label = column.substr(0, column.size() - 2);
  } else if (name.ends_with("ops")) {
    const bool floating = name.ends_with("flops");
    const bool matrix = name.starts_with("mfma");
    result.unit = floating ? "GFLOP/s" : "GOP/s";
    result.roof = matrix ? Roof::matrix : Roof::vector;
    result.label = name.substr(0, name.size() - (floating ? 5 : 3)).substr(matrix ? 4 : 0);
  }
  return result;
}

bool is_header(const Strings& cells) {
  return std::ranges::any_of(kReferenceColumns, [&](const ReferenceColumn& known) {
    return std::ranges::count(cells, lowercase(known.column)) > 0;
  });
}

std::vector<Triple> find_triples(const CsvTable& table) {
  const Strings& names = table.header().cells;
  std::map<std::string, std::size_t> places;
  for (std::size_t i = 0; i < names.size(); ++i) places[lowercase(names[i])] = i;
  for (const auto& [written, meant] : kOldSpellings) {
    if (const auto column = table.column(written)) places.emplace(meant, *column);
  }
  const auto bound = [&](std::size_t mean, const char* ending) {
    const auto found = places.find(lowercase(names[mean]) + ending);
    return found == places.end() ? std::nullopt : std::optional(found->second);
  };
  std::vector<Triple> triples;
  for (std::size_t i = 0; i < names.size(); ++i) {
    Triple triple{describe(names[i]), i, bound(i, "low"), bound(i, "high")};
    if (triple.described.roof != Roof::none || (triple.low && triple.high)) {
      triples.push_back(std::move(triple));
    }
  }
  return triples;
}

Result read_triple(const CsvTable& table, const CsvRow& row, const Triple& triple) {
  Result result = triple.described;
  const double mean = table.number(row, triple.mean);
  const Figure low = triple.low ? Figure(table.number(row, *triple.low)) : std::nullopt;
  const Figure high = triple.high ? Figure(table.number(row, *triple.high)) : std::nullopt;
  if (mean < 0) throw table.error(row, formatted("'{}' is negative", result.csv_column));
  if (mean == 0) {
    result.status = Status::skipped;
    result.reason = "0 in the CSV: skipped or failed";
    return result;
  }
  if (high && *high > 0 && *high < mean / 2) {
    throw table.error(row, formatted("'{}' is {}, but its upper bound is {}; is the row cut short?",
                                     result.csv_column, mean, *high));
  }
  result.status = Status::ok;
  result.value = result.mean = mean;
  if (low && high && *low <= mean && mean <= *high) {
    result.low = low;
    result.high = high;
  }
  return result;
}

}  // namespace

Run read_csv_results(const Path& file, std::string_view text, const DeviceVisitor& visit) {
  const CsvTable table(text, file, is_header,
                       "a results.json, or a roofline.csv with columns such as device,HBMBw,HBMBwLow");
  const std::optional<std::size_t> index_column = table.column("device");
  if (!index_column) throw table.error(table.header(), "there is no 'device' column");
  if (table.rows().empty()) throw table.error(table.header(), "no rows follow; is the file cut short?");
  const std::vector<Triple> triples = find_triples(table);
  const Run run{.complete = true};
  for (const CsvRow& row : table.rows()) {
    if (row.cells.front().starts_with('#')) continue;
    const double index = table.number(row, *index_column);
    if (index < 0 || index != std::trunc(index)) throw table.error(row, "'device' must be a whole number");
    DeviceResults device{.id = to_text(number_value(index))};
    device.results.reserve(triples.size());
    for (const Triple& triple : triples) device.results.push_back(read_triple(table, row, triple));
    visit(file, run, std::move(device));
  }
  return run;
}

}  // namespace roofbench
