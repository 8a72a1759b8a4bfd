#pragma once

#include <functional>
#include <map>
#include <string>

#include "arch/file/settings.h"
#include "common/yaml.h"

namespace cimsim {

/// A value that the user gave. Each file of an `extends` chain is a layer, from the base up, and
/// the command line is the last.
struct Stated {
  YamlNode node;
  int layer = 0;
};

/// By key. A later layer replaces what an earlier one says.
using StatedSettings = std::map<std::string, Stated, std::less<>>;

/// Zero if the key is not stated.
int layer_of(const StatedSettings& stated, std::string_view key);

using LeafVisitor = std::function<void(const std::string& key, const YamlNode& node)>;
/// Opens the maps that stand for sections of `settings`, and visits all else under its dotted key.
void for_each_leaf(const std::vector<Setting>& settings, const std::string& key,
                   const YamlNode& node, const LeafVisitor& visit);

/// Throws InputError if values that are each in range do not go together. The message names the
/// place of the one that was stated last.
void check_consistency(const Arch& arch, const StatedSettings& stated);

}  // namespace cimsim
