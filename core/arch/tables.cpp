#include "arch/tables.hpp"

#include <algorithm>

#include "backends/modules.hpp"
#include "embedded/arch.toml.h"

namespace roofbench {
namespace {

constexpr std::size_t kMaxArchitectures = 256;

void check_name(const TomlNode& node) {
  if (node.key.empty() ||
      node.key.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_-") != std::string::npos) {
    throw node.error(formatted("'{}' is not a plain name; use letters, digits and underscores", node.key));
  }
}

/// A later value replaces a whole row or array, and a later row replaces a plain value.
void assign(Values& table, const std::string& key, const TomlNode& node) {
  table.erase(table.lower_bound(key + '.'), table.lower_bound(key + '/'));
  table.erase(key);
  table.erase(key.substr(0, key.rfind('.')));
  if (node.kind == TomlNode::Kind::value) table[key] = node.value;
  for (std::size_t i = 0; i < node.children.size(); ++i)
    table[formatted("{}.{}", key, i)] = node.children[i].value;
}

void check_like(const TomlNode& node, const TomlNode& example) {
  if (node.kind == TomlNode::Kind::array && example.kind != TomlNode::Kind::array) {
    throw node.error(formatted("'{}' takes one value, not a list", node.key));
  }
  if (example.list().empty()) return;
  const Value like = example.list().front().value;
  for (const TomlNode& element : node.list()) {
    if (std::holds_alternative<std::string>(like)) {
      element.text();
    } else if (!to_number(like)) {
      if (!std::holds_alternative<bool>(element.value)) {
        throw node.error(formatted("'{}' must be true or false", node.key));
      }
    } else if (element.number() < 0 || element.number() > 0x1p53) {
      throw node.error(formatted("'{}' must be a number from 0 to 2^53", node.key));
    }
  }
}

/// The device keys that the core and every plugin build on.
void check_device_key(const TomlNode& node) {
  Strings backends;
  for (const Backend& backend : kBackends) backends.emplace_back(backend.name);
  if (node.key == "backend" && std::ranges::count(backends, node.text()) == 0) {
    throw node.error(formatted("'backend' must be one of {}", joined(backends)));
  }
  const std::map<std::string, std::pair<double, double>> ranges{{"vector_bytes", {4, 256}},
                                                                {"wave_size", {1, 256}},
                                                                {"cus_per_multiprocessor", {1, 256}},
                                                                {"cycle_bits", {1, 64}}};
  if (!ranges.contains(node.key)) return;
  const auto [least, most] = ranges.at(node.key);
  if (node.number() < least || node.number() > most) {
    throw node.error(formatted("'{}' must be from {} to {}", node.key, least, most));
  }
}

}  // namespace

ArchTables::ArchTables() { add(parse_toml(arch_toml, "the built-in architecture table")); }

void ArchTables::add(const TomlNode& root) { read(root, false); }

void ArchTables::overlay(const TomlNode& root) { read(root, true); }

void ArchTables::read(const TomlNode& root, bool from_user) {
  for (const TomlNode& top : root.members()) {
    if (top.key != "arch") throw top.unknown_key({"arch"});
    for (const TomlNode& section : top.members()) {
      check_name(section);
      // Otherwise a misspelt name would make a new architecture, and change nothing.
      if (from_user && !archs_.contains(section.key) && !section.find("inherits")) {
        Strings known;
        for (const auto& [name, other] : archs_) known.push_back(name);
        throw section.error(formatted(
            "'{}' is no known architecture; {} For a new one, add inherits = \"<the nearest known one>\"",
            section.key, spelling_hint(section.key, known)));
      }
      Arch& arch = archs_[section.key];
      if (archs_.size() > kMaxArchitectures) {
        throw section.error(formatted("there are more than {} architectures", kMaxArchitectures));
      }
      if (arch.place.empty()) arch.place = section.place;
      for (const TomlNode& member : section.members()) {
        if (member.key == "inherits") {
          arch.parent = lowercase(member.text());
          arch.place = member.place;
        } else if (member.key == "matches") {
          arch.matches = member.text();
        } else {
          read_family(arch, member, from_user);
        }
      }
    }
  }
}

void ArchTables::read_family(Arch& arch, const TomlNode& family, bool from_user) {
  if (from_user && !valid_.contains(family.key)) {
    Strings families{"inherits"};
    for (const auto& [section, keys] : valid_) {
      if (!section.ends_with('*')) families.push_back(section);
    }
    throw family.unknown_key(families);
  }
  const std::string rows = family.key + ".*";
  for (const TomlNode& member : family.members()) {
    check_name(member);
    const std::string key = formatted("{}.{}", family.key, member.key);
    if (member.kind != TomlNode::Kind::table) {
      check_key(family.key, member, from_user);
      if (from_user && family.key == "device") check_device_key(member);
      arch.entries.push_back({key, member, from_user});
      continue;
    }
    if (from_user && !valid_.contains(rows)) {
      throw member.error(
          formatted("'{}' has no rows, only keys; write [arch.NAME.{}]", family.key, family.key));
    }
    // Text in a row's place says why the architecture lacks it.
    valid_[family.key].try_emplace(member.key,
                                   TomlNode{.kind = TomlNode::Kind::value, .value = std::string()});
    for (const TomlNode& cell : member.members()) {
      check_key(rows, cell, from_user);
      arch.entries.push_back({formatted("{}.{}", key, cell.key), cell, from_user});
    }
  }
}

void ArchTables::check_key(const std::string& section, const TomlNode& node, bool from_user) {
  auto& keys = valid_[section];
  if (!from_user) {
    if (!keys.contains(node.key) || node.kind == TomlNode::Kind::array) keys[node.key] = node;
  } else if (!keys.contains(node.key)) {
    Strings names;
    for (const auto& [name, example] : keys) names.push_back(name);
    throw node.unknown_key(names);
  }
  const auto is_plain = [](const TomlNode& element) { return element.kind == TomlNode::Kind::value; };
  if (!std::ranges::all_of(node.list(), is_plain)) {
    throw node.error(formatted("'{}' must be a value or a list of values", node.key));
  }
  check_like(node, keys.at(node.key));
}

/// The declared parent, else the family whose names this one resembles: the one with the longest glob.
std::string ArchTables::parent_of(const std::string& name) const {
  const auto found = archs_.find(name);
  if (found != archs_.end() && !found->second.parent.empty()) return found->second.parent;
  std::string closest;
  std::size_t longest = 0;
  for (const auto& [family, arch] : archs_) {
    if (family == name || arch.matches.size() <= longest || !glob_matches(arch.matches, name)) continue;
    closest = family;
    longest = arch.matches.size();
  }
  return closest;
}

/// The architecture itself, else the family that it resembles; empty where there is neither.
std::string ArchTables::nearest_listed(const std::string& name) const {
  return archs_.contains(name) ? name : parent_of(name);
}

std::vector<const ArchTables::Arch*> ArchTables::lineage(const std::string& name) const {
  std::vector<const Arch*> ancestors;
  Strings path;
  for (std::string at = name; !at.empty(); at = parent_of(at)) {
    const bool seen = std::ranges::find(path, at) != path.end();
    path.push_back(at);
    if (seen) {
      throw InputError("{}: the architectures inherit in a cycle ({}); break it", ancestors.front()->place,
                       joined(path, " -> "));
    }
    if (!archs_.contains(at)) {
      Strings known;
      for (const auto& [other, arch] : archs_) {
        if (other != name) known.push_back(other);
      }
      throw InputError("{}: {} inherits '{}', which is no known architecture; {}", ancestors.front()->place,
                       path[path.size() - 2], at, spelling_hint(at, known));
    }
    ancestors.insert(ancestors.begin(), &archs_.at(at));
  }
  if (path.back() != "generic") {
    throw InputError("{}: '{}' is a new architecture; add inherits = \"<the nearest known one>\"",
                     ancestors.front()->place, path.back());
  }
  return ancestors;
}

void ArchTables::check_lineage() const {
  for (const auto& [name, arch] : archs_) lineage(name);
}

Strings ArchTables::names() const {
  Strings found;
  for (const auto& [name, arch] : archs_) {
    if (!resolve(name, name).backend().empty()) found.push_back(name);
  }
  return found;
}

Target ArchTables::resolve(const std::string& arch, const std::string& start) const {
  Target target{.arch = arch, .known = arch == start};
  for (const Arch* ancestor : lineage(start)) {
    for (const Entry& entry : ancestor->entries) assign(target.table, entry.key, entry.node);
  }
  target.values = target.table;
  target.values["device.arch"] = arch;
  return target;
}

Target ArchTables::target(const std::string& arch) const {
  const std::string name = lowercase(trimmed(arch.substr(0, arch.find(':'))));
  const std::string start = nearest_listed(name);
  Target found = start.empty() ? Target{} : resolve(name, start);
  if (found.backend().empty())
    throw InputError("unknown architecture '{}'; {}", arch, spelling_hint(name, names()));
  return found;
}

Target ArchTables::target(const DeviceInfo& device) const {
  const std::string start = nearest_listed(device.arch);
  Target found = resolve(device.arch, start.empty() ? device.backend : start);
  Values& values = found.values;
  for (const auto& [key, value] : device.facts) values["device." + key] = value;
  values["device.backend"] = device.backend;
  values["device.name"] = device.name;
  values["device.partition"] = device.partition;
  values["device.compute_units"] =
      number_value(number_at(values, "device.multiprocessors").value_or(0) *
                   number_at(values, "device.cus_per_multiprocessor").value_or(1));
  return found;
}

std::string ArchTables::blame(const std::string& arch, std::string_view message) const {
  std::string place;
  std::size_t best = 0;
  for (const Arch* ancestor : lineage(arch)) {
    for (const Entry& entry : ancestor->entries) {
      const auto named = [&](const std::string& key) { return message.find(key) != std::string_view::npos; };
      const std::size_t fit = 1 + named(entry.key.substr(0, entry.key.rfind('.'))) + named(entry.key);
      if (entry.from_user && fit > best) std::tie(place, best) = std::pair(entry.node.place, fit);
    }
  }
  return place;
}

}  // namespace roofbench
