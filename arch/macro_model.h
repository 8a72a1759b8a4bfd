#pragma once

#include "arch/arch.h"
#include "arch/cost.h"

namespace cimsim {

/// The only fitted figures of the macro model: switched capacitances, in femtofarads at the
/// reference node. An action's energy is its capacitance × vdd².
struct Capacitances {
  double gate = 0;
  double word_line = 0;       ///< for each cell along the row
  double dac = 0;             ///< for each bit of a row's input
  double analog_cell = 0;     ///< an SRAM cell's coupling to its column, for each input bit
  double resistive_cell = 0;  ///< the charge that an RRAM or PCM cell passes, likewise
  double bit_line = 0;        ///< for each cell along the column
  double adc_decision = 0;    ///< for each bit
  double adc_level = 0;       ///< for each of the 2^bits levels
  double control = 0;         ///< for each cycle
};

/// As scripts/validate-macros finds them.
constexpr Capacitances kFittedCapacitances{0.5, 0.14, 6, 2, 8, 0.01, 6, 0.3, 150};

/// Sets the parts of Cost::macro_cycle_energy.
void model_macro_energy(const MacroSpec& macro, const Technology& technology,
                        const Capacitances& capacitances, Costs& costs);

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
