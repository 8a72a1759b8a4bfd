#include <fmt/core.h>

#include "mapper/graph/operators/sliding.h"
#include "mapper/graph/operators/types.h"
#include "mapper/graph/rewrite_options.h"

namespace cimsim {
namespace {

constexpr int kBias = 2;
constexpr Count kUsualScaleBits = 16;

void add_bias(Inference& in, Contraction& matrix) {
  const bool given = in.operand_count() > kBias;
  if (!in.flag("bias", given)) {
    if (given) in.fail("bias is false, but its third input is a bias");
    return;
  }
  if (matrix.stationary != 1 || matrix.column_axis == kNone) {
    in.fail("a bias needs the second operand to be the matrix that macros hold; use add instead");
  }
  in.own_operand(kBias, {in.output[matrix.column_axis]}, TensorRole::parameter, "bias");
  in.op.access.push_back({AxisMap::follows(matrix.column_axis)});
  in.op.vector_operations = kSimpleStep;
  matrix.bias = kBias;
}

/// The scales lie as the matrix does, with a row for each group of its rows.
void add_scales(Inference& in, Contraction& matrix) {
  if (!in.has("group") || !in.operand(matrix.stationary).is_constant) return;
  const Count rows = in.integer("group", 0);
  if (rows == 0) return;
  Shape shape = in.shape(matrix.stationary);
  Access access = in.op.access[to_index(matrix.stationary)];
  for (int axis = 0; axis < shape.rank(); ++axis) {
    if (access[axis].source != AxisMap::kReduction) continue;
    shape[axis] = ceil_div(shape[axis], rows);
    access[axis] = AxisMap::all(shape[axis]);
  }
  matrix.scales = in.operand_count();
  matrix.scale_rows = rows;
  in.own_operand(matrix.scales, shape, TensorRole::constant, "scales");
  in.operand(matrix.scales).bits = in.integer("scale_bits", 1, kUsualScaleBits);
  if (in.operand(matrix.scales).bits > kMaxElementBits) in.fail("scale_bits must be at most 64");
  in.op.access.push_back(access);
}

/// Checks or creates a conv's weight, and returns the kernel.
Counts add_filters(Inference& in, Count groups) {
  const Shape x = in.shape(0);
  std::optional<Count> given_channels;
  std::optional<Counts> given_kernel;
  if (in.operand_count() > 1) {
    const Shape given = in.shape(1);
    if (given.rank() != x.rank()) {
      in.fail(fmt::format("its weight is {}, but must have as many axes as its input of {}",
                          to_string(given), to_string(x)));
    }
    given_channels = given[0];
    given_kernel = in.to_shape({given.begin() + 2, given.end()});
  }
  const Count channels = in.integer("out_channels", 1, given_channels);
  const Counts kernel = in.per_axis("kernel", x.rank() - 2, 1, given_kernel);
  if (x[1] % groups != 0 || channels % groups != 0) {
    in.fail(fmt::format("groups is {}, but must divide its {} input and {} output channels", groups,
                        x[1], channels));
  }
  Shape weight{channels, x[1] / groups};
  for (const Count taps : kernel) weight.push_back(taps);
  in.own_operand(1, weight, TensorRole::weight, "weight");
  return kernel;
}

void infer_any_conv(Inference& in, bool transposed) {
  in.expect_operands(1, 3);
  in.expect_spatial_axes(1, 3);
  const Count groups = in.integer("groups", 1, 1);
  const Counts kernel = add_filters(in, groups);
  const Shape x = in.shape(0);
  const Shape weight = in.shape(1);
  in.output = {x[0], weight[0]};

  Access data{AxisMap::follows(0), AxisMap::follows(AxisMap::kReduction)};
  Access filters{AxisMap::follows(1), AxisMap::follows(AxisMap::kReduction)};
  in.op.reduction_extent = weight[1];
  if (groups > 1) {
    data[1] = {.source = 1,
               .divisor = weight[0] / groups,
               .block = weight[1],
               .reduces_blocks = weight[1] > 1};
  }
  SlidingWindow window(in, kernel, Counts(kernel.rank(), 1));
  if (transposed) {
    window.scatter(data);
  } else {
    window.slide(false, data);
  }

  Contraction matrix{.column_axis = 1,
                     .groups = groups,
                     .reduction = weight[1],
                     .taps = elements(kernel),
                     .axis_work = transposed ? x : in.output};
  matrix.axis_work[1] = weight[0];
  for (int axis = 2; axis < x.rank(); ++axis) {
    filters.push_back(AxisMap::all(weight[axis]));
    matrix.axis_work[axis] = checked_mul(matrix.axis_work[axis], weight[axis]);
  }
  in.op.access = {data, filters};
  in.op.channels_last = true;
  if (in.has("method")) in.word("method", {kConvMethodNames.begin(), kConvMethodNames.end()});
  add_bias(in, matrix);
  in.op.contraction = matrix;
  in.sparsity();
}

/// One side of a matrix product.
struct Factor {
  Shape shape;
  Shape batch;
  int summed = 0;    ///< its axis K
  int kept = kNone;  ///< its axis M or N; a vector has none
  int output_axis = kNone;

