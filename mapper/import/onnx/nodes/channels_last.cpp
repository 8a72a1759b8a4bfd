// Nodes that are a standard one on tensors with their channels last. The transposes that they
// become cancel between one such node and the next.

#include "mapper/import/onnx/nodes/translators.h"

namespace cimsim::onnx_import {
namespace {

Axes channels_to_second(Count rank) { return joined({0, rank - 1}, axis_range(1, rank - 1)); }

/// The node as `type`, with its first `images` operands transposed.
Value* on_channels_first(const Call& call, const std::string& type, Count images) {
  Draft& draft = call.draft();
  const Axes order = channels_to_second(call.input(0, 2)->rank());
  Values operands;
  operands.reserve(call.node().inputs.size());
  for (Count index = 0; index < call.input_count(); ++index) {
    operands.push_back(index < images ? transpose(draft, call.input(index), order)
                                      : call.optional_input(index));
  }
  return transpose(draft, translate_as(call, type, operands), inverse(order));
}

/// Converters move the weights' channels too, but files that were written directly may not.
Value* conv_with_channels_last(const Call& call) {
  const Value* weight = call.input(1, 3);
  const Dims kernel = call.integers("kernel_shape");
  const bool is_standard = part(weight->dims, 2, weight->rank()) == kernel &&
                           part(weight->dims, 1, weight->rank() - 1) != kernel;
  return on_channels_first(call, "com.microsoft.FusedConv", is_standard ? 1 : 2);
}

Translator standard_node(const std::string& type) {
  return {[type](const Call& call) { return on_channels_first(call, type, 1); }};
}

}  // namespace

Translators channels_last_translators() {
  return {
      {"qonnx.Conv", {conv_with_channels_last}},
      {"qonnx.MaxPool", standard_node("MaxPool")},
      {"qonnx.MaxPoolNHWC", standard_node("MaxPool")},
      {"qonnx.AveragePool", standard_node("AveragePool")},
      {"qonnx.BatchNormalization", standard_node("BatchNormalization")},
      {"com.microsoft.NhwcConv", {conv_with_channels_last}},
      {"com.microsoft.NhwcMaxPool", standard_node("MaxPool")},
  };
}

}  // namespace cimsim::onnx_import
