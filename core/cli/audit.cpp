#include "audit/audit.hpp"

#include "backends/modules.hpp"
#include "cli/commands.hpp"
#include "plugins/catalog.hpp"
#include "util/console.hpp"
#include "util/json.hpp"

namespace roofbench {
namespace {

std::string audit_json(const std::vector<Audited>& audited) {
  const auto or_null = [](const std::string& text) { return text.empty() ? Json() : Json(text); };
  Json entries = Json::array();
  for (const Audited& entry : audited) {
    entries.push_back({{"name", entry.name},
                       {"status", to_text(entry.status)},
                       {"reason", entry.reason},
                       {"compiler", or_null(entry.compiler)},
                       {"instruction", or_null(entry.inspection.instruction)},
                       {"count", entry.inspection.count > 0 ? Json(entry.inspection.count) : Json()},
                       {"other_share", entry.inspection.other_share}});
  }
  return json_text(entries, 2) + '\n';
}

std::string audit_table(const std::string& arch, const std::vector<Audited>& audited) {
  std::vector<Strings> rows{{"benchmark", "status", "instruction", "count", "others"}};
  std::string heading = "Audit of " + arch;
  for (const Audited& entry : audited) {
    if (!entry.compiler.empty()) heading = formatted("Audit of {}, compiled by {}", arch, entry.compiler);
    const Inspection& found = entry.inspection;
    rows.push_back(
        entry.status == Status::ok
            ? Strings{entry.name, "ok", found.instruction, std::to_string(found.count),
                      formatted("{:.0f}%", 100 * *found.other_share)}
            : Strings{entry.name, entry.status == Status::failed ? "FAILED" : "skipped", entry.reason});
  }
  return paragraph(heading) + '\n' + tabulate(rows, "lllrr");
}

}  // namespace

int audit_command(const AuditOptions& options) {
  Config config{.select = placed(options.only, "--only")};
  options.extensions.add_to(config);
  Catalog catalog(config);
  catalog.check(config);
  const Target target = catalog.tables().target(options.arch);
  if (!backend_named(target.backend()).is_gpu()) {
    throw InputError("--arch: {} is a CPU, and only GPU code is audited; name one such as gfx942 or sm_90",
                     target.arch);
  }
  if (std::error_code error;
      options.keep && (std::filesystem::create_directories(*options.keep, error), error)) {
    throw InputError("--keep: cannot create {}: {}", options.keep->string(), error.message());
  }
  if (!target.known) warn(target.advice());

  std::vector<Benchmark> benchmarks = catalog.list(target);
  if (!config.select.empty()) {
    std::erase_if(benchmarks, [&](const Benchmark& one) { return !matches_any(config.select, one.name()); });
  }
  const std::vector<Audited> audited = audit(target, benchmarks, config.timeout);
  print(options.json ? audit_json(audited) : audit_table(target.arch, audited));
  for (const Audited& entry : audited) {
    if (options.keep && !entry.code.empty())
      write_atomically(*options.keep / (entry.name + ".co"), entry.code);
  }

  const auto failure = std::ranges::find(audited, Status::failed, &Audited::status);
  if (failure != audited.end()) {
    complain(formatted("{} of {} benchmarks failed the audit; the first is {}: {}",
                       std::ranges::count(audited, Status::failed, &Audited::status), audited.size(),
                       failure->name, split(failure->reason, '\n').front()));
  } else if (std::ranges::count(audited, Status::ok, &Audited::status) == 0) {
    warn("every selected benchmark was skipped");
  }
  return failure == audited.end() && catalog.sound() ? kExitOk : kExitFailed;
}

}  // namespace roofbench