  Factor(const Shape& extents, bool summed_last) : shape(extents) {
    const int rank = shape.rank();
    for (int axis = 0; axis < rank - 2; ++axis) batch.push_back(shape[axis]);
    if (rank == 1) return;
    summed = summed_last ? rank - 1 : rank - 2;
    kept = summed_last ? rank - 2 : rank - 1;
  }

  void append_to(Shape& output) {
    if (kept == kNone) return;
    output_axis = output.rank();
    output.push_back(shape[kept]);
  }

  Access access(const Shape& output_batch) const {
    Access maps = broadcast_access(batch, output_batch);
    for (int axis = batch.rank(); axis < shape.rank(); ++axis) {
      maps.push_back(AxisMap::follows(axis == summed ? AxisMap::kReduction : output_axis));
    }
    return maps;
  }
};

void infer_product(Inference& in, bool transpose_a, bool transpose_b) {
  Factor a(in.shape(0), !transpose_a);
  Factor b(in.shape(1), transpose_b);
  const std::optional<Shape> batch = broadcast(a.batch, b.batch);
  if (a.shape[a.summed] != b.shape[b.summed] || !batch) {
    in.fail(fmt::format("cannot multiply {} by {}: {}", to_string(a.shape), to_string(b.shape),
                        batch ? "the summed axes differ" : "the leading axes do not broadcast"));
  }
  in.output = *batch;
  a.append_to(in.output);
  b.append_to(in.output);
  if (in.output.rank() == 0) in.output = {1};

  const bool holds_a = in.operand(0).is_constant && !in.operand(1).is_constant;
  Contraction matrix{.moving = holds_a ? 1 : 0,
                     .stationary = holds_a ? 0 : 1,
                     .column_axis = holds_a ? a.output_axis : b.output_axis,
                     .reduction = a.shape[a.summed],
                     .axis_work = in.output};
  in.operand(matrix.stationary).role = TensorRole::weight;
  in.op.reduction_extent = matrix.reduction;
  in.op.access = {a.access(*batch), b.access(*batch)};
  add_bias(in, matrix);
  add_scales(in, matrix);
  in.op.contraction = matrix;
  in.sparsity();
}

void infer_linear(Inference& in) {
  in.expect_operands(1, 3);
  const Shape x = in.shape(0);
  const Count features = in.integer(
      "out_features", 1, in.operand_count() > 1 ? std::optional(in.shape(1)[0]) : std::nullopt);
  in.own_operand(1, {features, x[x.rank() - 1]}, TensorRole::weight, "weight");
  infer_product(in, false, true);
  if (!in.has("routed_from")) return;
  const Count tokens = elements(x) / x[x.rank() - 1];
  in.operand(1).token_share =
      static_cast<double>(tokens) / static_cast<double>(in.integer("routed_from", tokens));
  const Count idle = in.integer("idle_experts", 0, 0);
  for (int index = 1; index < in.operand_count(); ++index) in.operand(index).idle_copies = idle;
}

void infer_matmul(Inference& in) {
  in.expect_operands(2, 3);
  const bool transpose_a = in.flag("transpose_a", false);
  infer_product(in, transpose_a, in.flag("transpose_b", false));
}

}  // namespace

std::vector<OperatorType> contraction_types() {
  constexpr OpKind kKind = OpKind::contraction;
  std::vector<std::string_view> conv{"out_channels", "kernel", "stride", "dilation",
                                     "pad",          "groups", "bias",   "sparsity"};
  std::vector<std::string_view> transposed = conv;
  transposed.emplace_back("output_pad");
  conv.emplace_back("method");
  return {
      {"conv", kKind, [](Inference& in) { infer_any_conv(in, false); }, conv, 0},
      {"conv_transpose", kKind, [](Inference& in) { infer_any_conv(in, true); }, transposed, 0},
      {"linear",
       kKind,
       infer_linear,
       {"out_features", "bias", "group", "scale_bits", "sparsity", "routed_from", "idle_experts"},
       0},
      {"matmul",
       kKind,
       infer_matmul,
       {"transpose_a", "transpose_b", "bias", "group", "scale_bits", "sparsity"},
       0},
  };
}

}  // namespace cimsim
