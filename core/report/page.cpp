#include "report/page.hpp"

#include "embedded/d3.js.h"
#include "embedded/d3.licence.h"
#include "embedded/page.html.h"
#include "results/gap.hpp"
#include "results/json.hpp"
#include "util/json.hpp"

namespace roofbench {

void fields(Gap& gap, auto field) {
  field("limit", gap.limit);
  field("reached", gap.reached);
  field("clock", gap.clock);
  field("rest", gap.rest);
}

void fields(UserKernel& kernel, auto field) {
  field("name", kernel.name);
  field("flops", kernel.flops);
  field("bytes", kernel.bytes);
  field("seconds", kernel.seconds);
  field("datatype", kernel.datatype);
}

void fields(Distribution& distribution, auto field) {
  field("id", distribution.id);
  field("unit", distribution.unit);
  field("count", distribution.count);
  field("median", distribution.median);
  field("lowest", distribution.lowest);
  field("highest", distribution.highest);
  field("bins", distribution.bins);
}

void fields(Outlier& outlier, auto field) {
  field("device", outlier.device);
  field("id", outlier.id);
  field("deviation", outlier.deviation);
  field("text", outlier.text);
}

void fields(Group& group, auto field) {
  field("name", group.name);
  field("size", group.size);
  field("distributions", group.distributions);
  field("outliers", group.outliers);
  field("outlier_count", group.outlier_count);
}

namespace {

Json device_json(const Shown& shown) {
  Json run = shown.run;
  Json device = std::move(run["devices"][0]);
  run.erase("devices");
  device.erase("table");
  device["run"] = std::move(run);
  device["file"] = shown.file.string();
  auto entry = device["results"].begin();
  for (const Result& result : shown.run.devices[0].results) {
    Json& json = *entry++;
    json["id"] = result.id();
    json["gap"] = gap_of(result);
    if (!json["gap"].is_null()) json["gap"]["text"] = explain_gap(result);
  }
  return device;
}

/// JSON with no '<', so that no name can end the script element that holds it.
std::string inert_text(const Json& json) { return joined(split(json_text(json), '<'), "\\u003c"); }

}  // namespace

std::string render_page(const Page& page) {
  Json data{{"devices", Json::array()}, {"device_count", page.device_count},
            {"groups", page.groups},    {"bin_width", kBinWidth},
            {"kernels", page.kernels},  {"limit_tolerance", kLimitTolerance},
            {"licence", d3_licence}};
  for (const Shown& shown : page.devices) data["devices"].push_back(device_json(shown));

  std::string html = page_html;
  const auto fill = [&](std::string_view slot, const std::string& text) {
    html.replace(html.find(slot), slot.size(), text);
  };
  fill("{{d3}}", d3_js);
  fill("{{data}}", inert_text(data));
  return html;
}

}  // namespace roofbench
