#pragma once

#include "arch/spec/arch.h"

namespace cimsim {

/// Which macros a setting means anything for.
enum class Applies { always, analog, digital, non_volatile };

inline bool applies_to(Applies applies, const MacroSpec& macro) {
  if (applies == Applies::analog) return macro.is_analog();
  if (applies == Applies::digital) return !macro.is_analog();
  return applies == Applies::always || macro.is_non_volatile();
}

}  // namespace cimsim
