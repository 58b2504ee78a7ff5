#pragma once

#include "support/workspace.hpp"

namespace roofbench::test {

/// Copies the built tree into `folder`, with every kernel's hot loop one trip short, and returns its binary.
/// Kernels are text inside the plugins, so this is the real code with one character changed.
Path copy_with_shortened_loops(const Path& folder);

}  // namespace roofbench::test
