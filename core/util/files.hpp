#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

namespace roofbench {

using Path = std::filesystem::path;

constexpr std::uint64_t kMiB = std::uint64_t{1} << 20;

/// The file's bytes. Throws InputError when it cannot be read or is longer than `limit`.
std::string read_file(const Path& file, std::uint64_t limit);

/// Replaces the file in one step, so that a failure leaves its earlier content whole.
void write_atomically(const Path& file, std::string_view content);

/// A new private folder, removed with all it holds.
class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  const Path& path() const { return path_; }
  Path operator/(const Path& name) const { return path_ / name; }

 private:
  Path path_;
};

}  // namespace roofbench
