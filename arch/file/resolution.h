#pragma once

#include <string>
#include <vector>

#include "arch/file/stated_settings.h"

namespace cimsim {

/// What the user says of one kind of core, under the top-level keys that it stands for.
struct StatedKind {
  std::string name;
  StatedSettings settings;
};

/// Everything that the files and the command line say of a chip.
struct StatedChip {
  std::string default_name = "chip";
  StatedSettings settings;
  std::vector<StatedKind> kinds;
};

/// Fills in the defaults, and checks that the values go together. Throws InputError.
Arch resolve(const StatedChip& stated);

}  // namespace cimsim
