#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "arch/spec/analog_errors.h"
#include "arch/spec/cost.h"
#include "arch/spec/ddr_spec.h"
#include "common/sparsity.h"
#include "common/units.h"

namespace cimsim {

enum class SramDevice { low_standby, high_performance };
enum class Eviction { lru, farthest };
enum class Topology { mesh, bus };
enum class MacroKind { sram_digital, sram_analog, rram, pcm, mac_array };
enum class InputEncoding { bit_serial, sign_magnitude, pulse_width };
enum class AdcRange { full, unit, calibrated };
enum class SignedWeights { twos_complement, differential, offset };

inline constexpr std::array<std::string_view, 5> kMacroKindNames{"sram-digital", "sram-analog",
                                                                 "rram", "pcm", "mac-array"};
/// Both operands of one multiplier of a MAC array have this width.
inline constexpr Count kMultiplierBits = 8;

/// That of the CACTI runs behind all leakage figures.
inline constexpr Celsius kUsualTemperature(57);

struct Technology {
  Nanometres node;
  Volts vdd;
  Celsius temperature = kUsualTemperature;
};

/// How idle parts save power.
struct PowerSpec {
  bool gating = false;  ///< they are switched off
  bool clock_gating = true;
};

struct SramSpec {
  Bytes size;
  Count banks = 1;
  Bytes width;  ///< what one bank reads or writes in a cycle
  SramDevice device = SramDevice::low_standby;
  Eviction eviction = Eviction::lru;
  Volts vdd;  ///< zero if it follows the logic's
};

struct NocSpec {
  Topology topology = Topology::mesh;
  Bytes width;  ///< of a link, each cycle
  Cycles hop_latency;
};

struct DmaSpec {
  Count ports = 1;        ///< NoC ports, each as wide as a link
  Count queue_depth = 1;  ///< chunks in flight
  Bytes chunk;

  /// Loads for later groups fill at most a quarter of the queue, or all that is needed now would
  /// wait behind them. They still need four places to hide the memory's latency. Both numbers are
  /// assumptions.
  Count early_chunks() const {
    constexpr Count kShareOfQueue = 4;
    constexpr Count kLeast = 4;
    return std::min(std::max(queue_depth / kShareOfQueue, kLeast), queue_depth);
  }
};

/// A core's own memory.
struct LocalSramSpec {
  Bytes size;  ///< zero if there is none
  Count banks = 1;
  Bytes width{1};
};

struct CoreSpec {
  Count count = 1;
  Count macros = 1;
  Bytes input_buffer;  ///< zero if there is none
  Bytes accumulator;   ///< zero if there is none
  Count accumulator_bits = 32;
  Count vector_lanes = 1;
  LocalSramSpec local_sram;
};

/// Multipliers that bring the circuit model to one measured macro.
struct MacroFactors {
  double drivers = 1;
  double cells = 1;
  double readout = 1;
  double area = 1;
  double cycle_time = 1;
};

struct MacroSpec {
  MacroKind kind = MacroKind::sram_digital;
  Count rows = 1;
  Count cols = 1;
  Count weight_sets = 1;
  Count bits_per_cell = 1;
  Count rows_active = 1;
  Count input_bits_per_cycle = 1;
  Bytes write_width;
  Count pipeline_stages = 1;
  Count adc_bits = 0;
  Count columns_per_conversion = 1;
  Count steps_per_conversion = 1;
  Count adc_count = 0;  ///< zero if each conversion has an ADC of its own
  /// The ADCs have a time of their own, so their rounds are no cycles of the macro.
  bool converts_beside_array = false;
  AdcRange adc_range = AdcRange::full;
  InputEncoding input_encoding = InputEncoding::bit_serial;
  SignedWeights signed_weights = SignedWeights::twos_complement;
  double input_activity = 0.5;
  double weight_sparsity = 0;
  Sparsity structured_sparsity;  ///< the pattern whose zeros it skips
  std::optional<double> endurance;
  MacroFactors factors;
  AnalogErrors errors;

  bool is_analog() const { return kind == MacroKind::sram_analog || is_non_volatile(); }
  bool is_non_volatile() const { return kind == MacroKind::rram || kind == MacroKind::pcm; }
  bool is_mac_array() const { return kind == MacroKind::mac_array; }
};

/// Cores that are alike.
struct CoreKind {
  std::string name;
  CoreSpec core;
  MacroSpec macro;
  PerCost<std::optional<double>> overrides;
};

/// A hardware file with every default filled in.
struct Arch {
  std::string name;
  Hertz clock;
  Cycles launch_overhead;
  Seconds run_overhead;
  Technology technology;
  PowerSpec power;
  DdrSpec ddr;
  DmaSpec dma;
  SramSpec sram;
  NocSpec noc;
  CoreSpec core;
  MacroSpec macro;
  PerCost<std::optional<double>> overrides;
  /// Those of a file with `cores`; the three members above then only repeat the first of them. Ask
  /// CoreKinds, which also serves a chip without any.
  std::vector<CoreKind> named_kinds;
};

}  // namespace cimsim
