#include "arch/arch_file.hpp"
#include "cli/commands.hpp"
#include "plugins/catalog.hpp"
#include "util/console.hpp"

namespace roofbench {

int arch_command(const ArchOptions& options) {
  Config config;
  options.extensions.add_to(config);
  const Catalog catalog(config);
  const Target target = catalog.tables().target(options.name);
  print(arch_file_text(catalog.tables(), target.arch, options.explain));
  if (!target.known) warn(target.advice());
  return catalog.sound() ? kExitOk : kExitFailed;
}

}  // namespace roofbench
