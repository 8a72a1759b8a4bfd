// Operators with weights or windows. Each function names the fields of its options, in the order of
// TFLite's schema.

#include <fmt/core.h>

#include "common/arithmetic.h"
#include "mapper/import/onnx/element_type.h"
#include "mapper/import/tflite/rewriter.h"

namespace cimsim::tflite {
namespace {

/// The options of every conv and pool start with these.
enum WindowField { kPadding, kStrideWidth, kStrideHeight };

NodeAttributes window_of(bool keeps_size, Count stride_height, Count stride_width) {
  return {{"auto_pad", word(keeps_size ? "SAME_UPPER" : "VALID")},
          {"strides", whole({stride_height, stride_width})}};
}

NodeAttributes window_of(const Rewriter& r) {
  return window_of(r.choice(kPadding) == 0, r.integer(kStrideHeight), r.integer(kStrideWidth));
}

/// In both kinds of conv, the dilations follow the activation.
Names convolve(Rewriter& r, const std::string& weights, Count groups, int activation) {
  NodeAttributes attributes = window_of(r);
  attributes["dilations"] = whole({r.integer(activation + 2, 1), r.integer(activation + 1, 1)});
  attributes["group"] = whole({groups});
  const std::string sums = r.node("Conv", {r.image(0), weights, r.optional_input(2)}, attributes);
  return {r.with_channels_last(r.activated(sums, activation))};
}

/// A model with dynamic sizes may give its inner tensors no shape.
bool has_declared_channels(const Rewriter& r) { return r.rank(0) > 0; }

Names conv(Rewriter& r) {
  constexpr int kActivation = 3;
  const Count groups = has_declared_channels(r) ? r.dims(0, 4)[3] / r.dims(1, 4)[3] : 1;
  return convolve(r, r.image(1), std::max<Count>(groups, 1), kActivation);
}

Names depthwise_conv(Rewriter& r) {
  enum Field { kMultiplier = 3, kActivation };
  // Runtimes go by the shapes, since some converters leave the multiplier out.
  const Count groups = has_declared_channels(r)
                           ? r.dims(0, 4)[3]
                           : r.dims(1, 4)[3] / std::max<Count>(r.integer(kMultiplier), 1);
  return convolve(r, r.transposed(r.input(1), {3, 0, 1, 2}), groups, kActivation);
}

/// The file states the result's size for its own input. As padding, that holds for any other.
void pad_to_size(const Rewriter& r, const Dims& size, NodeAttributes& attributes) {
  Dims pads(4);
  Dims extra(2);
  for (std::size_t axis = 0; axis < 2; ++axis) {
    const Count stride = r.integer(axis == 0 ? kStrideHeight : kStrideWidth);
    const Count spread =
        checked_add(checked_mul(r.dims(2, 4)[axis + 1] - 1, stride), r.dims(1, 4)[axis + 1]);
    const Count excess = checked_add(spread, checked_mul(size[axis + 1], -1));
    pads[axis] = std::max<Count>(excess, 0) / 2;
    pads[axis + 2] = std::max<Count>(excess, 0) - pads[axis];
    extra[axis] = -std::min<Count>(excess, 0);
  }
  attributes.erase("auto_pad");
  attributes["pads"] = whole(pads);
  attributes["output_padding"] = whole(extra);
}

Names transposed_conv(Rewriter& r) {
  constexpr int kActivation = 3;
  NodeAttributes attributes = window_of(r);
  if (!r.tensor(0).data.empty()) {
    const Dims size = r.stored(0);
    if (size.size() != 4) throw InputError("its output shape must have 4 numbers");
    pad_to_size(r, size, attributes);
  }
  const std::string sums =
      r.node("ConvTranspose",
             {r.image(2), r.transposed(r.input(1), {3, 0, 1, 2}), r.optional_input(3)}, attributes);
  return {r.with_channels_last(r.activated(sums, kActivation))};
}

/// MediaPipe's. Its options are three integers: the padding, of which 1 is SAME, and the strides.
Names transposed_conv_with_bias(Rewriter& r) {
  constexpr Count kInt32Code = 6;
  const std::vector<double> options =
      onnx_import::decode_elements(kInt32Code, r.op().custom_options.substr(0, 12), 3);
  if (options.empty()) throw InputError("it has no padding and strides");
  return {r.with_channels_last(r.node(
      "ConvTranspose", {r.image(0), r.transposed(r.input(1), {3, 0, 1, 2}), r.optional_input(2)},
      window_of(options[0] == 1, static_cast<Count>(options[2]), static_cast<Count>(options[1]))))};
}

Rewrite pool(const std::string& type) {
  enum Field { kWidth = 3, kHeight, kActivation };
  return [type](Rewriter& r) -> Names {
    NodeAttributes attributes = window_of(r);
    attributes["kernel_shape"] = whole({r.integer(kHeight), r.integer(kWidth)});
    return {r.with_channels_last(r.activated(r.node(type, {r.image(0)}, attributes), kActivation))};
  };
}

Names fully_connected(Rewriter& r) {
  enum Field { kActivation, kWeightsFormat, kKeepsAxes };
  if (r.flag(kWeightsFormat)) throw Obstacle("with shuffled weights");
  const Count features = r.dims(1, 2)[1];
  if (r.flag(kKeepsAxes) && r.rank(0) != 2) {
    std::string y = r.node("MatMul", {r.input(0), r.transposed(r.input(1), {1, 0})});
    if (r.has_input(2)) y = r.node("Add", {y, r.input(2)});
    return {r.activated(y, kActivation)};
  }
  const std::string rows = r.aside("Reshape", {r.input(0), r.list({-1, features})});
  return {
      r.activated(r.node("Gemm", {rows, r.input(1), r.optional_input(2)}, {{"transB", whole({1})}}),
                  kActivation)};
}

Names batch_matmul(Rewriter& r) {
  Names operands{r.input(0), r.input(1)};
  for (const int side : {0, 1}) {
    if (!r.flag(side)) continue;
    if (r.rank(side) < 2) throw Obstacle("that transposes an operand of unknown shape");
    std::vector<Count> order = onnx_import::axis_range(0, r.rank(side));
    std::swap(order[order.size() - 2], order.back());
    operands[side] = r.transposed(operands[side], order);
  }
  return {r.node("MatMul", operands)};
}

Names resize(Rewriter& r, const std::string& mode, int first_field) {
  const bool aligns_corners = r.flag(first_field);
  std::string coordinates = aligns_corners ? "align_corners" : "asymmetric";
  if (r.flag(first_field + 1))
    coordinates = mode == "linear" ? "half_pixel" : "tf_half_pixel_for_nn";
  return {r.with_channels_last(
      r.node("Resize", {r.image(0), "", "", r.input(1)},
             {{"axes", whole({2, 3})},
              {"mode", word(mode)},
              {"coordinate_transformation_mode", word(coordinates)},
              {"nearest_mode", word(aligns_corners ? "round_prefer_ceil" : "floor")}}))};
}

Rewrite in_blocks(const std::string& type) {
  return [type](Rewriter& r) -> Names {
    return {
        r.with_channels_last(r.node(type, {r.image(0)}, {{"blocksize", whole({r.integer(0)})}}))};
  };
}

Names local_response_norm(Rewriter& r) {
  enum Field { kRadius, kBias, kAlpha, kBeta };
  const Count size = 2 * r.integer(kRadius) + 1;
  // ONNX divides alpha by the size.
  return {r.with_channels_last(
      r.node("LRN", {r.image(0)},
             {{"size", whole({size})},
              {"bias", real(r.real_option(kBias))},
              {"alpha", real(r.real_option(kAlpha) * static_cast<double>(size))},
              {"beta", real(r.real_option(kBeta))}}))};
}

Names sequence_lstm(Rewriter& r) {
  enum Field { kActivation = 0, kCellClip = 1, kTimeMajor = 3, kDiagonal = 5 };
  enum Operand : Count {
    kWeights = 1,
    kRecurrence = 5,
    kPeepholes = 9,
    kBiases = 12,
    kProjection = 16,
    kNorms = 20
  };
  constexpr Count kTanh = 4;
  if (!r.has_input(kWeights) || r.has_input(kPeepholes + 1) || r.has_input(kProjection) ||
      r.has_input(kNorms + 1) || r.flag(kDiagonal) || r.choice(kActivation) != kTanh) {
    throw Obstacle("other than with four plain gates and tanh");
  }
  if (r.real_option(kCellClip) > 0) r.note("an LSTM's cell is not clipped");
  // TFLite's gates are input, forget, cell and output; ONNX has the output gate second.
  const auto gates = [&r](Count first, const Names& more) {
    Names parts{r.input(first), r.input(first + 3), r.input(first + 1), r.input(first + 2)};
    parts.insert(parts.end(), more.begin(), more.end());
    return r.aside("Unsqueeze", {r.aside("Concat", parts, {{"axis", whole({0})}}), r.list({0})});
  };
  const std::string zeros = r.aside("ConstantOfShape", {r.list({4 * r.dims(kWeights, 2)[0]})});
  const bool is_time_major = r.flag(kTimeMajor);
  const std::string y = r.node(
      "LSTM", {r.input(0), gates(kWeights, {}), gates(kRecurrence, {}), gates(kBiases, {zeros})},
      {{"layout", whole({is_time_major ? 0 : 1})}});
  return {r.node("Squeeze", {y, r.list({is_time_major ? 1 : 2})})};
}

}  // namespace

Rewrites layer_rewrites() {
  return {
      {"CONV_2D", conv},
      {"DEPTHWISE_CONV_2D", depthwise_conv},
      {"TRANSPOSE_CONV", transposed_conv},
      {"Convolution2DTransposeBias", transposed_conv_with_bias},
      {"FULLY_CONNECTED", fully_connected},
      {"BATCH_MATMUL", batch_matmul},
      {"UNIDIRECTIONAL_SEQUENCE_LSTM", sequence_lstm},
      {"AVERAGE_POOL_2D", pool("AveragePool")},
      {"MAX_POOL_2D", pool("MaxPool")},
      {"RESIZE_BILINEAR", [](Rewriter& r) { return resize(r, "linear", 2); }},
      {"RESIZE_NEAREST_NEIGHBOR", [](Rewriter& r) { return resize(r, "nearest", 0); }},
      {"DEPTH_TO_SPACE", in_blocks("DepthToSpace")},
      {"SPACE_TO_DEPTH", in_blocks("SpaceToDepth")},
      {"LOCAL_RESPONSE_NORMALIZATION", local_response_norm},
  };
}

}  // namespace cimsim::tflite
