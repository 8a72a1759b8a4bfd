#pragma once

#include "arch/spec/arch.h"
#include "arch/spec/cost.h"

namespace cimsim {

/// The only fitted figures of the model. Capacitances are in femtofarads at the reference node; an
/// action's energy is its capacitance × vdd².
struct FittedConstants {
  double array_gate = 0;      ///< a gate of a digital macro's multipliers and adder trees
  double readout_gate = 0;    ///< a gate of the shift-and-add logic
  double dac = 0;             ///< for each bit of a row's input
  double analog_cell = 0;     ///< an SRAM cell's coupling to its column
  double resistive_cell = 0;  ///< the charge that an RRAM or PCM cell passes, for each volt
  double bit_line = 0;        ///< for each cell along the column
  double adc_decision = 0;    ///< for each bit
  double adc_level = 0;       ///< for each level that the ADC tells apart
  double input_exponent = 0;  ///< an analog cell's energy against the input bits of a step
  double node_exponent = 0;   ///< capacitance against the node
};

/// As scripts/validate-macros finds them.
constexpr FittedConstants kFittedConstants{
    .array_gate = 0.717,
    .readout_gate = 0.0539,
    .dac = 18.1,
    .analog_cell = 2.58,
    .resistive_cell = 16.7,
    .bit_line = 0.00554,
    .adc_decision = 2.5,
    .adc_level = 1.13,
    .input_exponent = 0.485,
    .node_exponent = 0.842,
};

// The energy of logic, in gates. These are assumptions; the gate itself is fitted.
constexpr double kFullAdderGates = 6;
constexpr double kFlipFlopGates = 3;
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
