#include "arch/cost/macro_model.h"

#include <algorithm>
#include <cmath>

#include "arch/cost/macro_work.h"
#include "arch/cost/sram_model.h"
#include "arch/cost/technology.h"

namespace cimsim {
namespace {

/// As in ZigZag: a transistor's gate with its stretch of wire.
constexpr double kWordLinePerCell = kGateCapacitance / 2;
/// Of the supply: an assumption.
constexpr double kBitLineSwing = 0.25;
/// In square micrometres. NeuroSim's one-transistor cell of 48 F², assumed for PCM too.
constexpr double kResistiveCell = 0.038;
/// The top conductances of Joshi et al.'s PCM and Wan et al.'s RRAM, as CrossSim has them.
constexpr double kPcmOverRramCurrent = 25.0 / 39;
/// From the hwcomponents-adc regression over published ADCs (arXiv 2404.06553).
constexpr double kAdcNodeExponent = 1.88;
/// The share of an adder's or a register's bits that switch when it takes a new sum.
constexpr double kSumActivity = 0.5;
/// Shift-and-add units are sized for weights and inputs of this width.
constexpr double kNominalBits = 8;

/// Assumptions, in nanoseconds at the reference node and voltage. The first is also the unit of a
/// pulse's width.
constexpr double kDrive = 0.7;
constexpr double kResistiveSense = 4;

/// A non-volatile cell. A write is one pulse for each level above the lowest (an assumption).
struct Device {
  double pulse_energy;
  double pulse_time;
  double endurance;
};

/// NeuroSim's cell: 2 V for 50 ns across 6 kohm or 900 kohm, on average.
constexpr Device kRram{16.8 * kPico, 50 * kNano, 1e6};
/// NVSim's cell: a reset and a set move 34.5 pC in 190 ns, from an assumed 2 V.
constexpr Device kPcm{69 * kPico, 190 * kNano, 1e8};

const Device& device_of(const MacroSpec& macro) {
  return macro.kind == MacroKind::rram ? kRram : kPcm;
}

/// A macro's dimensions as real numbers, and the sizes of its parts that follow from them.
struct Structure {
  explicit Structure(const MacroSpec& macro)
      : rows(static_cast<double>(macro.rows)),
        cols(static_cast<double>(macro.cols)),
        sets(static_cast<double>(macro.weight_sets)),
        active(static_cast<double>(macro.rows_active)),
        input_bits(static_cast<double>(macro.input_bits_per_cycle)),
        cell_bits(static_cast<double>(macro.bits_per_cell)),
        stages(static_cast<double>(macro.pipeline_stages)),
        adc_bits(static_cast<double>(macro.adc_bits)),
        merged(static_cast<double>(macro.columns_per_conversion)),
        pair(macro.signed_weights == SignedWeights::differential ? 2 : 1),
        pulses(macro.input_encoding == InputEncoding::pulse_width ? std::exp2(input_bits) - 1 : 0),
        devices(pair * (macro.is_non_volatile() ? 1 : cell_bits)),
        sum_bits(macro.is_analog() ? adc_bits : static_cast<double>(lossless_bits(macro))),
        readouts(macro.adc_count > 0 ? static_cast<double>(macro.adc_count)
                                     : std::ceil(cols / merged)) {}

  /// Summing n one-bit products takes n - 1 full adders.
  double adders_per_cell() const { return input_bits * cell_bits - 1 / active; }
  bool has_dac() const { return input_bits > 1 && pulses == 0; }
  /// For how long a row is driven, against a 1-bit input. A level of more bits must settle longer.
  double drive_length() const {
    return pulses > 0 ? 1 + (pulses - 1) * kDrive / kResistiveSense : (1 + input_bits) / 2;
  }
  double running_sum_bits() const { return std::log2(rows) + kNominalBits; }

