#pragma once

#include <functional>
#include <map>
#include <string>

#include "mapper/import/onnx/nodes/call.h"

namespace cimsim::onnx_import {

struct Translator {
  /// Returns the node's first output, having set any others.
  std::function<Value*(const Call&)> translate;
  /// cimsim has no such operator, and only folds it.
  bool constants_only = false;
};

/// By operator type; with "com.microsoft." in front for ONNX Runtime's own, and "qonnx." for
/// QONNX's.
using Translators = std::map<std::string, Translator, std::less<>>;

const Translators& all_translators();
/// Null if the node is not supported.
const Translator* find_translator(const Node& node);

Translators attention_translators();
Translators channels_last_translators();
Translators constant_translators();
Translators contraction_translators();
Translators einsum_translators();
Translators elementwise_translators();
Translators indexing_translators();
Translators norm_translators();
Translators quantised_translators();
Translators recurrent_translators();
Translators reduction_translators();
Translators requantising_translators();
Translators scatter_translators();
Translators selection_translators();
Translators sequence_translators();
Translators shaping_translators();
Translators window_translators();

/// The node as one of another type, with its attributes and outputs. An operand may be null.
Value* translate_as(const Call& call, const std::string& type, const Values& operands);

// The float operators that quantised and fused ones are made of. They read the node's attributes.
Value* convolve(const Call& call, Value* x, Value* weight, Value* bias);
Value* gemm(const Call& call, Value* a, Value* b, Value* c);
Value* pool(const Call& call, const std::string& op, Value* x);
Value* gather_elements(Draft& draft, Value* x, Value* indices, Count axis);
/// Before opset 13 a softmax takes all the axes from its own to the last.
Value* softmax(const Call& call, const std::string& op, Value* x, Count opset);
/// An activation that an attribute names, such as "Relu", with its alpha and beta if any.
Value* named_activation(Draft& draft, const std::string& name, Value* x,
                        const std::vector<double>& parameters);
/// A Clip between a quantiser and its integers, which is how a width below the type's is written.
/// Null for any other Clip.
Value* narrowed_quantiser(const Call& call);
/// An input in the place of the constant from which a recurrence starts. The chip multiplies that
/// like any later state, so it must not be folded away.
Value* initial_state(const Call& call, const Value* constant, ElementType type);
/// Stride, dilation and padding, as the graph's operators take them.
Attributes window_attributes(const Call& call, Count spatial_axes);

}  // namespace cimsim::onnx_import
