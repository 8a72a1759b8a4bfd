#include <fmt/core.h>

#include <algorithm>

#include "common/arithmetic.h"
#include "mapper/import/onnx/nodes/translators.h"

namespace cimsim::onnx_import {
namespace {

Attributes conv_attributes(const Call& call, const Value& weight) {
  const Dims kernel = part(weight.dims, 2, weight.rank());
  if (call.has("kernel_shape") && call.integers("kernel_shape") != kernel) {
    throw InputError(fmt::format("kernel_shape is {}, but its weights are {}",
                                 describe(call.integers("kernel_shape")), describe(weight.dims)));
  }
  if (weight.kind == Value::Kind::input) {
    call.draft().note(
        "conv weights are among the model's inputs, so they count as activations; export them as "
        "initializers, with or without data, to count them as weights");
  }
  Attributes attributes = window_attributes(call, std::ssize(kernel));
  attributes["groups"] = call.integer("group", 1);
  return attributes;
}

Value* apply_conv(Draft& draft, const std::string& op, Values operands, Value* bias,
                  const Attributes& attributes) {
  if (bias != nullptr && bias->is_constant()) {
    operands.push_back(reshape(draft, bias, {bias->size()}));
    return draft.apply(op, operands, attributes);
  }
  Value* y = draft.apply(op, operands, attributes);
  if (bias == nullptr) return y;
  return add(draft, y, reshape(draft, bias, along_axis(y->rank(), 1, y->dims[1])));
}

Value* conv(const Call& call) {
  return convolve(call, call.input(0, 3), call.input(1, 3), call.optional_input(2));
}

/// From ONNX's inputs, outputs of a group, kernel to outputs, inputs of a group, kernel.
Value* outputs_first(Draft& draft, Value* weight, Count groups) {
  const Dims& dims = weight->dims;
  if (groups < 1 || dims[0] % groups != 0) {
    throw InputError(
        fmt::format("group is {}, but must divide its {} input channels", groups, dims[0]));
  }
  const Dims kernel = part(dims, 2, weight->rank());
  Value* grouped =
      reshape(draft, weight, {groups, dims[0] / groups, dims[1], element_count(kernel)});
  return reshape(draft, transpose(draft, grouped, {0, 2, 1, 3}),
                 joined({groups * dims[1], dims[0] / groups}, kernel));
}

/// Chooses the padding that cuts the unpadded result down to `output_shape`.
void fit_output_shape(const Call& call, const Dims& unpadded, Attributes& attributes) {
  const Count axes = std::ssize(unpadded) - 2;
  const Dims wanted = call.integers_from("output_shape", call.input_count());
  if (std::ssize(wanted) < axes) throw InputError("output_shape has too few axes");
  const bool extra_goes_last = call.get("auto_pad").texts == std::vector<std::string>{"SAME_UPPER"};
  Dims pads(2 * axes);
  Dims extra = call.integers("output_padding");
  extra.resize(axes);
  for (Count axis = 0; axis < axes; ++axis) {
    const Count excess = unpadded[axis + 2] - wanted[std::ssize(wanted) - axes + axis];
    const Count total = std::max<Count>(excess, 0);
    pads[axis] = extra_goes_last ? total / 2 : total - total / 2;
    pads[axis + axes] = total - pads[axis];
    extra[axis] += total - excess;
  }
  attributes["pad"] = pads;
  attributes["output_pad"] = extra;
}

Value* conv_transpose(const Call& call) {
  Draft& draft = call.draft();
  Value* stored = call.input(1, 3);
  Attributes attributes = conv_attributes(call, *stored);
  if (call.has("output_padding")) attributes["output_pad"] = call.integers("output_padding");
  const Values operands{call.input(0, 3), outputs_first(draft, stored, call.integer("group", 1))};
  if (!call.integers("output_shape").empty()) {
    attributes.erase("pad");
    fit_output_shape(call, draft.apply("conv_transpose", operands, attributes)->dims, attributes);
  }
  return apply_conv(draft, "conv_transpose", operands, call.optional_input(2), attributes);
}

Value* fused_activation(const Call& call, Value* x, const std::vector<double>& parameters) {
  const std::vector<std::string>& names = call.get("activation").texts;
  return names.empty() ? x : named_activation(call.draft(), names[0], x, parameters);
}

Value* fused_conv(const Call& call) {
  Value* sum = scale_and_shift(call.draft(), conv(call), nullptr, call.optional_input(3));
  return fused_activation(call, sum, call.get("activation_params").reals);
}

Value* gemm_node(const Call& call) {
  return gemm(call, call.input(0, 2), call.input(1, 2), call.optional_input(2));
}

Value* fused_gemm(const Call& call) {
  std::vector<double> parameters = call.get("activation_alpha").reals;
  for (const double beta : call.get("activation_beta").reals) parameters.push_back(beta);
  return fused_activation(call, gemm_node(call), parameters);
}

Value* fused_matmul(const Call& call) {
  if (call.flag("transBatchA") || call.flag("transBatchB")) {
    throw InputError("transBatchA and transBatchB are not supported; use the unoptimised model");
  }
  return gemm(call, call.input(0), call.input(1), nullptr);
}

Value* matmul_node(const Call& call) { return matmul(call.draft(), call.input(0), call.input(1)); }

Value* times(Draft& draft, Value* x, double factor) {
  if (x == nullptr || factor == 1) return x;
  Value*& product = draft.derived(x, fmt::format("times {}", factor));
  if (product == nullptr) product = multiply(draft, x, draft.number(factor));
  return product;
}

}  // namespace

Value* convolve(const Call& call, Value* x, Value* weight, Value* bias) {
  return apply_conv(call.draft(), "conv", {x, weight}, bias, conv_attributes(call, *weight));
}

Value* gemm(const Call& call, Value* a, Value* b, Value* c) {
  Draft& draft = call.draft();
  // Caffe2 multiplies a feature map by a matrix without flattening it first.
  if (a->rank() > 2 && b->rank() == 2 && call.node().type == "Gemm" &&
      a->size() / a->dims[0] == b->dims[call.flag("transB") ? 1 : 0]) {
    a = reshape(draft, a, {a->dims[0], a->size() / a->dims[0]});
  }
  if (call.flag("transA")) a = swap_last_axes(draft, a);
  if (call.flag("transB")) b = swap_last_axes(draft, b);
  const double alpha = call.real("alpha", 1);
  const double beta = call.real("beta", 1);
  c = beta == 0 ? nullptr : times(draft, c, beta);
  if (alpha == 1 || b->is_constant()) return matmul(draft, a, times(draft, b, alpha), c);
  return scale_and_shift(draft, matmul(draft, a, b), draft.number(alpha), c);
}

Translators contraction_translators() {
  return {
      {"Conv", {conv}},
      {"ConvTranspose", {conv_transpose}},
      {"Gemm", {gemm_node}},
      {"MatMul", {matmul_node}},
      {"com.microsoft.FusedConv", {fused_conv}},
      {"com.microsoft.FusedGemm", {fused_gemm}},
      {"com.microsoft.FusedMatMul", {fused_matmul}},
  };
}

}  // namespace cimsim::onnx_import
