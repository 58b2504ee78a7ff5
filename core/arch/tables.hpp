// The per-architecture tables of the backends and the plugins, and the users' files that overlay them.
#pragma once

#include <map>

#include "arch/target.hpp"
#include "util/toml.hpp"

namespace roofbench {

class ArchTables {
 public:
  /// Starts with the backends' own table.
  ArchTables();

  /// A plugin's table. The keys it uses become the valid ones for its families.
  void add(const TomlNode& root);

  /// A user's file. Throws InputError for a key that no plugin's table uses, or a value of the wrong type.
  void overlay(const TomlNode& root);

  /// Throws InputError for a missing parent or a cycle.
  void check_lineage() const;

  /// Every name that has a backend, families such as "cdna" included.
  Strings names() const;

  /// Throws InputError for a name that is neither known nor like any vendor's.
  Target target(const std::string& arch) const;
  Target target(const DeviceInfo& device) const;

  /// "file:line" of the user's row that a plugin's message is about; empty if users wrote none for it.
  std::string blame(const std::string& arch, std::string_view message) const;

 private:
  struct Entry {
    std::string key;  ///< dotted
    TomlNode node;    ///< a value or an array
    bool from_user = false;
  };
  struct Arch {
    std::string parent, matches, place;
    std::vector<Entry> entries;
  };

  void read(const TomlNode& root, bool from_user);
  void read_family(Arch& arch, const TomlNode& family, bool from_user);
  void check_key(const std::string& section, const TomlNode& node, bool from_user);
  std::string parent_of(const std::string& name) const;
  std::string nearest_listed(const std::string& name) const;
  std::vector<const Arch*> lineage(const std::string& name) const;
  Target resolve(const std::string& arch, const std::string& start) const;

  std::map<std::string, Arch> archs_;
  /// By section ("memory", or "mfma.*" for its rows): each valid key, with a node that shows its type.
  std::map<std::string, std::map<std::string, TomlNode>> valid_;
};

}  // namespace roofbench
