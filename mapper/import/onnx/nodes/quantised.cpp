// Quantised nodes become the float operators that they stand for. Scales and zero-points belong to
// an operator's output stage, which the chip's model covers, so they leave only their bit widths,
// unless the draft keeps values.

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "common/text.h"
#include "mapper/graph/builder.h"
#include "mapper/import/onnx/nodes/quantiser.h"
#include "mapper/import/onnx/nodes/translators.h"

namespace cimsim::onnx_import {
namespace {

constexpr Count kUsualBits = 8;

Value* with_bits(Value* x, Count bits) {
  if (bits < 1 || bits > kMaxElementBits) {
    throw InputError(fmt::format("the width is {} bits, but must be from 1 to 64", bits));
  }
  state_bits(x, bits);
  return x;
}

/// The width of the type of a zero-point, which may be left out.
Count width_of(const Call& call, Count zero_point) {
  return call.has_input(zero_point) ? call.input(zero_point)->type.bits : kUsualBits;
}

/// The operands at these places. A scale for each channel lies along `axis`.
Quantiser quantiser_at(const Call& call, Count scale, Count zero_point, Count axis = -1) {
  const auto operand = [&](Count index) {
    return index == kNone ? nullptr : call.optional_input(index);
  };
  return {operand(scale), operand(zero_point), axis};
}

/// The result of a node whose scale comes just before this zero-point.
Value* quantised(const Call& call, Value* y, Count zero_point) {
  if (!call.draft().keeps_values()) return with_bits(y, width_of(call, zero_point));
  const Value* zero = call.optional_input(zero_point);
  return encode(call.draft(), y, quantiser_at(call, zero_point - 1, zero_point),
                zero != nullptr ? zero->type : kUnsignedByte);
}

void refuse_with_values(const Call& call) {
  if (call.draft().keeps_values())
    throw InputError(
        "cimsim counts this operator, but cannot compute its values; use the float model");
}

/// A quantised operand, as the real numbers that it stands for.
Value* dequantised(const Call& call, Count index, const Quantiser& quantiser) {
  Value* x = call.input(index);
  if (call.draft().keeps_values()) return decode(call.draft(), x, quantiser);
  const bool is_stored_narrow =
      x->type.kind == ElementType::Kind::integer || x->type.is_quantised();
  // 32-bit integers are sums or biases, whose width the chip decides.
  if (is_stored_narrow && x->type.bits < 32 && !x->bits) state_bits(x, x->type.bits);
  return retype(call.draft(), x, {});
}

/// The same, for an operand that its scale and zero-point follow.
Value* dequantised(const Call& call, Count index, Count axis = -1) {
  return dequantised(
      call, index,
      call.draft().keeps_values() ? quantiser_at(call, index + 1, index + 2, axis) : Quantiser{});
}

/// A bias of integers, in units of the product of the scales of operands 0 and 3.
Value* summed_bias(const Call& call, Count index) {
  Value* bias = call.optional_input(index);
  if (bias == nullptr || !call.draft().keeps_values()) return bias;
  return multiply(call.draft(), retype(call.draft(), bias, {}),
                  multiply(call.draft(), call.input(1), call.input(4)));
}

Quantiser linear_quantiser(const Call& call) {
  Quantiser quantiser = quantiser_at(call, 1, 2, call.integer("axis", 1));
  quantiser.block = call.integer("block_size", 0);
  return quantiser;
}

Value* quantise(const Call& call) {
  const Count code = call.integer("output_dtype", 0);
  if (call.draft().keeps_values()) {
    const ElementType usual = call.has_input(2) ? call.input(2)->type : kUnsignedByte;
    return encode(call.draft(), call.input(0), linear_quantiser(call),
                  code != 0 ? ElementType::from_code(code) : usual);
  }
  call.scope().widths_before_quantiser[call.node().outputs[0]] = call.input(0)->bits;
  return with_bits(call.input(0),
                   code != 0 ? ElementType::from_code(code).bits : width_of(call, 2));
}

Value* dequantise(const Call& call) {
  Draft& draft = call.draft();
  Value* x = call.input(0);
  if (draft.keeps_values()) return decode(draft, x, linear_quantiser(call));
  // Single numbers keep their meaning, so that the functions written with them are recognised.
  if (x->scalar() && x->type.kind == ElementType::Kind::integer && call.input(1)->scalar()) {
    const double zero = call.has_input(2) ? call.input(2)->scalar().value_or(0) : 0;
    return draft.filled(x->dims, (*x->scalar() - zero) * *call.input(1)->scalar());
  }
  return dequantised(call, 0);
}

void note_dynamic_ranges(Draft& draft) {
  draft.note(
      "the model finds its activations' ranges at run time; they are taken as fixed, so the passes "
      "that find them are not charged");
}

Value* quantise_dynamically(const Call& call) {
  note_dynamic_ranges(call.draft());
  if (call.draft().keeps_values()) {
    // The values stay real, so that the layer which reads them gets a calibrated range.
    call.set_output(1, call.draft().number(1));
    call.set_output(2, call.draft().number(0));
    return call.input(0);
  }
  call.set_output(1, call.draft().constant(Dims{}));
  call.set_output(2, call.draft().constant({}, {}, {ElementType::Kind::integer, kUsualBits}));
  return with_bits(call.input(0), kUsualBits);
}

Value* conv_integer(const Call& call) {
  call.input(1, 3);
  return convolve(call, dequantised(call, 0, quantiser_at(call, kNone, 2)),
                  dequantised(call, 1, quantiser_at(call, kNone, 3, 0)), nullptr);
}

Value* matmul_integer(const Call& call) {
  return matmul(call.draft(), dequantised(call, 0, quantiser_at(call, kNone, 2, -2)),
                dequantised(call, 1, quantiser_at(call, kNone, 3)));
}

Value* matmul_integer_to_float(const Call& call) {
  return matmul(call.draft(), dequantised(call, 0, quantiser_at(call, 2, 4, -2)),
                dequantised(call, 1, quantiser_at(call, 3, 5)), call.optional_input(6));
}

Value* dynamic_matmul(const Call& call) {
  note_dynamic_ranges(call.draft());
  return matmul(call.draft(), with_bits(call.input(0), kUsualBits), dequantised(call, 1),
                call.optional_input(4));
}

/// Runs `op` on channels-first data, whichever order the node says that its tensors have.
template <class Op>
Value* channels_first(const Call& call, Op op) {
  call.input(0, 3);
  Value* x = dequantised(call, 0);
  if (!call.flag("channels_last")) return op(x);
  const Axes order = joined({0, x->rank() - 1}, axis_range(1, x->rank() - 1));
  return transpose(call.draft(), op(transpose(call.draft(), x, order)), inverse(order));
}

Value* qlinear_conv(const Call& call) {
  call.input(3, 3);
  const auto conv = [&](Value* x) {
    return convolve(call, x, dequantised(call, 3, 0), summed_bias(call, 8));
  };
  return quantised(call, channels_first(call, conv), 7);
}

Value* qlinear_matmul(const Call& call) {
  return quantised(call, matmul(call.draft(), dequantised(call, 0, -2), dequantised(call, 3)), 7);
}

Value* qgemm(const Call& call) {
  call.input(0, 2, 2);
  const auto times_alpha = [&](Value* bias) {
    const bool is_scaled = bias != nullptr && call.draft().keeps_values();
    return is_scaled ? multiply(call.draft(), bias, call.draft().number(call.real("alpha", 1)))
                     : bias;
  };
  Value* y = gemm(call, dequantised(call, 0), dequantised(call, 3, call.flag("transB") ? 0 : 1),
                  times_alpha(summed_bias(call, 6)));
  return call.has_input(7) ? quantised(call, y, 8) : y;
}

Value* qlinear_binary(const Call& call) {
  return quantised(call,
                   pointwise(call.draft(), call.node().type == "QLinearAdd" ? "add" : "mul",
                             {dequantised(call, 0), dequantised(call, 3)}),
                   7);
}

Value* qlinear_activation(const Call& call) {
  const std::string name = call.node().type.substr(std::string_view("QLinear").size());
  return quantised(
      call, named_activation(call.draft(), name, dequantised(call, 0), call.get("alpha").reals), 4);
}

Value* qlinear_softmax(const Call& call) {
  return quantised(call, softmax(call, "softmax", dequantised(call, 0), call.integer("opset", 13)),
                   4);
}

Value* qlinear_pool(const Call& call) {
  const auto average = [&](Value* x) {
    return call.has("kernel_shape") ? pool(call, "avgpool", x)
                                    : call.draft().apply("global_avgpool", {x}, {});
  };
  return quantised(call, channels_first(call, average), 4);
}

Value* qlinear_concat(const Call& call) {
  Values parts{dequantised(call, 2)};
  for (Count index = 5; index < call.input_count(); index += 3) {
    parts.push_back(dequantised(call, index));
  }
  return quantised(call, concat(call.draft(), parts, call.integer("axis")), 1);
}

Value* qlinear_where(const Call& call) {
  return quantised(
      call,
      pointwise(call.draft(), "where", {call.input(0), dequantised(call, 1), dequantised(call, 4)}),
      8);
}

/// The matrix that a constant holds in packed form.
Value* unpacked(const Call& call, Count index, const Dims& dims, Count bits) {
  const Value* packed = call.input(index);
  if (!packed->is_constant()) throw InputError("its packed weights must be constant");
  Value*& matrix = call.draft().derived(packed, "unpack " + describe(dims));
  if (matrix == nullptr) {
    matrix = with_bits(call.draft().constant(dims), bits);
    matrix->name = packed->name;
  }
  return matrix;
}

/// Each row has whole blocks, and its zero-points fill whole bytes.
Value* decoded_blocks(const Call& call, const Dims& dims, Count bits) {
  if (call.node().type != "MatMulNBits" || call.has_input(4)) refuse_with_values(call);
  Draft& draft = call.draft();
  const Count block = call.positive("block_size");
  const Dims scales{dims[0], ceil_div(dims[1], block)};
  Value* zero = call.optional_input(3);
  if (zero == nullptr) {
    zero = draft.number(std::exp2(static_cast<double>(bits - 1)));
  } else {
    zero = zero->type == kUnsignedByte ? unpack_rows(draft, *zero, scales, bits)
                                       : reshape(draft, zero, scales);
  }
  return decode(draft, unpack_rows(draft, *call.input(1), dims, bits),
                {reshape(draft, call.input(2), scales), zero, 1, block});
}

Value* matmul_n_bits(const Call& call) {
  const Dims dims{call.positive("N"), call.positive("K")};
  const Count bits = call.integer("bits", 4);
  Value* weight = call.draft().keeps_values() ? decoded_blocks(call, dims, bits)
                                              : unpacked(call, 1, dims, bits);
  if (!call.flag("transB", true)) weight = swap_last_axes(call.draft(), weight);
  Value* result = linear(call.draft(), call.input(0), weight, call.optional_input(5));
  Value* layer = result;
  while (!layer->is_constant() && !is_contraction(*layer)) layer = layer->operands.at(0);
  if (layer->op == "linear" && call.has("block_size"))
    layer->attributes["group"] = call.positive("block_size");
  return result;
}

Value* gather_block_quantised(const Call& call) {
  refuse_with_values(call);
  const Value* packed = call.input(0, 1);
  const Count bits = packed->type.bits == 8 ? call.integer("bits", 4) : packed->type.bits;
  Dims dims = packed->dims;
  if (bits > 0) dims.back() *= packed->type.bits / bits;
  return gather(call.draft(), unpacked(call, 0, dims, bits), call.input(1),
                call.integer("gather_axis", 0));
}

Value* qonnx_quant(const Call& call) {
  const std::vector<Count> widths = call.known_integers(3);
  if (widths.empty()) throw InputError("its bit width is empty");
  Value* x = with_bits(call.input(0), std::ranges::max(widths));
  if (!call.draft().keeps_values()) return x;
  const std::vector<std::string>& rounding = call.get("rounding_mode").texts;
  const bool rounds_to_even =
      rounding.empty() || is_one_of(lower_case(rounding[0]), {"round", "half_even"});
  const bool is_signed = call.flag("signed", true);
  if (!rounds_to_even || std::ranges::min(widths) != std::ranges::max(widths))
    refuse_with_values(call);
  if (widths[0] == 1 && is_signed) return bipolar(call.draft(), x, call.input(1));
  Interval codes = codes_of({ElementType::Kind::integer, widths[0], !is_signed});
  if (call.flag("narrow"))
    codes = is_signed ? Interval{codes.begin + 1, codes.end} : Interval{0, codes.end - 1};
  return round_to_codes(call.draft(), x, {call.input(1), call.input(2), std::nullopt}, codes);
}

Value* qonnx_trunc(const Call& call) {
  refuse_with_values(call);
  return with_bits(call.input(0), call.known_integer(call.input_count() > 5 ? 5 : 4));
}

Value* qonnx_float_quant(const Call& call) {
  refuse_with_values(call);
  const Count sign = call.flag("signed", true) ? 1 : 0;
  return with_bits(call.input(0), sign + call.known_integer(2) + call.known_integer(3));
}

Value* qonnx_bipolar(const Call& call) {
  return call.draft().keeps_values() ? bipolar(call.draft(), call.input(0), call.input(1))
                                     : with_bits(call.input(0), 1);
}

}  // namespace

Value* narrowed_quantiser(const Call& call) {
  if (call.draft().keeps_values()) return nullptr;
  Value* x = call.input(0);
  const auto& quantisers = call.scope().widths_before_quantiser;
  const auto quantiser = quantisers.find(call.node().inputs[0]);
  const bool is_stored = x->is_constant() && x->type.is_quantised() && x->size() > 1;
  if ((quantiser == quantisers.end() && !is_stored) || !call.has_input(1) || !call.has_input(2) ||
      !call.input(1)->scalar() || !call.input(2)->scalar()) {
    return nullptr;
  }
  const Count span = std::max<Count>(call.known_integer(2) - call.known_integer(1), 1);
  if (is_stored) {
    x = call.draft().apply("clip", {x}, {}, x->dims);
    x->bits.reset();
  } else {
    x->bits = quantiser->second;
  }
  return with_bits(x, static_cast<Count>(std::bit_width(static_cast<std::uint64_t>(span))));
}

Translators quantised_translators() {
  return {
      {"QuantizeLinear", {quantise}},
      {"DequantizeLinear", {dequantise}},
      {"DynamicQuantizeLinear", {quantise_dynamically}},
      {"ConvInteger", {conv_integer}},
      {"MatMulInteger", {matmul_integer}},
      {"QLinearConv", {qlinear_conv}},
      {"QLinearMatMul", {qlinear_matmul}},
      {"com.microsoft.QuantizeLinear", {quantise}},
      {"com.microsoft.DequantizeLinear", {dequantise}},
      {"com.microsoft.MatMulInteger16", {matmul_integer}},
      {"com.microsoft.MatMulIntegerToFloat", {matmul_integer_to_float}},
      {"com.microsoft.DynamicQuantizeMatMul", {dynamic_matmul}},
      {"com.microsoft.QLinearConv", {qlinear_conv}},
      {"com.microsoft.QGemm", {qgemm}},
      {"com.microsoft.QLinearAdd", {qlinear_binary}},
      {"com.microsoft.QLinearMul", {qlinear_binary}},
      {"com.microsoft.QLinearSigmoid", {qlinear_activation}},
      {"com.microsoft.QLinearLeakyRelu", {qlinear_activation}},
      {"com.microsoft.QLinearSoftmax", {qlinear_softmax}},
      {"com.microsoft.QLinearAveragePool", {qlinear_pool}},
      {"com.microsoft.QLinearGlobalAveragePool", {qlinear_pool}},
      {"com.microsoft.QLinearConcat", {qlinear_concat}},
      {"com.microsoft.QLinearWhere", {qlinear_where}},
      {"com.microsoft.MatMulNBits", {matmul_n_bits}},
      {"com.microsoft.MatMulBnb4", {matmul_n_bits}},
      {"com.microsoft.GatherBlockQuantized", {gather_block_quantised}},
      {"qonnx.Quant", {qonnx_quant}},
      {"qonnx.IntQuant", {qonnx_quant}},
      {"qonnx.FloatQuant", {qonnx_float_quant}},
      {"qonnx.BipolarQuant", {qonnx_bipolar}},
      {"qonnx.Trunc", {qonnx_trunc}},
  };
}

}  // namespace cimsim::onnx_import
