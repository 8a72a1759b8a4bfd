#pragma once

#include <map>
#include <string>

#include "arch/spec/arch.h"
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

/// Throws InputError if values that are each in range do not go together. The message names the
/// place of the one that was stated last.
void check_consistency(const Arch& arch, const StatedSettings& stated);

}  // namespace cimsim
