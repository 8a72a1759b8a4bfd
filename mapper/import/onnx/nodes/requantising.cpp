// Quantised nodes that stand for a standard one between arithmetic on its operands or its result.

#include <fmt/core.h>

#include <bit>
#include <cmath>

#include "mapper/import/onnx/nodes/translators.h"

namespace cimsim::onnx_import {
namespace {

/// The weights are directions × inputs × gates, with a scale for each direction or each gate.
Value* real_gate_weights(const Call& call, Count weights, Count scale) {
  Draft& draft = call.draft();
  Value* stored = call.input(weights, 3, 3);
  Value*& real = draft.derived(stored, "gate weights");
  if (real != nullptr) return real;
  const auto lined_up = [&](Count index) {
    Value* given = retype(draft, call.input(index, 0, 2), {});
    const Count directions = given->rank() == 0 ? 1 : given->dims[0];
    return reshape(draft, given, {directions, 1, given->size() / directions});
  };
  Value* centred = pointwise(draft, "sub", {retype(draft, stored, {}), lined_up(scale + 1)});
  return real = swap_last_axes(draft, multiply(draft, centred, lined_up(scale)));
}

Value* dynamic_lstm(const Call& call) {
  constexpr Count kStandardOperands = 8;
  Values operands{translate_as(call, "DynamicQuantizeLinear", {call.input(0)}),
                  real_gate_weights(call, 1, kStandardOperands),
                  real_gate_weights(call, 2, kStandardOperands + 2)};
  for (Count index = 3; index < kStandardOperands; ++index)
    operands.push_back(call.optional_input(index));
  return translate_as(call, "LSTM", operands);
}

/// Deeploy writes its attributes as numbers or as tensors of one.
double lone_number(const Call& call, const std::string& key) {
  const NodeAttribute& attribute = call.get(key);
  const std::vector<double>& numbers =
      attribute.tensor ? attribute.tensor->values : attribute.reals;
  if (numbers.size() != 1 || !std::isfinite(numbers[0]))
    throw InputError(fmt::format("attribute {} must be given, as one number", key));
  return numbers[0];
}

/// (x × mul + add) / div, clipped to the levels of its result.
Value* requant_shift(const Call& call) {
  Draft& draft = call.draft();
  const Count levels =
      saturate(lone_number(call, call.has("n_levels") ? "n_levels" : "n_levels_out"));
  const double divisor = lone_number(call, "div");
  if (levels < 2 || divisor <= 0) throw InputError("it needs two levels or more, and div above 0");
  call.assume("RequantShift is read as a scale, a shift and a clip, without its rounding");
  const auto divided = [&](Count index) {
    return multiply(draft, retype(draft, call.input(index), {}), draft.number(1 / divisor));
  };
  Value* scale = divided(1);
  Value* shift = divided(2);
  const Count lowest = lone_number(call, "signed") != 0 ? -(levels / 2) : 0;
  Value* result = pointwise(
      draft, "clip", {scale_and_shift(draft, call.input(0), scale, shift)},
      {{"min", static_cast<double>(lowest)}, {"max", static_cast<double>(lowest + levels - 1)}});
  state_bits(result, static_cast<Count>(std::bit_width(static_cast<std::uint64_t>(levels - 1))));
  return result;
}

}  // namespace

Translators requantising_translators() {
  return {{"com.microsoft.DynamicQuantizeLSTM", {dynamic_lstm}}, {"RequantShift", {requant_shift}}};
}

}  // namespace cimsim::onnx_import