  double rows, cols, sets, active, input_bits, cell_bits, stages, adc_bits, merged, pair;
  double pulses;    ///< the units of time in the longest pulse; zero if inputs are levels
  double devices;   ///< storage elements in a cell
  double sum_bits;  ///< of a column's result
  double readouts;  ///< ADCs or adder trees
};

double cell_area(const MacroSpec& macro, const Structure& s) {
  // What the analog cells of Jia et al. and of Wang et al. add to that, scaled.
  constexpr double kCoupling = 1.0;
  const double cells = s.rows * s.cols * s.devices;
  if (macro.is_non_volatile()) return cells * s.sets * kResistiveCell;
  const double storage = cells * s.sets * kSramCell;
  if (macro.is_analog()) return storage + cells * kCoupling;
  return storage + s.active * s.cols * s.devices * s.input_bits * kGateArea;
}

/// A curve through ISAAC's ADC at 4, 6, 8 and 10 bits, in square micrometres.
double adc_area(double bits) { return 62 * bits + 1.7 * std::exp2(bits); }

/// An SRAM macro is written, and its cells leak, like a memory of the same capacity.
SramCosts as_plain_sram(const Arch& arch) {
  const Structure s(arch.macro);
  const Bits storage(static_cast<Count>(s.rows * s.cols * s.sets * s.devices));
  return sram_costs(to_bytes(storage), arch.macro.write_width, arch.sram.device,
                    sram_technology(arch));
}

/// No converter needs less than 8kT times the signal-to-noise ratio of its bits.
double adc_noise_limit(double bits, Celsius temperature) {
  constexpr double kBoltzmann = 1.380649e-23;
  constexpr double kKelvinAtZero = 273.15;
  return 8 * kBoltzmann * (temperature.value() + kKelvinAtZero) * 1.5 * std::exp2(2 * bits);
}

/// Of one cell for one step, if its input is at full scale and its weight is not zero.
double analog_cell_energy(const MacroSpec& macro, const Structure& s, const Technology& technology,
                          const FittedConstants& fitted) {
  if (!macro.is_non_volatile()) {
    return kFemto * fitted.analog_cell * s.cell_bits *
           Scaling(kReferenceTechnology, technology).energy(fitted.exponents());
  }
  // Its current is the device's, whatever the node.
  return kFemto * fitted.resistive_cell * technology.vdd.value() * s.drive_length() *
         (macro.kind == MacroKind::pcm ? kPcmOverRramCurrent : 1);
}

}  // namespace

void model_macro_energy(const MacroSpec& macro, const Technology& technology,
                        const FittedConstants& fitted, Costs& costs) {
  const Structure s(macro);
  const Scaling scaling(kReferenceTechnology, technology);
  const double unit = kFemto * scaling.energy(fitted.exponents());
  const double drivers = unit * macro.factors.drivers;
  const double switching = macro.factors.cells * macro.input_activity * (1 - macro.weight_sparsity);
  const double cells = unit * switching;
  const double readout = unit * macro.factors.readout;

  // A word line swings along the whole row, however few columns hold weights.
  const double word_line = macro.input_activity * kWordLinePerCell * s.cols * s.devices;
  if (macro.is_analog()) {
    // Bits beyond a lossless conversion add decisions, but no levels that a column can reach.
    const double levels = std::exp2(std::min(macro.adc_bits, lossless_bits(macro)));
    // Noise keeps an ADC from gaining more than logic does below the reference node (assumed).
    const double adc =
        std::max(kFemto * scaling.energy({kAdcNodeExponent, kAdcNodeExponent}), unit) *
        macro.factors.readout * (fitted.adc_decision * s.adc_bits + fitted.adc_level * levels);
    const double cell_height =
        std::sqrt(kSquareMicrometre * (macro.is_non_volatile() ? kResistiveCell : kSramCell));
    const double bit_line =
        kWirePerMillimetre / kFemto * cell_height * kBitLineSwing * s.rows * s.merged;
    // A DAC, or the registers that hold an input or time its pulse, are clocked whatever it is.
    const double input_bit = s.has_dac() ? fitted.dac : fitted.readout_gate * kFlipFlopGates;
    costs[Cost::row_drive] = drivers * (word_line + input_bit * s.input_bits);
    costs[Cost::cell_operation] = switching * analog_cell_energy(macro, s, technology, fitted);
    costs[Cost::adc_conversion] =
        adc + readout * bit_line + adc_noise_limit(s.adc_bits, technology.temperature);
  } else {
    costs[Cost::row_drive] = drivers * word_line * s.input_bits;
    costs[Cost::cell_operation] = cells * fitted.array_gate * s.input_bits * s.cell_bits;
    costs[Cost::adder_tree] = cells * fitted.array_gate * kFullAdderGates * s.adders_per_cell();
  }
  // Pipeline registers are built of the array's gates; the survey has none to fit them to.
  const double sum_bit = fitted.readout_gate * (kFullAdderGates + kFlipFlopGates);
  const double pipeline_bit = fitted.array_gate * kFlipFlopGates * (s.stages - 1);
  costs[Cost::column_sum] = readout * kSumActivity * s.sum_bits * (sum_bit + pipeline_bit);
  costs[Cost::shift_add] = readout * kSumActivity * s.running_sum_bits() * sum_bit;
  costs[Cost::macro_control] = readout * kControlPerCycle;
}

void model_macro_area(const MacroSpec& macro, const Technology& technology, Costs& costs) {
  const Structure s(macro);
  const double unit =
      kSquareMicrometre * Scaling(kReferenceTechnology, technology).area() * macro.factors.area;
  // Assumptions: a driver is a latch and four gates, and a DAC ten times that. A write circuit is a
  // latch and two gates, and ten times that where it must drive a programming current.
  const double driver = (kFlipFlopArea + 4 * kGateArea) * s.input_bits;
  const bool has_dac = macro.is_analog() && s.has_dac();
  const double writer = (kFlipFlopArea + 2 * kGateArea) * (macro.is_non_volatile() ? 10 : 1);
  const double outputs = std::min(s.readouts, std::ceil(s.cols * s.cell_bits / kNominalBits));

  costs[Cost::cells_area] = unit * cell_area(macro, s);
  costs[Cost::drivers_area] = unit * s.rows * driver * (has_dac ? 10 : 1);
  if (macro.is_analog()) {
    costs[Cost::adc_area] = unit * s.readouts * adc_area(s.adc_bits);
  } else {
    costs[Cost::adder_tree_area] = unit * s.active * s.cols * s.adders_per_cell() * kFullAdderArea;
  }
  costs[Cost::shift_add_area] =
      unit * (s.readouts * s.sum_bits * (kFullAdderArea + kFlipFlopArea * s.stages) +
              outputs * s.running_sum_bits() * (kFullAdderArea + kFlipFlopArea));
  costs[Cost::write_area] = unit * to_bits(macro.write_width).real() / s.cell_bits * writer;
}

Seconds macro_cycle_time(const MacroSpec& macro, const Technology& technology) {
  // In nanoseconds at the reference node and voltage. All are assumptions.
  constexpr double kAdderLevel = 0.3;
  constexpr double kShiftAdd = 0.9;
  constexpr double kRegister = 0.12;
  constexpr double kSelector = 0.1;
  constexpr double kSettlePerRow = 0.004;

  constexpr double kAdcDecision = 0.22;

  const Structure s(macro);
  double path = kShiftAdd + (macro.structured_sparsity.is_dense() ? 0 : kSelector);
  double indivisible = kDrive;  // no register can cut a settling column or a conversion
  if (macro.is_analog()) {
    const double column =
        kDrive + kSettlePerRow * s.active + (macro.is_non_volatile() ? kResistiveSense : 0);
    const double settle =
        s.pulses > 0 ? column + kDrive * (s.pulses - 1) : column * s.drive_length();
    const double conversion = macro.converts_beside_array ? 0 : kAdcDecision * s.adc_bits;
    path += settle + conversion;
    indivisible = std::max(settle, conversion);
  } else if (macro.is_mac_array()) {
    // The partial products of one multiplier pass through a tree like a macro's.
    path += kAdderLevel * std::log2(kMultiplierBits * kMultiplierBits);
  } else {
    path += kDrive + kAdderLevel * std::log2(s.active * s.input_bits * s.cell_bits);
  }
  const double cycle = std::max(path / s.stages, indivisible) + kRegister;
  return Seconds(cycle * kNano * Scaling(kReferenceTechnology, technology).delay() *
                 macro.factors.cycle_time);
}

void model_macro_writes(const Arch& arch, Costs& costs) {
  const MacroSpec& macro = arch.macro;
  const Structure s(macro);
  if (macro.is_non_volatile()) {
    const double pulses = std::exp2(s.cell_bits) - 1;
    costs[Cost::cell_write] = device_of(macro).pulse_energy * pulses * s.pair;
    costs[Cost::macro_write_time] = device_of(macro).pulse_time * pulses;
    return;
  }
  costs[Cost::cell_write] =
      as_plain_sram(arch).write.value() * s.devices / to_bits(macro.write_width).real();
}

Watts macro_leakage(const Arch& arch, const Costs& costs) {
  if (arch.macro.is_mac_array()) return logic_leakage(costs[Cost::macro_area], arch.technology);
  double logic = 0;
  for (const Cost part : kMacroAreaParts) logic += part == Cost::cells_area ? 0 : costs[part];
  const Watts periphery = logic_leakage(logic, arch.technology);
  return arch.macro.is_non_volatile() ? periphery : periphery + as_plain_sram(arch).leakage;
}

std::optional<double> cell_endurance(const MacroSpec& macro) {
  if (!macro.is_non_volatile()) return std::nullopt;
  return macro.endurance.value_or(device_of(macro).endurance);
}

}  // namespace cimsim
