#pragma once

#include <optional>
#include <string>
#include <vector>

#include "arch/actions.h"
#include "arch/arch.h"
#include "arch/macro_work.h"

namespace cimsim {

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
  /// Of one full macro that never waits, without writes and leakage. Zero if no weight fits.
  double macro_peak_tops_per_watt(Count activation_bits, Count weight_bits) const;

  SquareMillimetres area() const;
  /// Of one macro.
  SquareMillimetres macro_area() const { return SquareMillimetres(costs_[Cost::macro_area]); }
  /// The weights that all macros hold, in all their sets.
  Bytes array_capacity() const;
  /// Between frames: leakage, and the DDR with its banks closed, refreshing.
  Watts idle_power() const;
  /// Writes that a macro's cell survives; nothing for SRAM.
  std::optional<double> endurance() const;

  /// With the file's factors and overrides applied.
  double cost(Cost which) const { return costs_[which]; }

 private:
  /// Calls `add(component, joules)` for each term of the energy.
  template <class Add>
  void for_each_energy(const Actions& actions, Seconds elapsed, Add add) const;

  Arch arch_;
  Costs costs_;
  double cycles_per_macro_cycle_ = 1;
  Cycles cycles_per_write_{1};
};

}  // namespace cimsim
