#pragma once

#include "arch/spec/arch.h"

namespace cimsim {

/// Which macros, or which memories, a setting means anything for.
enum class Applies { always, analog, digital, non_volatile, in_memory, dram, port };

/// On a chip with one kind of core.
inline bool applies_to(Applies applies, const Arch& arch) {
  switch (applies) {
    case Applies::analog:
      return arch.macro.is_analog();
    case Applies::digital:
      return !arch.macro.is_analog();
    case Applies::non_volatile:
      return arch.macro.is_non_volatile();
    case Applies::in_memory:
      return !arch.macro.is_mac_array();
    case Applies::dram:
      return !arch.ddr.is_port();
    case Applies::port:
      return arch.ddr.is_port();
    case Applies::always:
      break;
  }
  return true;
}

/// The key whose value decides that.
inline const char* deciding_key(Applies applies) {
  return applies == Applies::dram || applies == Applies::port ? "ddr.preset" : "macro.kind";
}

}  // namespace cimsim
