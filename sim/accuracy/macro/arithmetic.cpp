#include "sim/accuracy/macro/arithmetic.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "arch/spec/devices.h"

namespace cimsim {
namespace {

/// So many products of 8-bit operands still add up exactly in single precision.
constexpr Count kExactRows = 256;

RandomError in_effect(RandomError error) {
  if (!error.takes_sigma()) error.sigma.reset();
  return error.sigma == 0.0 ? RandomError{ErrorModel::none} : error;
}

CellErrors cell_errors(const MacroSpec& macro, Seconds age) {
  constexpr double kMicro = 1e-6;
  const AnalogErrors& stated = macro.errors;
  CellErrors cells{.floor = stated.on_off_ratio ? 1 / *stated.on_off_ratio : 0,
                   .programming = in_effect(programming_error_of(macro)),
                   .read = in_effect(read_noise_of(macro)),
                   .stuck_low = stated.stuck_low,
                   .stuck_high = stated.stuck_high};
  if (macro.kind == MacroKind::pcm && age > Seconds(0)) {
    cells.age = age;
    cells.compensates_drift = stated.compensates_drift;
  }
  if (stated.wire_resistance > Ohms(0)) {
    cells.wire_rows = macro.rows;
    cells.wire_load = static_cast<double>(macro.rows) * stated.wire_resistance.value() *
                      device_range(macro).top_microsiemens * kMicro;
  }
  return cells;
}

}  // namespace

Arithmetic exact_arithmetic(const Precision& precision) {
  return {.precision = precision,
          .slicing = {.rows_active = kExactRows,
                      .bits_per_cell = kWidestOperand,
                      .input_bits_per_step = kWidestOperand}};
}

Arithmetic arithmetic_of(const MacroSpec& macro, Precision precision, Seconds age) {
  precision.sign_magnitude = macro.input_encoding == InputEncoding::sign_magnitude;
  if (!macro.is_analog()) return exact_arithmetic(precision);
  return {precision,
          true,
          {macro.signed_weights, macro.rows_active, macro.bits_per_cell,
           macro.columns_per_conversion, macro.input_bits_per_cycle, macro.steps_per_conversion},
          macro.adc_bits,
          macro.adc_range,
          cell_errors(macro, age)};
}

Arithmetic without(Arithmetic arithmetic, ErrorSources sources) {
  const auto is_off = [&](ErrorSource source) { return sources[static_cast<std::size_t>(source)]; };
  CellErrors& cells = arithmetic.cells;
  if (is_off(ErrorSource::adc)) {
    arithmetic.adc_bits = 0;
    arithmetic.adc_range = AdcRange::full;
  }
  if (is_off(ErrorSource::programming)) cells.programming = {ErrorModel::none};
  if (is_off(ErrorSource::read)) cells.read = {ErrorModel::none};
  if (is_off(ErrorSource::on_off)) cells.floor = 0;
  if (is_off(ErrorSource::stuck)) cells.stuck_low = cells.stuck_high = 0;
  if (is_off(ErrorSource::drift)) {
    cells.age = {};
    cells.compensates_drift = false;
  }
  if (is_off(ErrorSource::wire)) {
    cells.wire_rows = 0;
    cells.wire_load = 0;
  }
  return arithmetic;
}

// The bindings stop compiling when a member is added, so that none can be forgotten.
std::string arithmetic_key(const Arithmetic& arithmetic) {
  const auto& [precision, is_analog, slicing, adc_bits, adc_range, cells] = arithmetic;
  const auto& [input_bits, weight_bits, scale_rows, scales_columns, sign_magnitude] = precision;
  const auto& [signs, rows, cell_bits, merged, step_bits, integrated] = slicing;
  const auto& [floor, programming, read, low, high, age, compensates, wire_rows, load] = cells;
  const auto error = [](const RandomError& random) {
    const auto& [model, sigma] = random;
    return std::pair(static_cast<int>(model), sigma.value_or(0));
  };
  return fmt::format(
      "{}", std::tuple(is_analog, adc_bits, static_cast<int>(adc_range), input_bits, weight_bits,
                       scale_rows, scales_columns, sign_magnitude, static_cast<int>(signs), rows,
                       cell_bits, merged, step_bits, integrated, floor, error(programming),
                       error(read), low, high, age.value(), compensates, wire_rows, load));
}

}  // namespace cimsim
