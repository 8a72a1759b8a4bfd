#pragma once

#include <string>
#include <vector>

#include "arch/actions.h"
#include "arch/arch.h"

namespace cimsim {

/// The part of one macro that a block of weights occupies.
struct BlockUse {
  Count rows = 0;
  Count outputs = 0;  ///< weight columns, each some cells wide
  Count weights = 0;  ///< rows × outputs, or fewer where small matrices lie along a diagonal
  Count activation_bits = 8;
  Count weight_bits = 8;
};

/// The narrowest boundary that includes a component.
enum class Boundary { macro, chip, system };

struct ComponentEnergy {
  std::string component;
  Boundary boundary = Boundary::chip;
  Joules energy;
};

struct ComponentArea {
  std::string component;
  SquareMillimetres area;
};

/// An Arch with what each action costs on it. Cycles are of the chip's clock. The member functions
/// that the search calls (all but the breakdowns) do not allocate.
class Chip {
 public:
  explicit Chip(Arch arch);

  const Arch& arch() const { return arch_; }

  /// Weights of this width that fit side by side in a macro; zero if not even one does.
  Count outputs_per_macro(Count weight_bits) const;
  /// For one input vector. Fractional where the macro runs slower than the chip.
  double cycles_per_vector(const BlockUse& block) const;
  MacroActions multiply_actions(const BlockUse& block, Count vectors) const;
  /// For writing the block into one macro, if nothing holds up its data.
  Cycles write_time(const BlockUse& block) const;
  MacroActions write_actions(const BlockUse& block) const;

  /// Linear in the actions and in the time, and equal to the sum of the breakdown.
  Joules energy(const Actions& actions, Seconds elapsed) const;
  /// The same components, in the same order, for every chip.
  std::vector<ComponentEnergy> energy_breakdown(const Actions& actions, Seconds elapsed) const;
  std::vector<ComponentArea> area_breakdown() const;

  Hertz macro_clock() const;
  double peak_macs_per_second(Count activation_bits, Count weight_bits) const;
  /// Bits by which a conversion falls short of lossless; zero for a digital macro.
  Count adc_bits_lost() const;

 private:
  Arch arch_;
};

}  // namespace cimsim
