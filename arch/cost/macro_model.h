#pragma once

#include "arch/cost/technology.h"
#include "arch/spec/cost.h"

namespace cimsim {

/// The only fitted figures of the model; each stays within a factor of three of a published one.
/// Capacitances are in femtofarads at the reference node, and an action costs its capacitance ×
/// vdd².
struct FittedConstants {
  double array_gate = 0;      ///< a gate of a digital macro's multipliers and adder trees
  double readout_gate = 0;    ///< a gate of the shift-and-add logic
  double dac = 0;             ///< for each bit of a row's input, if it has several
  double analog_cell = 0;     ///< an SRAM cell's coupling to its column
  double resistive_cell = 0;  ///< in femtocoulombs: what an RRAM cell passes in one read
  double adc_decision = 0;    ///< for each bit
  double adc_level = 0;       ///< for each level that the ADC tells apart
  double planar_exponent = 0;
  double small_node_exponent = 0;

  NodeExponents exponents() const { return {planar_exponent, small_node_exponent}; }
};

/// As scripts/validate-macros finds them.
constexpr FittedConstants kFittedConstants{
    .array_gate = 0.689,
    .readout_gate = 0.234,
    .dac = 28.4,
    .analog_cell = 3.07,
    .resistive_cell = 9.22,
    .adc_decision = 2.88,
    .adc_level = 1.67,
    .planar_exponent = 0.837,
    .small_node_exponent = 0.389,
};

/// An assumption, in square micrometres: six transistors under logic rules.
constexpr double kSramCell = 0.3;

/// An assumption, in femtofarads: a clock and a decoder.
constexpr double kControlPerCycle = 100;

/// Sets the parts of Cost::macro_cycle_energy.
void model_macro_energy(const MacroSpec& macro, const Technology& technology,
                        const FittedConstants& fitted, Costs& costs);

/// Sets the parts of Cost::macro_area.
void model_macro_area(const MacroSpec& macro, const Technology& technology, Costs& costs);

/// The shortest cycle that the circuit allows.
Seconds macro_cycle_time(const MacroSpec& macro, const Technology& technology);

/// Sets Cost::cell_write and Cost::macro_write_time.
void model_macro_writes(const Arch& arch, Costs& costs);

/// Given the macro's areas in `costs`.
Watts macro_leakage(const Arch& arch, const Costs& costs);

/// Writes that a cell survives; nothing for SRAM.
std::optional<double> cell_endurance(const MacroSpec& macro);

}  // namespace cimsim
