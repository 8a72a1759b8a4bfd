#pragma once

#include <string>

#include "arch/spec/arch.h"
#include "sim/accuracy/macro/error_source.h"

namespace cimsim {

/// Levels of inputs are floats, which hold no wider integers.
inline constexpr Count kWidestOperand = 24;

/// How a layer's operands are quantised.
struct Precision {
  Count input_bits = 8;
  Count weight_bits = 8;
  Count scale_rows = 0;         ///< that share a scale of the weights; zero if all do
  bool scales_columns = false;  ///< each output has a scale of its own
  bool sign_magnitude = false;  ///< of the inputs

  friend bool operator==(const Precision&, const Precision&) = default;
};

/// How operands are cut up for the cells, and their sums converted.
struct Slicing {
  SignedWeights signed_weights = SignedWeights::differential;
  Count rows_active = 1;
  Count bits_per_cell = 1;
  Count columns_per_conversion = 1;
  Count input_bits_per_step = 1;
  Count steps_per_conversion = 1;

  friend bool operator==(const Slicing&, const Slicing&) = default;
};

/// How cells differ from ideal ones. Conductances are shares of the highest.
struct CellErrors {
  double floor = 0;  ///< the conductance of the lowest level
  RandomError programming{ErrorModel::none};
  RandomError read{ErrorModel::none};
  double stuck_low = 0;
  double stuck_high = 0;
  Seconds age;
  bool compensates_drift = false;
  Count wire_rows = 0;   ///< on one column; zero if wires have no resistance
  double wire_load = 0;  ///< the column's resistance × the highest conductance

  friend bool operator==(const CellErrors&, const CellErrors&) = default;
};

/// All that decides a layer's values on a chip, and nothing else.
struct Arithmetic {
  Precision precision;
  bool is_analog = false;
  Slicing slicing;
  Count adc_bits = 0;  ///< zero if sums are read exactly
  AdcRange adc_range = AdcRange::full;
  CellErrors cells;

  bool has_signed_sums() const {
    return slicing.signed_weights == SignedWeights::differential || precision.sign_magnitude;
  }
  /// With one bit, signed codes would be zero alone.
  Count fewest_adc_bits() const { return has_signed_sums() ? 2 : 1; }

  friend bool operator==(const Arithmetic&, const Arithmetic&) = default;
};

/// Exact sums of integers, as digital macros and vector units give them.
Arithmetic exact_arithmetic(const Precision& precision);
/// `age` is the time since the weights were written.
Arithmetic arithmetic_of(const MacroSpec& macro, Precision precision, Seconds age);
Arithmetic without(Arithmetic arithmetic, ErrorSources sources);

/// Differs for any two that differ.
std::string arithmetic_key(const Arithmetic& arithmetic);

}  // namespace cimsim
