#include <CLI/CLI.hpp>
#include <functional>

#include "cli/commands.hpp"
#include "util/console.hpp"
#include "util/error.hpp"

namespace roofbench {
namespace {

using Command = std::function<int()>;

/// Declares a subcommand that hands its options to `function` when it is the one chosen.
template <class Options>
std::pair<CLI::App*, Options*> subcommand(CLI::App& app, Command& chosen, const std::string& name,
                                          const std::string& summary, int (*function)(const Options&)) {
  const auto options = std::make_shared<Options>();
  CLI::App* command = app.add_subcommand(name, summary);
  command->callback([&chosen, function, options] { chosen = [=] { return function(*options); }; });
  return {command, options.get()};
}

void declare_check(CLI::App& app, Command& chosen) {
  const auto [command, options] =
      subcommand(app, chosen, "check", "Pass or fail each device, with the reason", check_command);
  command->add_option("RESULTS", options->results, "results.json, roofline.csv or folders")->required();
  command->add_option("--limits", options->limits, "Hold figures to these limits")->type_name("FILE.toml");
  command->add_flag("--json", options->json, "Print JSON");
}

void declare_compare(CLI::App& app, Command& chosen) {
  const auto [command, options] =
      subcommand(app, chosen, "compare", "Show what changed between two runs", compare_command);
  command->add_option("OLD", options->before, "results.json, roofline.csv or a folder")->required();
  command->add_option("NEW", options->after, "The same, for the later run")->required();
  command->add_flag("--json", options->json, "Print JSON");
}

void declare_report(CLI::App& app, Command& chosen) {
  const auto [command, options] =
      subcommand(app, chosen, "report", "Draw results as one HTML file that works offline", report_command);
  command->add_option("RESULTS", options->results, "results.json, roofline.csv or folders")->required();
  command->add_option("--points", options->points, "Your kernels: a CSV of name, flops, bytes, seconds")
      ->type_name("FILE");
  command->add_option("-o,--output", options->output, "Default: report.html")->type_name("FILE.html");
}

int dispatch(int argc, char** argv) {
  CLI::App app("roofbench measures what a GPU can really do, proves each number, and explains it.",
               "roofbench");
  app.set_version_flag("--version", "roofbench " ROOFBENCH_VERSION);
  app.require_subcommand(1);
  Command chosen;
  declare_check(app, chosen);
  declare_compare(app, chosen);
  declare_report(app, chosen);
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? kExitOk : kExitBadInput;
  }
  return chosen();
}

}  // namespace
}  // namespace roofbench

int main(int argc, char** argv) {
  try {
    return roofbench::dispatch(argc, argv);
  } catch (const roofbench::InputError& error) {
    roofbench::complain(error.what());
    return roofbench::kExitBadInput;
  } catch (const std::exception& error) {
    roofbench::complain(error.what());
    return roofbench::kExitFailed;
  }
}
