#include "arch/cost/macro_work.h"

#include <algorithm>
#include <cmath>

namespace cimsim {
namespace {

/// Most divisors here are 1, and the search would spend its time dividing by them.
Count parts(Count whole, Count part) {
  if (part == 1) return whole;
  return whole <= part ? std::min<Count>(whole, 1) : (whole + part - 1) / part;
}

/// How many sums a column gives, if at most `at_once` rows go into each.
Count sums_in_column(const BlockUse& block, Count at_once) {
  if (block.scale_rows == 0) return parts(block.rows, at_once);
  return block.rows / block.scale_rows * parts(block.scale_rows, at_once) +
         parts(block.rows % block.scale_rows, at_once);
}

/// A wide operand takes several multipliers or steps. A narrow one still takes a whole one.
MacroActions mac_array_actions(const BlockUse& block) {
  const Count steps = parts(block.activation_bits, kMultiplierBits);
  const Count multipliers = parts(block.weight_bits, kMultiplierBits);
  const Count cells = block.weights * multipliers * kMultiplierBits;
  const Count sums = block.scale_rows == 0 ? 1 : parts(block.rows, block.scale_rows);
  return {.cycles = steps * sums,
          .row_drives = block.rows * block.inputs_per_row * steps,
          .cell_operations = cells * steps,
          .shift_adds = block.outputs * multipliers * steps * sums,
          .cell_cycles_in_use = cells * steps * sums};
}

Count rounds_for(const MacroSpec& macro, Count conversions) {
  return macro.adc_count == 0 ? 1 : parts(conversions, macro.adc_count);
}

double largest_value(Count bits) { return std::exp2(static_cast<double>(bits)) - 1; }

}  // namespace

Count columns_per_weight(const MacroSpec& macro, Count weight_bits) {
  if (macro.is_mac_array()) return parts(weight_bits, kMultiplierBits) * kMultiplierBits;
  return parts(weight_bits, macro.bits_per_cell);
}

Count rows_per_cell_row(const MacroSpec& macro, Sparsity weights, Count weight_bits) {
  const Sparsity own = macro.structured_sparsity;
  if (weights.is_dense() || !weights.implies(own)) return 1;
  return macro.is_mac_array() || weight_bits % kBitsPerSelector == 0 ? own.among / own.kept : 1;
}

BlockUse full_block(const MacroSpec& macro, Count activation_bits, Count weight_bits) {
  const Count outputs = macro.cols / columns_per_weight(macro, weight_bits);
  return {macro.rows, outputs, macro.rows * outputs, activation_bits, weight_bits};
}

MacroActions vector_actions(const MacroSpec& macro, const BlockUse& block) {
  if (macro.is_mac_array()) return mac_array_actions(block);
  const Count sign = macro.input_encoding == InputEncoding::sign_magnitude ? 1 : 0;
  const Count steps =
      parts(std::max<Count>(block.activation_bits - sign, 1), macro.input_bits_per_cycle);
  const Count readouts = parts(steps, macro.steps_per_conversion);
  const Count row_groups = sums_in_column(block, macro.rows_active);
  const Count width = columns_per_weight(macro, block.weight_bits);
  const Count conversions = block.outputs * parts(width, macro.columns_per_conversion);
  const Count rounds = macro.converts_beside_array ? 1 : rounds_for(macro, conversions);
  const Count cycles = row_groups * (steps + readouts * (rounds - 1));
  const Count cells = block.weights * width;
  return {.cycles = cycles,
          .row_drives = block.rows * block.inputs_per_row * steps,
          .cell_operations = cells * steps,
          .conversions = conversions * readouts * row_groups,
          .shift_adds = block.outputs * readouts * row_groups,
          .cell_cycles_in_use = cells * cycles};
}

Converting converting_cycles(const MacroSpec& macro, const BlockUse& block) {
  const MacroActions one = vector_actions(macro, block);
  if (one.shift_adds == 0) return {};
  const Count steps = one.shift_adds / block.outputs;
  return {steps * rounds_for(macro, one.conversions / steps), steps};
}

Count lossless_bits(const MacroSpec& macro) {
  const Count input_bits = macro.input_bits_per_cycle * macro.steps_per_conversion;
  const Count weight_bits = macro.bits_per_cell * macro.columns_per_conversion;
  const bool has_signed_inputs =
      macro.is_analog() && macro.input_encoding == InputEncoding::sign_magnitude;
  const Count sign =
      macro.signed_weights == SignedWeights::differential || has_signed_inputs ? 1 : 0;
  // Past this width, one less than a power of two is as long as the power in any product here.
  constexpr Count kExactBits = 24;
  const Count excess =
      std::max<Count>(input_bits - kExactBits, 0) + std::max<Count>(weight_bits - kExactBits, 0);
  const double largest = static_cast<double>(macro.rows_active) *
                         largest_value(std::min(input_bits, kExactBits)) *
                         largest_value(std::min(weight_bits, kExactBits));
  return std::ilogb(largest) + 1 + excess + sign;
}

}  // namespace cimsim
